package dev.silt.bench.worker;

import dev.silt.columnar.expression.Expressions;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.scan.ScanPlan;
import dev.silt.table.scan.TableScan;

/** Opens a table, and prints how many files a read of partition 7 must open. */
public final class SiltPartitionPlan {
    private SiltPartitionPlan() {}

    public static void main(String[] arguments) {
        TableLog log = Internals.log(DeltaTable.open(arguments[0]));
        TableState state = log.latest();
        TableScan scan = new TableScan(
                state.metadata(),
                log.storage(),
                null,
                Expressions.column("part").equalTo(7L));
        try (ScanPlan plan = scan.plan(state)) {
            System.out.println(plan.files().size());
        }
    }
}
