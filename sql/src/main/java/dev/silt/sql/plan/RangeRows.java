package dev.silt.sql.plan;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.LongVector;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The numbers from {@code start} until {@code end}, as the column {@code id}. */
public record RangeRows(long start, long end, long step) implements Step {
    private static final StructType SCHEMA = new StructType().add("id", LongType.LONG);

    public RangeRows {
        if (step == 0) {
            throw new InvalidCallException("The step of a range cannot be 0.");
        }
    }

    @Override
    public StructType schema() {
        return SCHEMA;
    }

    @Override
    public BatchSource open(Set<String> columns, Resources resources) {
        BigDecimal count = BigDecimal.valueOf(end)
                .subtract(BigDecimal.valueOf(start))
                .divide(BigDecimal.valueOf(step), 0, RoundingMode.CEILING);
        long rows = count.max(BigDecimal.ZERO)
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue();
        return new BatchSource() {
            private long done;

            @Override
            public StructType schema() {
                return SCHEMA;
            }

            @Override
            public @Nullable Batch next() {
                resources.workers().checkCancelled();
                long[] ids = new long[(int) Math.min(Batch.TARGET_ROWS / 4, rows - done)];
                for (int i = 0; i < ids.length; i++) {
                    ids[i] = start + step * done++;
                }
                return ids.length == 0 ? null : Batch.of(SCHEMA, LongVector.of(LongType.LONG, ids));
            }
        };
    }

    @Override
    public String describe() {
        return "Range from " + start + " until " + end + " by " + step;
    }
}
