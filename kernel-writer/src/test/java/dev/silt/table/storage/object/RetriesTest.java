package dev.silt.table.storage.object;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.ServiceFailure;
import dev.silt.columnar.ServiceFailure.Kind;
import dev.silt.columnar.StorageException;
import dev.silt.table.credentials.CredentialSource;
import dev.silt.table.credentials.StorageCredentials;
import dev.silt.table.credentials.StorageCredentials.GoogleToken;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetriesTest {
    private final List<Long> pauses = new ArrayList<>();
    private final List<String> sent = new ArrayList<>();
    private Instant now = Instant.EPOCH;
    private Duration lifetime = Duration.ofHours(1);
    private int fetches;
    private CredentialSource source = table -> new GoogleToken("token " + ++fetches, now.plus(lifetime));
    private final RenewedCredentials<GoogleToken> credentials =
            new RenewedCredentials<>(table -> source.fetch(table), "gs://lake/t", GoogleToken.class, () -> now);
    private final Retries retries = new Retries(4, credentials, pauses::add);

    @Test
    void aThrottledRequestIsSentAgainAfterPausesThatGrow() {
        assertThatThrownBy(() -> fail(Kind.THROTTLED)).hasMessage("it failed, after 4 attempts");
        assertThat(pauses).hasSize(3).isSorted().allMatch(millis -> millis >= 250);
    }

    @Test
    void aRefusedRequestIsNotSentAgain() {
        assertThatThrownBy(() -> fail(Kind.REFUSED)).hasMessage("it failed");
        assertThat(sent).hasSize(1);
    }

    @Test
    void aDeniedRequestIsSentOnceMoreWithNewCredentials() {
        assertThatThrownBy(() -> fail(Kind.DENIED)).hasMessage("it failed");
        assertThat(sent).containsExactly("token 1", "token 2");
        assertThat(pauses).isEmpty();
    }

    @Test
    void credentialsAreRenewedFiveMinutesBeforeTheyExpire() throws IOException {
        assertThat(List.of(tokenAt(0), tokenAt(54), tokenAt(56))).containsExactly("token 1", "token 1", "token 2");
    }

    @Test
    void briefCredentialsAreRenewedHalfWay() throws IOException {
        lifetime = Duration.ofMinutes(4);
        assertThat(List.of(tokenAt(0), tokenAt(1), tokenAt(2))).containsExactly("token 1", "token 1", "token 2");
    }

    @Test
    void credentialsWithNoKnownExpiryAreKept() throws IOException {
        source = table -> new GoogleToken("token " + ++fetches, Instant.MAX);
        assertThat(List.of(tokenAt(0), tokenAt(1_000_000))).containsOnly("token 1");
    }

    @Test
    void validCredentialsOutliveAnOutageOfTheirSource() throws IOException {
        tokenAt(0);
        source = table -> {
            throw new StorageException("The catalog is down.", null, true);
        };
        assertThat(tokenAt(58)).isEqualTo("token 1");
        assertThatThrownBy(() -> tokenAt(61))
                .hasMessageContainingAll("The catalog is down", "after 4 attempts")
                .satisfies(failure -> assertThat(StorageException.of("read", (IOException) failure)
                                .isRetryable())
                        .isTrue());
    }

    @Test
    void credentialsForAnotherStoreAreRefusedWithoutShowingThem() {
        source = table -> new StorageCredentials.Aws("id", "hunter2", "hunter2", Instant.MAX);
        assertThatThrownBy(() -> tokenAt(0))
                .hasMessageContainingAll("AWS keys", "StorageCredentials.GoogleToken")
                .hasMessageNotContaining("hunter2");
        assertThat(pauses).isEmpty();
    }

    private String tokenAt(int minute) throws IOException {
        now = Instant.EPOCH.plus(Duration.ofMinutes(minute));
        return retries.call(() -> credentials.current().token());
    }

    private void fail(Kind kind) throws IOException {
        retries.run(() -> {
            sent.add(credentials.current().token());
            throw new ServiceFailure(kind, "it failed", null);
        });
    }
}
