package dev.silt.columnar.eval;

/** A comparison operator, described by whether it holds when the left side is below, equal to or above the right. */
enum Operator {
    EQUAL(false, true, false),
    LESS(true, false, false),
    AT_MOST(true, true, false),
    GREATER(false, false, true),
    AT_LEAST(false, true, true);

    final boolean below;
    final boolean equal;
    final boolean above;

    Operator(boolean below, boolean equal, boolean above) {
        this.below = below;
        this.equal = equal;
        this.above = above;
    }

    boolean holds(int comparison) {
        return comparison < 0 ? below : comparison > 0 ? above : equal;
    }

    /** The same comparison with its sides swapped. */
    Operator mirrored() {
        return switch (this) {
            case EQUAL -> EQUAL;
            case LESS -> GREATER;
            case AT_MOST -> AT_LEAST;
            case GREATER -> LESS;
            case AT_LEAST -> AT_MOST;
        };
    }
}
