package dev.silt.avro;

import dev.silt.columnar.Limits;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import java.time.temporal.ChronoUnit;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Avro's logical types, with their Delta types. As Avro's specification requires, one that is unknown or annotates the
 * wrong type is ignored.
 */
enum AvroLogicalType {
    NONE("", null, null, null),
    DECIMAL("decimal", null, null, null),
    BIG_DECIMAL("big-decimal", Schema.Type.BYTES, new DecimalType(Limits.DECIMAL_DIGITS, 18), null),
    UUID_BYTES("uuid", Schema.Type.FIXED, StringType.STRING, null),
    DATE("date", Schema.Type.INT, DateType.DATE, null),
    TIME_MILLIS("time-millis", Schema.Type.INT, StringType.STRING, ChronoUnit.MILLIS),
    TIME_MICROS("time-micros", Schema.Type.LONG, StringType.STRING, ChronoUnit.MICROS),
    TIMESTAMP_MILLIS("timestamp-millis", Schema.Type.LONG, TimestampType.TIMESTAMP, ChronoUnit.MILLIS),
    TIMESTAMP_MICROS("timestamp-micros", Schema.Type.LONG, TimestampType.TIMESTAMP, ChronoUnit.MICROS),
    TIMESTAMP_NANOS("timestamp-nanos", Schema.Type.LONG, TimestampType.TIMESTAMP, ChronoUnit.NANOS),
    LOCAL_MILLIS("local-timestamp-millis", Schema.Type.LONG, TimestampNTZType.TIMESTAMP_NTZ, ChronoUnit.MILLIS),
    LOCAL_MICROS("local-timestamp-micros", Schema.Type.LONG, TimestampNTZType.TIMESTAMP_NTZ, ChronoUnit.MICROS),
    LOCAL_NANOS("local-timestamp-nanos", Schema.Type.LONG, TimestampNTZType.TIMESTAMP_NTZ, ChronoUnit.NANOS),
    DURATION(
            "duration",
            Schema.Type.FIXED,
            new StructType()
                    .add("months", LongType.LONG)
                    .add("days", LongType.LONG)
                    .add("milliseconds", LongType.LONG),
            null);

    private static final int UUID_SIZE = 16;
    private static final int DURATION_SIZE = 12;

    /** The Delta type, or null if the schema decides. */
    @SuppressWarnings("ImmutableEnumChecker") // Kernel's types are immutable.
    final @Nullable DataType type;

    /** The unit of a time or timestamp, or null for other types. */
    final @Nullable ChronoUnit unit;

    final String logicalType;
    private final Schema.@Nullable Type stored;

    AvroLogicalType(
            String logicalType, Schema.@Nullable Type stored, @Nullable DataType type, @Nullable ChronoUnit unit) {
        this.logicalType = logicalType;
        this.stored = stored;
        this.type = type;
        this.unit = unit;
    }

    // Matching by name also finds the logical types that older versions of Avro do not know.
    static AvroLogicalType of(Schema schema) {
        String name = schema.getProp("logicalType");
        if (DECIMAL.logicalType.equals(name)) {
            return LogicalTypes.fromSchemaIgnoreInvalid(schema) == null ? NONE : DECIMAL;
        }
        for (AvroLogicalType meaning : values()) {
            if (meaning.stored == schema.getType()
                    && meaning.logicalType.equals(name)
                    && (meaning.stored != Schema.Type.FIXED
                            || schema.getFixedSize() == (meaning == DURATION ? DURATION_SIZE : UUID_SIZE))) {
                return meaning;
            }
        }
        return NONE;
    }
}
