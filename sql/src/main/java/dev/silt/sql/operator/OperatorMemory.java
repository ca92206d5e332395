package dev.silt.sql.operator;

import dev.silt.columnar.memory.MemoryBudget;

/** How much of the memory budget one grouping or sort takes. */
final class OperatorMemory {
    private OperatorMemory() {}

    /**
     * Returns a third of the free budget, which leaves room for the scan that feeds it and for a later sort or write.
     * It is never less than a sixteenth of the total.
     */
    static long of(MemoryBudget budget) {
        return Math.max(budget.available() / 3, budget.total() / 16);
    }
}
