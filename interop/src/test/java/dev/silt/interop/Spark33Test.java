package dev.silt.interop;

import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;

/** Spark 3.3 with Delta 2.3, the oldest reader that Silt writes for. */
class Spark33Test extends OlderSparkTests {
    Spark33Test() {
        super("3.3");
    }

    @Override
    StructType everyType() {
        return new StructType(ReadsSiltTables.EVERY_TYPE.fields().stream()
                .filter(field -> !(field.getDataType() instanceof TimestampNTZType))
                .toList());
    }

    @Override
    String propertiesOfTimestampTable() {
        return "delta.enableChangeDataFeed = true";
    }
}
