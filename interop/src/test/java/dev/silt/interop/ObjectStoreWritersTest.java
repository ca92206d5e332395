package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.compaction.Compaction;
import dev.silt.peer.Commands;
import dev.silt.peer.Peer;
import dev.silt.services.Store;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("services")
@Timeout(300)
class ObjectStoreWritersTest {
    private static final int APPENDS = 12;

    record Event(long id) {}

    /** One writer. It takes a location, its own number, and storage options as keys and values in turn. */
    public static void main(String[] arguments) {
        Map<String, String> options = new HashMap<>();
        for (int i = 2; i < arguments.length; i += 2) {
            options.put(arguments[i], arguments[i + 1]);
        }
        DeltaTable table = DeltaTable.open(arguments[0], SiltContext.defaults().withStorageOptions(options));
        for (long id : ids(Integer.parseInt(arguments[1]))) {
            table.append(List.of(new Event(id)));
        }
    }

    /** delta-rs speaks the XML API of GCS, which the fake lacks. */
    @ParameterizedTest
    @CsvSource({"S3, 8, true", "AZURE, 3, true", "GCS, 3, false"})
    void processesACompactorAndDeltaRsLoseAndDuplicateNothing(
            Store store, int processes, boolean withDeltaRs, @TempDir Path logs) throws Exception {
        DeltaTable table = DeltaTable.create(store.newLocation(), "id BIGINT")
                .context(SiltContext.defaults().withStorageOptions(store.options(store.endpoint())))
                .run();
        List<Process> writers = new ArrayList<>();
        try (Peer appender = withDeltaRs ? deltaRs("appender.py", store, logs) : null;
                Peer reader = withDeltaRs ? deltaRs("reader.py", store, logs) : null) {
            for (int writer = 0; writer < processes; writer++) {
                writers.add(startWriter(store, table.location(), writer, logs));
            }
            while (table.snapshot().version() == 0 && writers.get(0).isAlive()) {
                Thread.sleep(100);
            }
            List<Long> deltaRsIds = withDeltaRs ? ids(processes) : List.of();
            CompletableFuture<?> other = CompletableFuture.runAsync(
                    () -> deltaRsIds.forEach(id -> appender.call("append", table.location(), id)));
            long compacted = 0;
            while (!other.isDone() || writers.stream().anyMatch(Process::isAlive)) {
                compacted += Compaction.of(table).run().filesRemoved();
                Thread.sleep(100);
            }
            other.join();
            for (int writer = 0; writer < processes; writer++) {
                assertThat(writers.get(writer).exitValue())
                        .as(Files.readString(logs.resolve(writer + ".log")))
                        .isZero();
            }

            List<Long> expected = LongStream.range(0, (long) processes * APPENDS + deltaRsIds.size())
                    .boxed()
                    .toList();
            assertThat(compacted).isPositive();
            assertThat(table.snapshot().scan().stream(Event.class))
                    .map(Event::id)
                    .containsExactlyInAnyOrderElementsOf(expected);
            if (withDeltaRs) {
                List<?> rows = (List<?>)
                        reader.call("rows", table.location(), table.snapshot().version())
                                .value();
                assertThat(rows.stream().map(row -> (Long) ((Map<?, ?>) row).get("id")))
                        .containsExactlyInAnyOrderElementsOf(expected);
            }
        } finally {
            writers.forEach(Process::destroyForcibly);
        }
    }

    /** On S3 and Azure a writer finds its store through the environment. */
    private static Process startWriter(Store store, String location, int number, Path logs) throws IOException {
        List<String> command = Commands.java(
                System.getProperty("java.class.path"),
                ObjectStoreWritersTest.class.getName(),
                List.of("-Xmx256m", "-XX:TieredStopAtLevel=1"));
        command.addAll(List.of(location, Integer.toString(number)));
        if (store == Store.GCS) {
            store.options(store.endpoint()).forEach((key, value) -> command.addAll(List.of(key, value)));
        }
        return store.configure(Commands.process(command))
                .redirectError(logs.resolve(number + ".log").toFile())
                .start();
    }

    private static List<Long> ids(long writer) {
        return LongStream.range(writer * APPENDS, (writer + 1) * APPENDS)
                .boxed()
                .toList();
    }

    private static Peer deltaRs(String script, Store store, Path logs) {
        List<String> command = Commands.python("SILT_DELTARS_CHECK", Path.of("peers", "deltars", script));
        return new Peer(store.configure(Commands.process(command)), logs.resolve(script + ".log"));
    }
}
