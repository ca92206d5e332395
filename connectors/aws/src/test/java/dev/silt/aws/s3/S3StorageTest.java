package dev.silt.aws.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.aws.AwsOptions;
import dev.silt.columnar.ServiceFailure;
import dev.silt.services.Endpoint;
import dev.silt.services.Fault;
import dev.silt.services.Minio;
import dev.silt.services.Store;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.credentials.StorageCredentials;
import dev.silt.table.log.TableState;
import dev.silt.table.testing.ObjectStoreContract;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;

@Tag("services")
class S3StorageTest extends ObjectStoreContract {
    S3StorageTest() {
        super(Store.S3);
    }

    @Override
    protected Vended vend(Instant expiry) {
        StsClientBuilder builder = StsClient.builder();
        AwsOptions.of(Minio.endpoint().options()).configure(builder, "s3.endpoint");
        try (StsClient sts = builder.build()) {
            var keys = sts.assumeRole(
                            role -> role.roleArn("arn:made:up:role:of:tests").roleSessionName("test"))
                    .credentials();
            return new Vended(
                    new StorageCredentials.Aws(keys.accessKeyId(), keys.secretAccessKey(), keys.sessionToken(), expiry),
                    keys.accessKeyId());
        }
    }

    @Test
    void aCommitThatMeetsAnotherPutIsSentAgain() {
        aCommitThatMeetsAFaultTakesTheSameVersionOnce(Fault.CONFLICT);
    }

    @ParameterizedTest
    @CsvSource({
        "aws.accessKeyId, nobody, the access key is not known",
        "aws.secretAccessKey, hunter22, the secret key is wrong",
        "aws.sessionToken, hunter22, the session token is wrong",
        "aws.secretAccessKey, '', Give both",
        "AWS_SECRET_ACCESS_KEY, hunter22, There is no storage option AWS_SECRET_ACCESS_KEY",
        "s3.endpoint, http://me:hunter22@127.0.0.1:1, no password in it",
        "s3.storageClass, DEEP_ARCHIVE, INTELLIGENT_TIERING",
        "aws.attempts, 0, a whole number above 0"
    })
    void aWrongOptionIsNamedAndNoSecretIsShown(String key, String value, String message) {
        assertRefused(location, proxied(key, value), message);
    }

    @ParameterizedTest
    @CsvSource({
        "s3://me:a/hunter22@lake/t, cannot hold a key",
        "s3:/lake/t, not of the form",
        "s3://lake/a//t, not of the form",
        "s3://lake--use1-az4--x-s3/t, directory bucket",
        "s3://lake--use1-az4--xa-s3/t, directory bucket"
    })
    void aWrongLocationIsNamed(String wrong, String message) {
        assertRefused(wrong, proxied(), message);
    }

    @Test
    void aBucketInAnotherRegionNamesIt() {
        proxy.inject(request -> Fault.OTHER_REGION);
        assertRefused(location, proxied(), "the bucket is in eu-north-1");
    }

    @Test
    void aDenialNamesThePermission() {
        proxy.inject(request -> request.isUpload() ? Fault.DENY : Fault.NONE);
        assertThatThrownBy(this::table).hasMessageContaining("access was denied to s3:PutObject");
    }

    @Test
    void ofTheKeysThatABatchReportsOnlyTheThrottledAreWorthSendingAgain() {
        Map<String, ServiceFailure> failed = S3Objects.failures(Stream.of("NoSuchKey", "AccessDenied", "SlowDown")
                .map(code -> S3Error.builder().key(code).code(code).build())
                .toList());
        assertThat(failed).containsOnlyKeys("AccessDenied", "SlowDown");
        assertThat(failed.get("AccessDenied").isRetryable()).isFalse();
        assertThat(failed.get("SlowDown").kind()).isEqualTo(ServiceFailure.Kind.THROTTLED);
    }

    @Test
    void readsAFileThatTheLogNamesInHadoopsSpelling() throws IOException {
        storage().overwrite("file", new byte[1]);
        assertThat(storage().read(location.replace("s3:", "s3a:") + "/file")).hasSize(1);
    }

    @Test
    void tablesWithTheSameOptionsShareAClient() {
        Endpoint store = Minio.endpoint();
        assertThat(Connection.of(AwsOptions.of(store.options("other", "x"))))
                .isSameAs(Connection.of(AwsOptions.of(store.options())))
                .isNotSameAs(Connection.of(AwsOptions.of(store.options("aws.attempts", "2"))));
    }

    @Test
    void aCommitThatCleanUpRemovedOutOfOrderIsNotWrittenAgain() throws IOException {
        DeltaTable table = table();
        table.setProperties(
                Map.of("delta.logRetentionDuration", "interval 0 seconds", "delta.enableExpiredLogCleanup", "false"));
        TableState stale = Internals.state(table.snapshot());
        DeltaTable other = direct();
        other.append(event(1));
        other.append(event(2));
        other.checkpoint();
        storage().delete(List.of("_delta_log/00000000000000000002.json"));
        assertThat(stale.isInLog()).isTrue();
        assertThat(stale.canBeFollowed(System.currentTimeMillis())).isFalse();
    }

    @Test
    void everyRequestToARequesterPaysBucketAcceptsTheCharge() throws IOException {
        DeltaTable table = table("s3.requesterPays", "true");

        table.append(event(1));
        assertThat(ids(table)).containsExactly(0L, 1L);
        Internals.log(table).storage().delete(List.of("absent"));

        assertThat(proxy.takeRequests())
                .isNotEmpty()
                .allMatch(request -> request.header("x-amz-request-payer").equals("requester")
                        && request.header("Authorization").contains("x-amz-request-payer"));
    }

    @Test
    void everythingIsEncryptedAndOnlyDataTakesTheStorageClass() throws IOException {
        String[] options = {"s3.kmsKeyId", Minio.KMS_KEY, "s3.storageClass", "REDUCED_REDUNDANCY"};
        DeltaTable table = table(options);
        table.append(event(1));
        table.checkpoint();
        upload(storage(options));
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
