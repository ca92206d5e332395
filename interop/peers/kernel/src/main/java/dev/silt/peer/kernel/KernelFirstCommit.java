package dev.silt.peer.kernel;

import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.defaults.internal.data.DefaultColumnarBatch;
import io.delta.kernel.defaults.internal.data.vector.DefaultGenericVector;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.util.List;

/** Creates a table of two rows and says so. */
public final class KernelFirstCommit {
    private KernelFirstCommit() {}

    public static void main(String[] arguments) throws IOException {
        StructType schema = new StructType().add("id", LongType.LONG).add("name", StringType.STRING);
        ColumnVector[] columns = {
            DefaultGenericVector.fromArray(LongType.LONG, new Long[] {1L, 2L}),
            DefaultGenericVector.fromArray(StringType.STRING, new String[] {"one", "two"})
        };
        Tables tables = new Tables();
        tables.append(tables.create(arguments[0], schema), List.of(new DefaultColumnarBatch(2, schema, columns)));
        System.out.println("committed");
    }
}
