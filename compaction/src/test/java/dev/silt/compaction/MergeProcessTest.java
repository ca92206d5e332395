package dev.silt.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MergeProcessTest {
    private static final int MERGERS = 3;
    private static final int COUNTERS = 40;
    private static final String APPENDER = "appender";

    record Counter(long id, long total) {}

    @TempDir
    Path folder;

    private final Map<String, Process> processes = new LinkedHashMap<>();
    private final Map<String, Long> acknowledged = new HashMap<>();

    /** Takes a folder and a role. It carries on from its last commit, and prints each step's number once that is acknowledged. */
    static final class Worker {
        private Worker() {}

        public static void main(String[] arguments) throws InterruptedException {
            DeltaTable table = DeltaTable.open(arguments[0]);
            String role = arguments[1];
            for (long step = committed(table, role) + 1; step < 100_000; step++) {
                switch (role) {
                    case APPENDER ->
                        table.write(List.of(new Counter(COUNTERS + step, 0)))
                                .transaction(role, step)
                                .run();
                    case "maintainer" -> {
                        Compaction.of(table).run();
                        Vacuum.of(table).run();
                    }
                    default ->
                        table.merge(increments(role, step))
                                .on("id")
                                .whenMatched()
                                .update("total = t.total + s.total")
                                .whenNotMatchedInsertAll()
                                .transaction(role, step)
                                .run();
                }
                System.out.println(step);
                Thread.sleep(role.startsWith("merger") ? 20 : 100);
            }
        }
    }

    private static List<Counter> increments(String role, long step) {
        return new Random(role.hashCode() * 31L + step * 7919)
                .longs(0, COUNTERS)
                .distinct()
                .limit(3)
                .mapToObj(id -> new Counter(id, step))
                .toList();
    }

    private static long committed(DeltaTable table, String role) {
        return Internals.log(table).latest().appVersion(role).orElse(0);
    }

    @AfterEach
    void endProcesses() {
        processes.values().forEach(Process::destroyForcibly);
    }

    @Test
    void killedMergersBesideAnAppenderAndMaintenanceLoseAndDuplicateNothing() throws Exception {
        DeltaTable table = DeltaTable.create(folder.toString(), Counter.class)
                .property("delta.deletedFileRetentionDuration", "interval 6 seconds")
                .run();
        List<String> roles = new ArrayList<>(List.of(APPENDER, "maintainer"));
        IntStream.range(0, MERGERS).forEach(i -> roles.add("merger" + i));
        for (String role : roles) {
            start(role);
        }
        Random random = new Random(1);
        for (int round = 0; round < 6; round++) {
            if (round == 3) {
                table.setProperties(Map.of("delta.enableDeletionVectors", "true"));
            }
            String role = roles.get((round + 2) % roles.size());
            awaitSteps(role, 3 + random.nextInt(4));
            Thread.sleep(random.nextInt(100));
            kill(role);
            start(role);
        }
        for (String role : roles) {
            awaitSteps(role, 2);
        }
        for (String role : roles) {
            kill(role);
        }

        Map<Long, Long> expected = new HashMap<>();
        for (String role : roles) {
            if (!role.equals("maintainer")) {
                long steps = committed(table, role);
                assertThat(steps).isBetween(acknowledged.get(role), acknowledged.get(role) + 1);
                for (long step = 1; step <= steps; step++) {
                    (role.equals(APPENDER) ? List.of(new Counter(COUNTERS + step, 0)) : increments(role, step))
                            .forEach(counter -> expected.merge(counter.id, counter.total, Long::sum));
                }
            }
        }
        try (Stream<Counter> counters = table.snapshot().scan().stream(Counter.class)) {
            assertThat(counters.collect(Collectors.toMap(Counter::id, Counter::total)))
                    .isEqualTo(expected);
        }
    }

    private void start(String role) throws IOException {
        processes.put(
                role,
                new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-Xmx256m",
                                "-XX:+UseSerialGC",
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                System.getProperty("java.class.path"),
                                Worker.class.getName(),
                                folder.toString(),
                                role)
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start());
    }

    private void awaitSteps(String role, int steps) throws IOException {
        for (int i = 0; i < steps; i++) {
            String line = output(role).readLine();
            assertThat(line).as("the next step of %s", role).isNotNull();
            acknowledged.put(role, Long.parseLong(line));
        }
    }

    private void kill(String role) throws InterruptedException {
        // Unlike Process.destroyForcibly, this leaves the pipe open.
        processes.get(role).toHandle().destroyForcibly();
        processes.get(role).waitFor();
        output(role).lines().forEach(line -> acknowledged.put(role, Long.parseLong(line)));
    }

    private BufferedReader output(String role) {
        return processes.get(role).inputReader(StandardCharsets.UTF_8);
    }
}
