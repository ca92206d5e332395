package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A regular expression that would backtrack for hours ends with its operation. */
class EndlessPatternTest {
    private static final String ENDLESS = " RLIKE '(.*a){20}b'";

    @TempDir
    Path folder;

    record Row(String text) {}

    @Test
    void cancellingEndsAScanAndADelete() {
        DeltaTable table = table();
        for (String condition : List.of("text" + ENDLESS, "repeat('a', 40)" + ENDLESS)) {
            assertThatThrownBy(() -> table.snapshot()
                            .scan()
                            .where(condition)
                            .cancelWhen(afterManyChecks())
                            .count())
                    .isInstanceOf(CancellationException.class);
            assertThatThrownBy(() -> table.deleteWhere(condition)
                            .cancelWhen(afterManyChecks())
                            .run())
                    .isInstanceOf(CancellationException.class);
        }
        assertThat(table.snapshot().scan().count()).isEqualTo(2);
    }

    @Test
    void interruptingTheCallerEndsItOnEveryThread() {
        Thread caller = Thread.currentThread();
        BooleanSupplier matching = afterManyChecks();
        Scan scan = table().snapshot().scan().where("text" + ENDLESS).cancelWhen(() -> {
            if (matching.getAsBoolean()) {
                caller.interrupt();
            }
            return false;
        });
        try {
            assertThatThrownBy(scan::count).isInstanceOf(CancellationException.class);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    private DeltaTable table() {
        DeltaTable table = DeltaTable.create(folder.toString(), Row.class).run();
        table.append(List.of(new Row("a".repeat(40))));
        table.append(List.of(new Row("a".repeat(41))));
        return table;
    }

    /** Only the regular expression asks so often. */
    private static BooleanSupplier afterManyChecks() {
        AtomicInteger checks = new AtomicInteger();
        return () -> checks.incrementAndGet() > 200;
    }
}
