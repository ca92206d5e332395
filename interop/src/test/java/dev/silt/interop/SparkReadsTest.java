package dev.silt.interop;

import java.nio.file.Path;
import java.util.List;

class SparkReadsTest extends ReadsSiltTables {
    @Override
    List<?> read(Path tableFolder, long version) {
        return Spark.read(tableFolder, version);
    }
}
