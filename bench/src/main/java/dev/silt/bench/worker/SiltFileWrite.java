package dev.silt.bench.worker;

import dev.silt.columnar.parquet.read.ParquetInput;
import dev.silt.table.DeltaTable;
import java.nio.file.Path;
import java.util.List;

/** Writes a Parquet file to a new table through the library. */
public final class SiltFileWrite {
    private SiltFileWrite() {}

    /** Takes the table and the file. */
    public static void main(String[] arguments) {
        DeltaTable.at(arguments[0]).append(ParquetInput.of(List.of(Path.of(arguments[1]))));
    }
}
