package dev.silt.aws.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.aws.AwsOptions;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.task.Resources;
import dev.silt.services.Fault;
import dev.silt.services.Minio;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UploadTest extends ProxiedTest {
    private static final byte[] BYTES = new byte[11 << 20];

    static {
        new Random(1).nextBytes(BYTES);
    }

    private Storage upload(String... options) throws IOException {
        Storage storage = Storage.at(location, proxy.endpoint().options(options));
        try (OutputFile file = storage.create("big")) {
            file.write(BYTES, 0, 1000);
            file.write(BYTES, 1000, BYTES.length - 1000);
            file.finish();
        }
        return storage;
    }

    @ParameterizedTest
    @ValueSource(strings = {"POST .*uploads.*", "PUT .*partNumber=2.*", "POST .*uploadId.*"})
    void aLargeFileSurvivesALostReplyAtEachStep(String step) throws IOException {
        BooleanSupplier happened =
                proxy.injectOnce(request -> request.toString().matches(step), Fault.DROP_REPLY);
        byte[] back = new byte[BYTES.length];
        upload().open("big", BYTES.length).read(0, back, 0, back.length);
        assertThat(happened.getAsBoolean()).isTrue();
        assertThat(Arrays.mismatch(back, BYTES)).isEqualTo(-1);
    }

    @Test
    void eachOpenFilesPartCountsAgainstTheBudget() {
        SiltContext context = proxied().withMemoryBudget(128 << 20);
        AtomicLong taken = new AtomicLong();
        try (Resources resources = Internals.resources(context, () -> false)) {
            MemoryBudget budget = resources.budget();
            DeltaTable.at(location, context)
                    .write(LongStream.range(0, 100_000).mapToObj(id -> new Event(id, "partition " + id % 8)))
                    .partitionBy("text")
                    .onProgress(step -> taken.accumulateAndGet(budget.total() - budget.available(), Math::max))
                    .run();
            assertThat(taken.get()).isGreaterThan(8L * MultipartUpload.partBytes(0));
            assertThat(budget.available()).isEqualTo(budget.total());
        }
    }

    @Test
    void aPartThatTheStoreStopsReadingIsSentAgain() throws IOException {
        BooleanSupplier happened = proxy.injectOnce(request -> request.target().contains("partNumber=1"), Fault.STALL);
        assertThat(upload("aws.timeoutMillis", "500").status("big").size()).isEqualTo(BYTES.length);
        assertThat(happened.getAsBoolean()).isTrue();
    }

    @Test
    void aFailedUploadIsAborted() throws IOException {
        proxy.inject(request -> request.target().contains("partNumber=2") ? Fault.DENY : Fault.NONE);
        assertThatThrownBy(this::upload).hasMessageContaining("access was denied to s3:PutObject");
        BucketLocation file = BucketLocation.parse(location + "/big");
        var open = Connection.of(AwsOptions.of(Minio.endpoint().options()))
                .call(
                        "",
                        file,
                        s3 -> s3.listMultipartUploads(
                                list -> list.bucket(file.bucket()).prefix(file.key())));
        assertThat(open.uploads()).isEmpty();
        assertThat(Internals.log(direct()).storage().status("big")).isNull();
    }

    @Test
    void everythingIsEncryptedAndOnlyDataTakesTheStorageClass() throws IOException {
        String[] options = {"s3.kmsKeyId", Minio.KMS_KEY, "s3.storageClass", "REDUCED_REDUNDANCY"};
        DeltaTable table = table(options);
        table.append(event(1));
        table.checkpoint();
        upload(options);
        assertThat(proxy.takeRequests())
                .filteredOn(request -> request.toString().matches("PUT [^?]*|POST .*uploads.*"))
                .hasSizeGreaterThan(4)
                .allSatisfy(request -> {
                    assertThat(request.header("x-amz-server-side-encryption-aws-kms-key-id"))
                            .isEqualTo(Minio.KMS_KEY);
                    assertThat(request.header("x-amz-storage-class"))
                            .isEqualTo(request.target().contains("_delta_log") ? "" : "REDUCED_REDUNDANCY");
                });
        assertThat(ids(direct())).containsExactly(0L, 1L);
    }
}
