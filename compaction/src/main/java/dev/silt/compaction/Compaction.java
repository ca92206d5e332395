package dev.silt.compaction;

import dev.silt.compaction.rewrite.BinPacking;
import dev.silt.compaction.rewrite.Goal;
import dev.silt.compaction.rewrite.Layout;
import dev.silt.table.DeltaTable;

/**
 * Packs small files into files of the target size, in the table's sort order, and splits oversized ones. Files of about the
 * right size and Z-ordered files stay as they are.
 */
public final class Compaction extends OptimizeBuilder<Compaction> {
    private Compaction(DeltaTable table) {
        super(table);
    }

    public static Compaction of(DeltaTable table) {
        return new Compaction(table);
    }

    @Override
    protected Layout layout(Goal goal) {
        return new BinPacking(goal);
    }

    @Override
    protected Compaction self() {
        return this;
    }
}
