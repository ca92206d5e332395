package dev.silt.table.storage.object;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.ServiceFailure;
import dev.silt.columnar.ServiceFailure.Kind;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BatchDeleteTest {
    private final List<Object> requests = new ArrayList<>();

    @Test
    void onlyTheKeyThatFailedIsSentAgain() throws IOException {
        failing(Kind.OUTAGE, 2).delete(List.of("a", "b"));
        assertThat(requests).containsExactly(List.of("a", "b"), List.of("b"), List.of("b"));
    }

    @Test
    void aKeyThatKeepsFailingIsNamedAfterTheLastAttempt() {
        assertThatThrownBy(() -> failing(Kind.OUTAGE, 9).delete(List.of("a", "b")))
                .hasMessage("it failed for 1 of the files, such as b, after 3 attempts");
    }

    @Test
    void aDeniedKeyIsNotSentAgain() {
        assertThatThrownBy(() -> failing(Kind.DENIED, 9).delete(List.of("b"))).hasMessageContaining("such as b");
        assertThat(requests).hasSize(1);
    }

    /** A store on which the key "b" fails so many times. */
    private Storage failing(Kind kind, int times) {
        ObjectClient client = (ObjectClient) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ObjectClient.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "isVendorsOwn" -> true;
                    case "keysPerDelete" -> 10;
                    default -> {
                        requests.add(arguments[1]);
                        yield requests.size() > times
                                ? Map.of()
                                : Map.of("b", new ServiceFailure(kind, "it failed", null));
                    }
                });
        return new ObjectStorage(
                client, BucketLocation.parse("x1://lake"), new StoreOptions("x", Map.of("x.attempts", "3")), null);
    }
}
