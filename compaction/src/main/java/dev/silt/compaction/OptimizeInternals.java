package dev.silt.compaction;

import dev.silt.columnar.Internal;
import dev.silt.compaction.rewrite.LayoutChoice;
import dev.silt.compaction.rewrite.Plan;
import dev.silt.table.DeltaTable;

/** Gives Silt's other modules access to the package-private members of {@link OptimizeBuilder}. */
@Internal
public final class OptimizeInternals {
    private OptimizeInternals() {}

    /** Sets how an operation arranges rows in files. The default is bin-packing. */
    public static void arrangeBy(OptimizeBuilder<?> operation, LayoutChoice choice) {
        operation.arrangeBy(choice);
    }

    public static DeltaTable table(OptimizeBuilder<?> operation) {
        return operation.table();
    }

    public static boolean isDryRun(OptimizeBuilder<?> operation) {
        return operation.isDryRun();
    }

    /**
     * Plans on the latest version for a distributed run. The caller rewrites the bins on other machines and then calls
     * {@link PlanRunner#finish}.
     */
    public static Plan planForCluster(OptimizeBuilder<?> operation) {
        return operation.planForCluster();
    }
}
