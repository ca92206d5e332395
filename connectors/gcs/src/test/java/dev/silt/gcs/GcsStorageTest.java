package dev.silt.gcs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.client.googleapis.json.GoogleJsonError;
import dev.silt.columnar.ServiceFailure;
import dev.silt.services.FakeGcs;
import dev.silt.services.Store;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import dev.silt.table.credentials.StorageCredentials;
import dev.silt.table.testing.ObjectStoreContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GcsStorageTest extends ObjectStoreContract {
    GcsStorageTest() {
        super(Store.GCS);
    }

    @Override
    protected Vended vend(Instant expiry) {
        String token = FakeGcs.TOKEN + UUID.randomUUID();
        return new Vended(new StorageCredentials.GoogleToken(token, expiry), token);
    }

    @ParameterizedTest
    @CsvSource({
        "gcs.accessToken, hunter22, the access token is wrong",
        "gcs.keyFile, key.json, Give only one",
        "GOOGLE_SERVICE_ACCOUNT_KEY, hunter22, There is no storage option GOOGLE_SERVICE_ACCOUNT_KEY",
        "gcs.endpoint, http://me:hunter22@127.0.0.1:1, no password in it"
    })
    void aWrongOptionIsNamedAndNoSecretIsShown(String key, String value, String message) {
        assertRefused(location, proxied(key, value), message);
    }

    @Test
    void aKeyFileThatIsNotOneIsNamedAndNotQuoted(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("key.json"), "{\"private_key\": \"" + SECRET);
        Map<String, String> options = Map.of("gcs.endpoint", proxy.endpoint().url(), "gcs.keyFile", file.toString());
        assertRefused(location, SiltContext.defaults().withStorageOptions(options), "gcs.keyFile must be");
    }

    @ParameterizedTest
    @CsvSource({"gs:/lake/t", "gs://Lake/t", "gs://lake/a//t", "gs://lake/../t"})
    void aWrongLocationIsNamed(String wrong) {
        assertRefused(wrong, proxied(), "not of the form gs://bucket/folder");
    }

    @Test
    void everyRequestToARequesterPaysBucketNamesTheProject() throws IOException {
        DeltaTable table = table("gcs.userProject", "payer");
        table.append(event(1));
        assertThat(ids(table)).containsExactly(0L, 1L);
        upload(storage("gcs.userProject", "payer"));
        assertThat(proxy.takeRequests())
                .isNotEmpty()
                .allMatch(request -> request.header("x-goog-user-project").equals("payer"));
    }

    @Test
    void aRateLimitThatIsReportedAsForbiddenCountsAsThrottling() {
        GoogleJsonError.ErrorInfo limit = new GoogleJsonError.ErrorInfo();
        limit.setReason("userRateLimitExceeded");
        GoogleJsonError error = new GoogleJsonError();
        error.setErrors(List.of(limit));
        assertThat(GcsErrors.explain(403, error).kind()).isEqualTo(ServiceFailure.Kind.THROTTLED);
    }
}
