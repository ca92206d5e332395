package dev.silt.columnar.eval;

import java.util.List;

/** SQL's IS NULL. */
final class NullTest extends Condition {
    private NullTest(Node value) {
        super(List.of(value));
    }

    static Node isNull(Node value) {
        return new NullTest(value).folded();
    }

    static Node isNotNull(Node value) {
        return Negation.of(isNull(value));
    }

    @Override
    Truth test(Frame frame, long[] active) {
        long[] validity = arguments.get(0).evaluate(frame, active).validity();
        return new Truth(RowBitmaps.andNot(active, validity), RowBitmaps.and(active, validity));
    }

    @Override
    Range estimate(Ranges ranges) {
        Range range = arguments.get(0).range(ranges);
        return Range.ofCondition(range.mayBeNull(), range.mayBeValue(), false);
    }
}
