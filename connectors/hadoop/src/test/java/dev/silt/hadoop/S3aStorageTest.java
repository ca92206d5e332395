package dev.silt.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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

    private static DeltaTable table(Map<String, String> options) {
        return DeltaTable.at(Minio.newLocation("s3a"), SiltContext.defaults().withStorageOptions(options));
    }

    private static Map<String, String> options(Endpoint store, boolean conditional) {
        return Map.of(
                "fs.s3a.endpoint",
                store.url(),
                "fs.s3a.endpoint.region",
                Endpoint.REGION,
                "fs.s3a.access.key",
                Endpoint.ACCESS_KEY,
                "fs.s3a.secret.key",
                Endpoint.SECRET_KEY,
                "fs.s3a.aws.credentials.provider",
                "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                "fs.s3a.path.style.access",
                "true",
                "fs.s3a.fast.upload.buffer",
                "array",
                "fs.s3a.create.conditional.enabled",
                Boolean.toString(conditional));
    }
}
