package dev.silt.cli;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.compaction.health.Figures;
import io.delta.kernel.types.StructType;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * A progress bar on standard error. It appears only on a terminal and after a short delay, and closing it erases it.
 */
final class Progress implements AutoCloseable {
    private static final long QUIET_NANOS = 300_000_000;
    private static final int NARROWEST = 60;
    private static final int WIDEST = 100;
    private static final int STEPS = 100;
    private static final String WIPE = "\r\u001b[K";

    private final Terminal terminal;
    private final long started = System.nanoTime();
    private final @Nullable ProgressBar bar;
    private int firstStep;
    private long rowsWatched;
    private boolean shown;
    private boolean closed;

    Progress(Terminal terminal, String task) {
        this.terminal = terminal;
        bar = terminal.progressWidth() < NARROWEST
                ? null
                : new ProgressBarBuilder()
                        .setTaskName(task)
                        .setInitialMax(STEPS)
                        .setStyle(ProgressBarStyle.ASCII)
                        .setUpdateIntervalMillis(100)
                        .continuousUpdate()
                        .hideEta()
                        .setConsumer(new DelegatingProgressBarConsumer(
                                this::draw, Math.min(WIDEST, terminal.progressWidth() - 1)))
                        .build();
    }

    /** Reports the progress of type inference, which takes the first half of the bar. */
    void inferring(double share) {
        firstStep = STEPS / 2;
        if (bar != null) {
            bar.stepTo((long) (share * firstStep)).setExtraMessage("inferring types");
        }
    }

    /** {@code share} is from 0 to 1, or NaN if unknown. */
    void update(long rows, double share) {
        if (bar == null) {
            return;
        }
        if (Double.isNaN(share)) {
            bar.maxHint(-1).stepTo(rows).setExtraMessage("rows");
        } else {
            bar.stepTo(firstStep + (long) (share * (STEPS - firstStep))).setExtraMessage(Figures.count(rows, "row"));
        }
    }

    void updateBytes(long done, long total) {
        if (bar != null) {
            bar.stepTo(done * STEPS / Math.max(1, total)).setExtraMessage(Figures.size(done));
        }
    }

    /** The same batches, counted as they are taken. The caller still closes {@code source}. */
    BatchSource watch(BatchSource source) {
        return new BatchSource() {
            @Override
            public StructType schema() {
                return source.schema();
            }

            @Override
            public @Nullable Batch next() {
                Batch batch = source.next();
                rowsWatched += batch == null ? 0 : batch.size();
                update(rowsWatched, source.progress());
                return batch;
            }
        };
    }

    long rowsWatched() {
        return rowsWatched;
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            if (shown) {
                terminal.printError(WIPE);
            }
        }
        if (bar != null) {
            bar.close();
        }
    }

    private synchronized void draw(String line) {
        if (!closed && System.nanoTime() - started > QUIET_NANOS) {
            shown = true;
            terminal.printError("\r" + line + "\u001b[K");
        }
    }
}
