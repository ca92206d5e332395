package dev.silt.columnar.eval;

import java.util.List;

/** SQL's NOT. */
final class Negation extends Condition {
    private Negation(Node condition) {
        super(List.of(condition));
    }

    static Node of(Node condition) {
        return condition instanceof Negation ? condition.arguments.get(0) : new Negation(condition).folded();
    }

    @Override
    Truth test(Frame frame, long[] active) {
        return arguments.get(0).test(frame, active).negated();
    }

    @Override
    Range estimate(Ranges ranges) {
        Range range = arguments.get(0).range(ranges);
        return Range.ofCondition(range.mayBe(false), range.mayBe(true), range.mayBeNull());
    }
}
