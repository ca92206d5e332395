package dev.silt.sql.operator;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.compute.Words;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import dev.silt.columnar.vector.VectorBuilder;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.LongType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * The sum of integers or decimals, or the mean of decimals. It adds in 128 bits, so an intermediate sum may exceed the
 * result type.
 */
public final class ExactSum extends Accumulator {
    private static final int DIGITS_FOR_SUM = 10;
    private static final int DIGITS_FOR_MEAN = 4;

    private final DataType type;
    private final int scale;
    private final boolean mean;
    private long[] highs = new long[0];
    private long[] lows = new long[0];

    public ExactSum(DataType argument, boolean mean) {
        this.mean = mean;
        scale = Cast.scale(argument);
        type = argument instanceof DecimalType decimal
                ? new DecimalType(
                        Math.min(
                                Limits.DECIMAL_DIGITS,
                                decimal.getPrecision() + (mean ? DIGITS_FOR_MEAN : DIGITS_FOR_SUM)),
                        Math.min(Limits.DECIMAL_DIGITS, scale + (mean ? DIGITS_FOR_MEAN : 0)))
                : LongType.LONG;
    }

    @Override
    void add(int[] groups, List<Vector> arguments) {
        if (arguments.get(0) instanceof BytesVector wide) {
            for (int i = 0; i < groups.length; i++) {
                int start = wide.start(i);
                add(
                        groups[i],
                        Long.reverseBytes(Words.get(wide.data(), start)),
                        Long.reverseBytes(Words.get(wide.data(), start + Long.BYTES)));
            }
        } else {
            long[] values = values(arguments.get(0));
            for (int i = 0; i < groups.length; i++) {
                add(groups[i], values[i] >> 63, values[i]);
            }
        }
        countRows(groups);
    }

    @Override
    void merge(int[] groups, Vector state) {
        long[] high = values(part(state, 0));
        long[] low = values(part(state, 1));
        for (int i = 0; i < groups.length; i++) {
            add(groups[i], high[i], low[i]);
        }
        addCounts(groups, part(state, 2));
    }

    @Override
    Vector state(int from, int to) {
        return struct(from, to, range(highs, from, to), range(lows, from, to), range(counts, from, to));
    }

    @Override
    Vector result(int from, int to) {
        if (type instanceof DecimalType decimal) {
            return decimals(decimal, from, to);
        }
        for (int group = from; group < to; group++) {
            if (highs[group] != lows[group] >> 63) {
                throw overflow();
            }
        }
        return range(lows, from, to).masked(validIfAtLeast(1, from, to));
    }

    @Override
    void grow(int capacity) {
        super.grow(capacity);
        highs = Arrays.copyOf(highs, capacity);
        lows = Arrays.copyOf(lows, capacity);
    }

    @Override
    long bytes() {
        return 3L * Long.BYTES * counts.length;
    }

    private void add(int group, long high, long low) {
        long oldLow = lows[group];
        long oldHigh = highs[group];
        long newLow = oldLow + low;
        long carry = ((oldLow & low) | ((oldLow | low) & ~newLow)) >>> 63;
        long newHigh = oldHigh + high + carry;
        if (((oldHigh ^ newHigh) & (high ^ newHigh)) < 0) {
            throw overflow();
        }
        lows[group] = newLow;
        highs[group] = newHigh;
    }

    private Vector decimals(DecimalType decimal, int from, int to) {
        VectorBuilder results = VectorBuilder.of(decimal, to - from);
        ByteBuffer bytes = ByteBuffer.allocate(Values.WIDE_DECIMAL_BYTES);
        for (int group = from; group < to; group++) {
            if (counts[group] == 0) {
                results.appendNull();
                continue;
            }
            BigDecimal sum = new BigDecimal(
                    new BigInteger(bytes.clear()
                            .putLong(highs[group])
                            .putLong(lows[group])
                            .array()),
                    scale);
            BigDecimal result = mean
                    ? sum.divide(BigDecimal.valueOf(counts[group]), decimal.getScale(), RoundingMode.HALF_UP)
                    : sum;
            if (result.precision() > decimal.getPrecision()) {
                throw overflow();
            }
            results.appendObject(result);
        }
        return results.build();
    }

    private SiltException overflow() {
        return new BadInputException((mean ? "An average" : "A sum") + " overflows " + TypeNames.withArticle(type)
                + ". Cast its argument to a wider type, such as DOUBLE.");
    }
}
