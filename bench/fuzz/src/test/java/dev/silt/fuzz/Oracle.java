package dev.silt.fuzz;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** What every input must give: a result, or a subtype of {@link SiltException} with a message that is fit for a user. */
final class Oracle {
    /** A few bytes of sound Parquet can hold billions of rows. */
    private static final int MOST_ROWS = 5_000;

    private static final Pattern JAVA_TALK = Pattern.compile(
            "\\bjava\\.(lang|util|io|nio|time|math)\\.|[a-z]Exception\\b|Cannot invoke|out of bounds for");

    private Oracle() {}

    /** Runs some work, and returns false if it was refused with a clear error. Any other failure is thrown. */
    static boolean accepts(Runnable work) {
        try {
            work.run();
            return true;
        } catch (SiltException e) {
            requireClear(e);
            return false;
        }
    }

    /** Runs every step even if some are refused, and then throws the last refusal. */
    static <T> void runAll(List<T> steps, Consumer<T> runner) {
        SiltException refusal = null;
        for (T step : steps) {
            try {
                runner.accept(step);
            } catch (SiltException e) {
                requireClear(e);
                refusal = e;
            }
        }
        if (refusal != null) {
            throw refusal;
        }
    }

    private static void requireClear(SiltException refusal) {
        if (refusal.getClass() == SiltException.class
                || JAVA_TALK.matcher(refusal.getMessage()).find()) {
            throw new AssertionError("The error is not clear: " + refusal, refusal);
        }
    }

    /** Reads rows as Java values, so that a malformed vector is noticed. */
    static void drain(BatchSource source) {
        int left = MOST_ROWS;
        for (Batch batch = source.next(); batch != null && left > 0; batch = source.next()) {
            for (int row = 0; row < batch.size() && left > 0; row++, left--) {
                String unused = batch.row(row).toString();
            }
        }
    }

    /** Resources with no other thread, so that an input always takes the same path. */
    static Resources resources() {
        return new Resources(
                new Workers(Runnable::run, 1, () -> false),
                new MemoryBudget(64 << 20),
                Path.of(System.getProperty("java.io.tmpdir")));
    }
}
