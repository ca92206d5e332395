package dev.silt.peer.kernel;

import io.delta.kernel.Scan;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.expressions.Predicate;

/** Opens a table, and prints how many files a read of partition 7 must open. */
public final class KernelPartitionPlan {
    private KernelPartitionPlan() {}

    public static void main(String[] arguments) {
        Tables tables = new Tables();
        Scan scan = tables.latest(arguments[0])
                .getScanBuilder()
                .withFilter(new Predicate("=", new Column("part"), Literal.ofLong(7)))
                .build();
        System.out.println(tables.scanFiles(scan).size());
    }
}
