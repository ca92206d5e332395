package dev.silt.table.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ManyAppendersTest {
    record Event(int id) {}

    @TempDir
    Path folder;

    private DeltaTable table(int number) {
        return DeltaTable.create(folder.resolve("t" + number).toString(), Event.class)
                .context(SiltContext.defaults().withThreads(1))
                .run();
    }

    @Test
    void aThousandTablesAreFedByFewThreads() throws IOException {
        List<DeltaTable> tables = new ArrayList<>(List.of(table(0)));
        // Copying the first commit spares a thousand waits for the disk.
        Path first = folder.resolve("t0/_delta_log/00000000000000000000.json");
        while (tables.size() < 1000) {
            Path log = Files.createDirectories(folder.resolve("t" + tables.size() + "/_delta_log"));
            Files.copy(first, log.resolve(first.getFileName()));
            tables.add(DeltaTable.open(log.getParent(), tables.get(0).context()));
        }
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long started = threads.getTotalStartedThreadCount();
        List<Appender> appenders =
                tables.stream().map(table -> table.appender().open()).toList();
        List<CompletableFuture<Long>> rows = appenders.stream()
                .map(appender -> appender.append(new Event(1)))
                .toList();

        assertThat(rows.stream().map(CompletableFuture::join)).containsOnly(1L);
        appenders.forEach(Appender::close);
        assertThat(threads.getTotalStartedThreadCount() - started).isLessThan(4 * AppenderThreads.MOST_COMMITS);
    }

    @Test
    void callbacksOnEveryThreadCanWaitForAnotherAppender() {
        DeltaTable table = table(0);
        List<Appender> sources = Stream.generate(table.appender().maxDelay(Duration.ofDays(1))::open)
                .limit(AppenderThreads.MOST_COMMITS)
                .toList();
        Phaser allInCallbacks = new Phaser(sources.size());
        try (Appender target = table(1).appender().open()) {
            List<CompletableFuture<Void>> callbacks = new ArrayList<>();
            for (Appender source : sources) {
                callbacks.add(source.append(List.of()).thenRun(() -> {
                    allInCallbacks.arriveAndAwaitAdvance();
                    assertThat(target.append(new Event(1))).isNotCancelled();
                    target.flush();
                }));
            }
            sources.forEach(source -> new Thread(source::close).start());
            callbacks.forEach(CompletableFuture::join);

            assertThat(target.counters().rows()).isEqualTo(sources.size());
        }
    }
}
