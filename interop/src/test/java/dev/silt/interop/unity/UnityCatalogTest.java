package dev.silt.interop.unity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.silt.peer.Peer;
import dev.silt.services.LoopbackNamespace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs {@link UnityCases} against the real server. That listens on every interface, so the cases and all their servers run in
 * a process of their own, in a network namespace that has only loopback.
 */
@Tag("services")
@Timeout(300)
class UnityCatalogTest {
    private static Peer cases;

    @BeforeAll
    static void start() throws InterruptedException {
        Optional<String> obstacle = LoopbackNamespace.obstacle();
        assumeTrue(
                obstacle.isEmpty(),
                () -> "Unity Catalog needs a network namespace, and none can be made here: " + obstacle.get());
        cases = new Peer(LoopbackNamespace.around(UnityCases.java(UnityCases.class)), Path.of("target", "unity.log"));
    }

    @AfterAll
    static void stop() throws IOException {
        if (cases != null) {
            cases.close();
        }
    }

    static Stream<String> names() {
        return UnityCases.CASES.keySet().stream().sorted();
    }

    @ParameterizedTest
    @MethodSource("names")
    void passes(String name) {
        assertThat(cases.call(name).value()).isEqualTo("passed");
    }
}
