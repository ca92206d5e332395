package dev.silt.table;

import dev.silt.table.commit.Control;
import dev.silt.table.log.TableLog;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The options of every long-running operation: cancellation, a time limit and progress reports.
 *
 * @param <B> the builder itself
 */
public abstract class OperationBuilder<B extends OperationBuilder<B>> {
    private Control control = Control.NONE;

    /** For Silt's own builders. */
    protected OperationBuilder() {}

    /**
     * Cancels the operation once the condition is true, as an interrupt does. The operation then throws
     * {@link CancellationException}. A commit that has already been sent to the store is completed instead.
     *
     * <p>The condition is polled, possibly from several threads. With several calls, any one of the conditions cancels.
     */
    public final B cancelWhen(BooleanSupplier condition) {
        control = control.cancelWhen(condition);
        return self();
    }

    /**
     * Cancels the operation with a {@link CancellationException} once it has run this long, including the time spent
     * waiting for other writers and retrying commits. By default there is no limit. A compaction or Z-order does not
     * throw: it works in smaller bins, and returns in time with the finished ones committed.
     */
    public final B timeLimit(Duration limit) {
        control = control.timeLimit(limit);
        return self();
    }

    /**
     * Adds a listener for the operation's progress. It is called by one thread at a time, which may be one of the
     * operation's workers, and must be quick. An exception from the listener fails the operation.
     */
    public final B onProgress(Consumer<? super Progress> listener) {
        control = control.onProgress(report -> listener.accept(new Progress(report)));
        return self();
    }

    /** Makes this operation a step of an outer one: it stops when that one does, and reports its progress there. */
    final B within(Control outer) {
        control = control.cancelWhen(outer::isStopped).onProgress(outer::report);
        return self();
    }

    /** Starts the {@link Control} for a run that is not tied to one table. */
    final Control start(String name, SiltContext context) {
        return control.start(name, context.clock());
    }

    /** Starts the {@link Control} for one run. Its time limit counts from now. */
    final Control start(String name, TableLog log) {
        return control.start(name, log.clock());
    }

    @SuppressWarnings("unchecked") // B is the subclass.
    final B self() {
        return (B) this;
    }
}
