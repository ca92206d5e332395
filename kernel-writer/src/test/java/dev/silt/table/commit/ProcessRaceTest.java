package dev.silt.table.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.testing.LogFixture;
import java.io.BufferedReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ProcessRaceTest {
    private static final int COMMITS_BEFORE_KILL = 40;

    /** Commits until it is killed, and prints each file once its commit is acknowledged. */
    static final class Appender {
        public static void main(String[] arguments) {
            TableLog log = LogFixture.open(Path.of(arguments[0]));
            for (int i = 0; !System.out.checkError(); i++) {
                LogFixture.append(log, arguments[1] + i);
                System.out.println(arguments[1] + i);
            }
        }
    }

    @Test
    @Timeout(300)
    void processesThatRaceAndAreKilledLoseAndDuplicateNothing(@TempDir Path folder) throws Exception {
        LogFixture.createTable(folder);
        List<Process> writers = new ArrayList<>();
        List<String> acknowledged = new ArrayList<>();
        try {
            for (String name : List.of("a", "b", "c", "d")) {
                String java =
                        Path.of(System.getProperty("java.home"), "bin", "java").toString();
                writers.add(new ProcessBuilder(
                                java,
                                "-XX:TieredStopAtLevel=1",
                                "-Xmx128m",
                                "--enable-native-access=ALL-UNNAMED",
                                "-cp",
                                System.getProperty("java.class.path"),
                                Appender.class.getName(),
                                folder.toString(),
                                name)
                        .redirectErrorStream(true)
                        .start());
            }
            for (Process writer : writers) {
                BufferedReader output = writer.inputReader(StandardCharsets.UTF_8);
                output.lines().limit(COMMITS_BEFORE_KILL).forEach(acknowledged::add);
            }
            for (Process writer : writers) {
                writer.toHandle().destroyForcibly();
                writer.inputReader(StandardCharsets.UTF_8).lines().forEach(acknowledged::add);
            }
        } finally {
            for (Process writer : writers) {
                writer.destroyForcibly().waitFor();
            }
        }

        TableLog log = LogFixture.open(folder);
        TableState state = log.latest();
        assertThat(acknowledged).hasSizeGreaterThanOrEqualTo(writers.size() * COMMITS_BEFORE_KILL);
        assertThat(LogFixture.paths(state))
                .containsAll(acknowledged)
                .hasSize((int) state.version())
                .hasSizeLessThanOrEqualTo(acknowledged.size() + writers.size());
        assertThat(LogFixture.append(log, "after").fileCount()).isEqualTo(state.version() + 1);
    }
}
