package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An operation's cancellation conditions, time limit and progress listeners. Immutable: builders derive new instances,
 * and each run calls {@link #start} to get one whose time limit counts from then.
 */
@Internal
public final class Control {
    /** No conditions, time limit or listeners. Only an interrupt cancels. */
    public static final Control NONE = new Control(List.of(), null, List.of(), "operation", Clock.systemUTC());

    private static final long MILLIS_BETWEEN_CHECKS = 100;

    private final List<BooleanSupplier> conditions;
    private final @Nullable Duration timeLimit;
    private final List<Consumer<Report>> listeners;
    private final String name;
    private final Clock clock;
    private final long startedMillis;

    /** The values behind the public {@code Progress}, where they are documented. */
    public record Report(String step, long rows, long bytesDone, long bytesPlanned, double share) {}

    private Control(
            List<BooleanSupplier> conditions,
            @Nullable Duration timeLimit,
            List<Consumer<Report>> listeners,
            String name,
            Clock clock) {
        this.conditions = conditions;
        this.timeLimit = timeLimit;
        this.listeners = listeners;
        this.name = name;
        this.clock = clock;
        this.startedMillis = clock.millis();
    }

    public Control cancelWhen(BooleanSupplier condition) {
        return new Control(with(conditions, condition), timeLimit, listeners, name, clock);
    }

    /** Replaces the time limit, which counts from now. */
    public Control timeLimit(Duration limit) {
        return new Control(conditions, limit, listeners, name, clock);
    }

    public Control onProgress(Consumer<Report> listener) {
        return new Control(conditions, timeLimit, with(listeners, listener), name, clock);
    }

    /** A copy for one run, whose time limit counts from now. {@code operation} completes "The ... was cancelled". */
    public Control start(String operation, Clock tableClock) {
        return new Control(conditions, timeLimit, listeners, operation, tableClock);
    }

    public @Nullable Duration timeLimit() {
        return timeLimit;
    }

    /** What is left of the time limit, which may be negative, or null if there is none. */
    public @Nullable Duration timeLeft() {
        return timeLimit == null ? null : timeLimit.minusMillis(clock.millis() - startedMillis);
    }

    public boolean isOutOfTime() {
        return timeLimit != null
                && Duration.ofMillis(clock.millis() - startedMillis).compareTo(timeLimit) >= 0;
    }

    /** Whether the operation is cancelled or out of time. Thread-safe. */
    public boolean isStopped() {
        for (BooleanSupplier condition : conditions) {
            if (condition.getAsBoolean()) {
                return true;
            }
        }
        return isOutOfTime();
    }

    /** Throws {@link CancellationException} if the operation is stopped or this thread is interrupted. */
    public void check() {
        if (isStopped() || Thread.currentThread().isInterrupted()) {
            throw new CancellationException(reason());
        }
    }

    /**
     * Waits, and throws {@link CancellationException} soon after the operation is stopped or this thread is
     * interrupted.
     */
    public void pause(Duration time) {
        for (long left = Math.max(1, time.toMillis()); left > 0; left -= MILLIS_BETWEEN_CHECKS) {
            check();
            try {
                Thread.sleep(Math.min(left, MILLIS_BETWEEN_CHECKS));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException(reason());
            }
        }
    }

    /**
     * Builds the exception for the caller: why the operation stopped, then {@code consequence}, such as "Nothing was
     * committed."
     */
    public CancellationException explain(CancellationException cause, String consequence) {
        return (CancellationException) new CancellationException(reason() + " " + consequence).initCause(cause);
    }

    /** Reports on a step that reads rows. {@code share} is NaN if it is not known how many will come. */
    public void reportRows(String step, long rows, double share) {
        if (!listeners.isEmpty()) {
            report(new Report(step, rows, 0, 0, share));
        }
    }

    /** Reports on a step that works through files. */
    public void reportBytes(String step, long done, long planned) {
        if (!listeners.isEmpty()) {
            report(new Report(step, 0, done, planned, planned == 0 ? 1 : (double) done / planned));
        }
    }

    /** Passes on a report, such as that of an operation which this one runs. */
    public synchronized void report(Report report) {
        listeners.forEach(listener -> listener.accept(report));
    }

    private String reason() {
        return "The " + name
                + (isOutOfTime() ? " did not finish within its time limit of " + timeLimit + "." : " was cancelled.");
    }

    private static <T> List<T> with(List<T> items, T item) {
        List<T> all = new ArrayList<>(items);
        all.add(item);
        return all;
    }
}
