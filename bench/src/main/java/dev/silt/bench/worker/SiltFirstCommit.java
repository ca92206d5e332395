package dev.silt.bench.worker;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.DeltaTable;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.util.List;

/** Creates a table of two rows and says so. */
public final class SiltFirstCommit {
    private SiltFirstCommit() {}

    public static void main(String[] arguments) {
        StructType schema = new StructType().add("id", LongType.LONG).add("name", StringType.STRING);
        DeltaTable.at(arguments[0])
                .append(Batch.of(
                        schema,
                        Vector.of(LongType.LONG, List.of(1L, 2L)),
                        Vector.of(StringType.STRING, List.of("one", "two"))));
        System.out.println("committed");
    }
}
