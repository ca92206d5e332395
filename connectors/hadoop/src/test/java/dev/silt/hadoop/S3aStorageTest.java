package dev.silt.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.StorageException;
import dev.silt.services.Endpoint;
import dev.silt.services.Fault;
import dev.silt.services.FaultyProxy;
import dev.silt.services.Head;
import dev.silt.services.Minio;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.storage.Storage;
import dev.silt.table.testing.StorageContract;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("services")
@Timeout(180)
class S3aStorageTest extends StorageContract {
    record Event(long id) {}

    @Override
    protected Storage newStorage() {
        return Storage.at(Minio.newLocation("s3a"), options(Minio.endpoint(), true));
    }

    @ParameterizedTest
    @EnumSource(names = {"DROP_REPLY", "CONFLICT"})
    void aCommitIsConditionalAndSurvivesAFault(Fault fault) throws IOException {
        try (FaultyProxy proxy = new FaultyProxy(Minio.endpoint())) {
            DeltaTable table = table(options(proxy.endpoint(), true));
            table.append(List.of(new Event(1)));
            BooleanSupplier happened = proxy.injectOnce(Head::isCommit, fault);
            assertThat(table.append(List.of(new Event(2))).version()).isEqualTo(1);
            assertThat(happened.getAsBoolean()).isTrue();
            assertThat(proxy.takeRequests())
                    .filteredOn(Head::isCommit)
                    .map(put -> put.header("If-None-Match"))
                    .containsOnly("*");
            assertThat(table.snapshot().scan().stream(Event.class))
                    .map(Event::id)
                    .containsExactlyInAnyOrder(1L, 2L);
        }
    }

    @Test
    void aFileSystemWithoutAnAtomicCommitIsRefusedBeforeAnythingIsWritten() throws IOException {
        DeltaTable table = table(options(Minio.endpoint(), false));
        assertThatThrownBy(() -> table.append(List.of(new Event(1)))).hasMessageContaining("cannot commit atomically");
        assertThat(Internals.log(table).storage().listRecursively("")).isExhausted();
    }

    @Test
    void aMissingBucketOrAWrongKeyIsNotRetryable() {
        Map<String, String> options = options(Minio.endpoint(), true);
        SiltContext context = SiltContext.defaults().withStorageOptions(options);
        options.put("fs.s3a.secret.key", "wrong");
        for (DeltaTable table : List.of(DeltaTable.at("s3a://no-such-bucket/t", context), table(options))) {
            assertThatThrownBy(() -> table.append(List.of(new Event(1))))
                    .isInstanceOfSatisfying(
                            StorageException.class,
                            failure -> assertThat(failure.isRetryable()).isFalse());
        }
    }

    private static DeltaTable table(Map<String, String> options) {
        return DeltaTable.at(Minio.newLocation("s3a"), SiltContext.defaults().withStorageOptions(options));
    }

    private static Map<String, String> options(Endpoint store, boolean conditional) {
        Map<String, String> options = new HashMap<>(store.hadoopSettings());
        options.put("fs.s3a.create.conditional.enabled", Boolean.toString(conditional));
        return options;
    }
}
