package dev.silt.aws.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.s3.model.S3Error;

class BatchDeleteTest {
    private final List<List<String>> requests = new ArrayList<>();
    private final List<Long> pauses = new ArrayList<>();

    @Test
    void aThrottledKeyIsSentAgainAfterPausesThatGrow() throws IOException {
        failing("SlowDown", 3).run(List.of("a", "b"));

        assertThat(requests).containsExactly(List.of("a", "b"), List.of("b"), List.of("b"), List.of("b"));
        assertThat(pauses).hasSize(3).isSorted().allMatch(millis -> millis >= 250);
    }

    @Test
    void aKeyThatStaysThrottledIsNamedAfterTheLastAttempt() {
        assertThatThrownBy(() -> failing("SlowDown", 9).run(List.of("a", "b")))
                .hasMessageContainingAll("SlowDown", "such as b");
        assertThat(requests).hasSize(6);
    }

    @Test
    void aDeniedKeyIsNotSentAgain() {
        assertThatThrownBy(() -> failing("AccessDenied", 9).run(List.of("b"))).hasMessageContaining("s3:DeleteObject");
        assertThat(pauses).isEmpty();
    }

    /** A store that answers {@code code} for the key "b" so many times. */
    private BatchDelete failing(String code, int times) {
        BatchDelete.Request store = keys -> {
            requests.add(keys);
            return requests.size() > times
                    ? List.of()
                    : List.of(S3Error.builder().key("b").code(code).build());
        };
        return new BatchDelete(store, 6, pauses::add);
    }
}
