package dev.silt.sql.operator;

import dev.silt.columnar.memory.MemoryBudget;

/** How much of the memory budget one grouping or sort takes. */
final class Shares {
    private Shares() {}

    /** A third of what is free, which leaves room for the scan below it and for a sort or a write above it. */
    static long of(MemoryBudget budget) {
        return Math.max(budget.available() / 3, budget.total() / 16);
    }
}
