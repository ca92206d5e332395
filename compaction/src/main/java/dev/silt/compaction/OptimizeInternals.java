package dev.silt.compaction;

import dev.silt.columnar.Internal;
import dev.silt.compaction.rewrite.LayoutChoice;
import dev.silt.compaction.rewrite.Plan;
import dev.silt.table.DeltaTable;

/** The one way in for Silt's other modules, to what an {@link OptimizeBuilder} keeps to itself. */
@Internal
public final class OptimizeInternals {
    private OptimizeInternals() {}

    /** Gives an operation its layout, in place of bin-packing. */
    public static void arrangeBy(OptimizeBuilder<?> operation, LayoutChoice choice) {
        operation.arrangeBy(choice);
    }

    public static DeltaTable table(OptimizeBuilder<?> operation) {
        return operation.table();
    }

    public static boolean isDryRun(OptimizeBuilder<?> operation) {
        return operation.isDryRun();
    }

    /** The work on the latest version, for a caller that rewrites the bins elsewhere and then calls {@link PlanRunner#finish}. */
    public static Plan planForCluster(OptimizeBuilder<?> operation) {
        return operation.planForCluster();
    }
}
