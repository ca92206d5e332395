package dev.silt.table;

import static dev.silt.table.Tables.item;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.Tables.Item;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WriterProcessTest {
    private static final int ROWS_PER_WRITE = 6;

    @TempDir
    Path folder;

    private final List<Process> processes = new ArrayList<>();

    /** Takes a folder, a mode, and the first and last write's number. It prints each number once that write is acknowledged. */
    static final class Writer {
        private Writer() {}

        public static void main(String[] arguments) {
            DeltaTable table = DeltaTable.at(arguments[0]);
            for (long write = Long.parseLong(arguments[2]); write <= Long.parseLong(arguments[3]); write++) {
                WriteBuilder builder =
                        table.write(rows(write)).partitionBy("part").property("delta.checkpointInterval", "4");
                (arguments[1].equals("overwrite") ? builder.overwrite() : builder).run();
                System.out.println(write);
            }
        }
    }

    private static List<Item> rows(long write) {
        return LongStream.range(write * ROWS_PER_WRITE, (write + 1) * ROWS_PER_WRITE)
                .mapToObj(id -> item(id, "p" + id % 2))
                .toList();
    }

    private Process start(String option, String mode, long first, long last) throws IOException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        option,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Writer.class.getName(),
                        folder.toString(),
                        mode,
                        Long.toString(first),
                        Long.toString(last))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        processes.add(process);
        return process;
    }

    @AfterEach
    void endProcesses() {
        processes.forEach(Process::destroyForcibly);
    }

    @Test
    void fourProcessesThatCreateAndAppendAtOnceLoseAndDuplicateNothing() throws Exception {
        for (int writer = 0; writer < 4; writer++) {
            start("-ea", "append", writer * 15L, writer * 15L + 14);
        }
        for (Process process : processes) {
            assertThat(process.waitFor()).isZero();
        }

        DeltaTable table = DeltaTable.open(folder);
        assertThat(table.snapshot().version()).isEqualTo(59);
        assertThat(Tables.ids(table))
                .isEqualTo(LongStream.range(0, 60 * ROWS_PER_WRITE).boxed().toList());
        Tables.assertNoStrayFiles(table);
    }

    @Test
    void aKilledWriterLeavesTheOldOrTheNewVersion() throws Exception {
        Random random = new Random(1);
        long next = 0;
        for (int round = 0; round < 6; round++) {
            Process process = start("-ea", "overwrite", next, Integer.MAX_VALUE);
            long acknowledged;
            try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
                acknowledged = Long.parseLong(output.readLine());
                LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(random.nextInt(300_000)));
                // Unlike Process.destroyForcibly, this leaves the pipe open.
                process.toHandle().destroyForcibly();
                process.waitFor();
                acknowledged += output.lines().count();
            }

            Snapshot snapshot = DeltaTable.open(folder).snapshot();
            assertThat(snapshot.version()).isBetween(acknowledged, acknowledged + 1);
            assertThat(Tables.items(snapshot)).isEqualTo(rows(snapshot.version()));
            next = snapshot.version() + 1;
        }
    }

    @Test
    void aFirstCommitWithoutSqlLoadsNoParser() throws Exception {
        Process process = start("-verbose:class", "append", 0, 0);
        String loaded = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        assertThat(process.waitFor()).isZero();
        assertThat(loaded.lines().filter(line -> line.contains("dev.silt.table.commit.Transaction ")))
                .isNotEmpty();
        assertThat(loaded.lines().filter(line -> line.contains(" org.antlr.") || line.contains(".ObjectMapper ")))
                .isEmpty();
    }
}
