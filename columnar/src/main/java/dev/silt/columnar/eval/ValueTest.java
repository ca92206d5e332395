package dev.silt.columnar.eval;

import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import java.util.List;

/** Whether a value is in a {@link ValueMatcher}: a comparison with a constant, IN or LIKE. */
final class ValueTest extends Condition {
    private static final Vector NAN = LongVector.ofDoubles(new double[] {Double.NaN}, null);

    final ValueMatcher matcher;

    private ValueTest(Node value, ValueMatcher matcher) {
        super(List.of(value));
        this.matcher = matcher;
    }

    static Node of(Node value, ValueMatcher matcher) {
        return new ValueTest(value, matcher).folded();
    }

    @Override
    Truth test(Frame frame, long[] active) {
        Vector values = arguments.get(0).evaluate(frame, active);
        long[] known = RowBitmaps.and(active, values.validity());
        // A null row's bytes may not be a valid decimal, so matchers of bytes must skip null rows.
        return Truth.of(
                values instanceof BytesVector bytes ? matchBytes(bytes, known) : matcher.matches(values), known);
    }

    private long[] matchBytes(BytesVector values, long[] known) {
        BytesVector dictionary = values.dictionary();
        int[] ids = values.ids();
        int size = values.size();
        if (dictionary == null || ids == null || dictionary.size() >= Bits.count(known, 0, size)) {
            return matcher.matches(values.masked(known));
        }
        long[] entries = matcher.matches(dictionary);
        long[] bits = Bits.allocate(size);
        for (int word = 0; word < bits.length; word++) {
            long packed = 0;
            for (int row = word << 6, end = Math.min(size, row + 64); row < end; row++) {
                packed |= (entries[ids[row] >>> 6] >>> ids[row] & 1) << row;
            }
            bits[word] = packed;
        }
        return bits;
    }

    @Override
    Range estimate(Ranges ranges) {
        Range range = arguments.get(0).range(ranges);
        Vector min = range.min();
        if (!range.mayBeValue()) {
            return Range.NULL;
        }
        if (min != null && range.isSingle()) {
            boolean matches = Bits.get(matcher.matches(min), 0);
            return Range.ofCondition(matches, !matches, range.mayBeNull());
        }
        boolean nanMatches = range.mayHideNaN() && Bits.get(matcher.matches(NAN), 0);
        return Range.ofCondition(
                nanMatches || matcher.mayHaveAny(min, range.max()),
                (range.mayHideNaN() && !nanMatches) || !matcher.hasAll(min, range.max()),
                range.mayBeNull());
    }
}
