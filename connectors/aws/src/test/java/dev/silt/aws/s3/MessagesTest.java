package dev.silt.aws.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.silt.columnar.SiltException;
import dev.silt.services.Endpoint;
import dev.silt.services.Fault;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessagesTest extends ProxiedTest {
    private static final String SECRET = "hunter2";

    @ParameterizedTest
    @CsvSource({
        "aws.accessKeyId, nobody, the access key is not known",
        "aws.secretAccessKey, hunter2, the secret key is wrong",
        "aws.sessionToken, hunter2, the session token is wrong",
        "aws.secretAccessKey, '', Give both",
        "AWS_SECRET_ACCESS_KEY, hunter2, There is no storage option AWS_SECRET_ACCESS_KEY",
        "s3.endpoint, http://me:hunter2@127.0.0.1:1, no password in it",
        "s3.storageClass, DEEP_ARCHIVE, INTELLIGENT_TIERING",
        "aws.attempts, 0, a whole number above 0"
    })
    void aWrongOptionIsNamedAndNoSecretIsShown(String key, String value, String message) {
        assertRefused(location, proxied(key, value), message);
    }

    @ParameterizedTest
    @CsvSource({
        "s3://no-such-bucket/t, the bucket does not exist",
        "s3://me:a/hunter2@lake/t, cannot hold a key",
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
    void aDeniedCommitNamesThePermissionAndLeavesNothing() throws IOException {
        DeltaTable table = table();
        proxy.inject(request -> request.isCommit() ? Fault.DENY : Fault.NONE);
        assertThatThrownBy(() -> table.append(event(1)))
                .hasMessageContainingAll(location, "access was denied to s3:PutObject", "Nothing was committed.");
        assertThat(Internals.log(table).storage().list("", "")).toIterable().hasSize(1);
    }

    private static void assertRefused(String location, SiltContext context, String message) {
        Throwable failure =
                catchThrowable(() -> DeltaTable.at(location, context).append(event(0)));
        assertThat(failure).isInstanceOf(SiltException.class).hasMessageContaining(message);
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        assertThat(trace.toString()).doesNotContain(SECRET, Endpoint.SECRET_KEY);
    }
}
