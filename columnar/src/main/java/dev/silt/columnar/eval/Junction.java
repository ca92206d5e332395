package dev.silt.columnar.eval;

import java.util.List;

/** AND or OR of any number of conditions. Each is evaluated only for the rows that the earlier ones left undecided. */
final class Junction extends Condition {
    final boolean isOr;

    private Junction(boolean isOr, List<Node> conditions) {
        super(conditions);
        this.isOr = isOr;
    }

    static Node and(List<Node> conditions) {
        return new Junction(false, conditions).folded();
    }

    static Node or(List<Node> conditions) {
        return new Junction(true, conditions).folded();
    }

    @Override
    Truth test(Frame frame, long[] active) {
        long[] undecided = active;
        long[] unanimous = active;
        for (int i = 0; i < arguments.size() && !RowBitmaps.isEmpty(undecided); i++) {
            Truth truth = arguments.get(i).test(frame, undecided);
            undecided = RowBitmaps.andNot(undecided, isOr ? truth.yes() : truth.no());
            unanimous = RowBitmaps.and(unanimous, isOr ? truth.no() : truth.yes());
        }
        long[] decided = RowBitmaps.andNot(active, undecided);
        return isOr ? new Truth(decided, unanimous) : new Truth(unanimous, decided);
    }

    @Override
    Range estimate(Ranges ranges) {
        boolean mayBeDecided = false;
        boolean mayBeUnanimous = true;
        boolean mayBeNull = false;
        for (Node condition : arguments) {
            Range range = condition.range(ranges);
            if (!range.mayBe(!isOr) && !range.mayBeNull()) {
                return range;
            }
            mayBeDecided |= range.mayBe(isOr);
            mayBeUnanimous &= range.mayBe(!isOr);
            mayBeNull |= range.mayBeNull();
        }
        return isOr
                ? Range.ofCondition(mayBeDecided, mayBeUnanimous, mayBeNull)
                : Range.ofCondition(mayBeUnanimous, mayBeDecided, mayBeNull);
    }
}
