package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.compaction.Compaction;
import dev.silt.peer.Commands;
import dev.silt.peer.Peer;
import dev.silt.services.Endpoint;
import dev.silt.services.Minio;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("services")
@Timeout(300)
class S3WritersTest {
    private static final int WRITERS = 8;
    private static final int APPENDS = 12;

    record Event(long id) {}

    /** One writer, which finds the store through its environment. */
    public static void main(String[] arguments) {
        DeltaTable table = DeltaTable.open(arguments[0]);
        for (long id : ids(Integer.parseInt(arguments[1]))) {
            table.append(List.of(new Event(id)));
        }
    }

    @Test
    void eightProcessesACompactorAndDeltaRsLoseAndDuplicateNothing(@TempDir Path logs) throws Exception {
        Endpoint store = Minio.endpoint();
        DeltaTable table = DeltaTable.create(Minio.newLocation("s3"), "id BIGINT")
                .context(SiltContext.defaults().withStorageOptions(store.options()))
                .run();
        List<Process> writers = new ArrayList<>();
        try (Peer appender = deltaRs("appender.py", store, logs);
                Peer reader = deltaRs("reader.py", store, logs)) {
            for (int writer = 0; writer < WRITERS; writer++) {
                List<String> command = Commands.java(
                        System.getProperty("java.class.path"),
                        getClass().getName(),
                        List.of("-Xmx256m", "-XX:TieredStopAtLevel=1"));
                command.addAll(List.of(table.location(), Integer.toString(writer)));
                writers.add(store.configure(Commands.process(command))
                        .redirectError(logs.resolve(writer + ".log").toFile())
                        .start());
            }
            while (table.snapshot().version() == 0 && writers.get(0).isAlive()) {
                Thread.sleep(100);
            }
            CompletableFuture<?> other = CompletableFuture.runAsync(
                    () -> ids(WRITERS).forEach(id -> appender.call("append", table.location(), id)));
            long compacted = 0;
            while (!other.isDone() || writers.stream().anyMatch(Process::isAlive)) {
                compacted += Compaction.of(table).run().filesRemoved();
                Thread.sleep(100);
            }
            other.join();
            for (int writer = 0; writer < WRITERS; writer++) {
                assertThat(writers.get(writer).exitValue())
                        .as(Files.readString(logs.resolve(writer + ".log")))
                        .isZero();
            }

            List<Long> expected =
                    LongStream.range(0, (WRITERS + 1) * APPENDS).boxed().toList();
            assertThat(compacted).isPositive();
            assertThat(table.snapshot().scan().stream(Event.class))
                    .map(Event::id)
                    .containsExactlyInAnyOrderElementsOf(expected);
            List<?> rows = (List<?>)
                    reader.call("rows", table.location(), table.snapshot().version())
                            .value();
            assertThat(rows.stream().map(row -> (Long) ((Map<?, ?>) row).get("id")))
                    .containsExactlyInAnyOrderElementsOf(expected);
        } finally {
            writers.forEach(Process::destroyForcibly);
        }
    }

    private static List<Long> ids(long writer) {
        return LongStream.range(writer * APPENDS, (writer + 1) * APPENDS)
                .boxed()
                .toList();
    }

    private static Peer deltaRs(String script, Endpoint store, Path logs) {
        List<String> command = Commands.python("SILT_DELTARS_CHECK", Path.of("peers", "deltars", script));
        return new Peer(store.configure(Commands.process(command)), logs.resolve(script + ".log"));
    }
}
