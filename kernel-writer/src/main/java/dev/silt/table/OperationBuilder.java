package dev.silt.table;

import dev.silt.table.commit.Control;
import dev.silt.table.log.TableLog;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The calls that stop and follow any long operation.
 *
 * @param <B> the builder itself
 */
public abstract class OperationBuilder<B extends OperationBuilder<B>> {
    private Control control = Control.NONE;

    /** For Silt's own builders. */
    protected OperationBuilder() {}

    /**
     * Ends the operation with a {@link CancellationException} once this or an earlier condition is true, as an interrupt
     * does. Any thread may ask the condition. A commit that is already on its way to the store is seen through.
     */
    public final B cancelWhen(BooleanSupplier condition) {
        control = control.cancelWhen(condition);
        return self();
    }

    /**
     * Cancels the operation once it has run this long, also while it waits for other writers or loses races to them. A
     * compaction or Z-order instead works in smaller bins, and returns in time with the finished ones committed.
     */
    public final B timeLimit(Duration limit) {
        control = control.timeLimit(limit);
        return self();
    }

    /**
     * Adds a listener for the operation's progress. It is called by one thread at a time, which may be one of the
     * operation's workers, and must be quick. What it throws fails the operation.
     */
    public final B onProgress(Consumer<? super Progress> listener) {
        control = control.onProgress(report -> listener.accept(new Progress(report)));
        return self();
    }

    /** Makes this operation a step of another, which stops it and hears of its progress. */
    final B within(Control outer) {
        control = control.cancelWhen(outer::isStopped).onProgress(outer::report);
        return self();
    }

    /** The control of one run that is not tied to one table. */
    final Control start(String name, SiltContext context) {
        return control.start(name, context.clock());
    }

    /** The control of one run, whose time counts from now. */
    final Control start(String name, TableLog log) {
        return control.start(name, log.clock());
    }

    @SuppressWarnings("unchecked") // B is the subclass.
    final B self() {
        return (B) this;
    }
}
