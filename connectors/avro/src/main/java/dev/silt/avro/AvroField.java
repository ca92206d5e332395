package dev.silt.avro;

import dev.silt.columnar.rows.RowField;
import dev.silt.columnar.rows.SizeEstimate;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Reads one field of Avro records. Strings, dates and timestamps have a fast path that makes no Java object for each
 * value.
 */
final class AvroField extends RowField {
    private static final Set<Schema.Type> FIXED_SIZE = EnumSet.of(
            Schema.Type.NULL,
            Schema.Type.BOOLEAN,
            Schema.Type.INT,
            Schema.Type.LONG,
            Schema.Type.FLOAT,
            Schema.Type.DOUBLE,
            Schema.Type.ENUM);

    private final int position;
    private final Schema schema;
    private final AvroLogicalType logicalType;
    private final UnaryOperator<Object> conversion;

    AvroField(Schema.Field field) {
        super(
                field.name(),
                FIXED_SIZE.contains(AvroSchemas.withoutNull(field.schema()).getType()) ? Long.BYTES : UNBOUNDED);
        position = field.pos();
        schema = AvroSchemas.withoutNull(field.schema());
        logicalType = AvroLogicalType.of(schema);
        conversion = AvroValues.conversion(schema);
    }

    @Override
    protected @Nullable Object get(Object row) {
        Object value = raw(row);
        return value == null ? null : conversion.apply(value);
    }

    @Override
    protected long weigh(Object row, int depth) {
        Object value = raw(row);
        return value instanceof Utf8 text ? text.getByteLength() : SizeEstimate.of(value, depth);
    }

    @Override
    protected @Nullable Vector vector(DataType type, @Nullable Object[] rows, int size) {
        Kind kind = Kind.of(type);
        if (kind == Kind.STRING && schema.getType() == Schema.Type.STRING) {
            return text(type, rows, size);
        }
        boolean isTime = kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMP_NTZ;
        boolean same = isTime
                ? logicalType.unit != null && type.equals(logicalType.type)
                : kind == Kind.DATE && logicalType == AvroLogicalType.DATE;
        return same ? times(type, rows, size) : null;
    }

    // An instanceof check against a class is much cheaper than a cast to an interface.
    private @Nullable Object raw(@Nullable Object row) {
        if (row instanceof GenericData.Record record) {
            return record.get(position);
        }
        return row == null ? null : ((IndexedRecord) row).get(position);
    }

    /** The fast path for dates and timestamps. Returns null if a value is not a plain number or is out of range. */
    private @Nullable Vector times(DataType type, @Nullable Object[] rows, int size) {
        long[] values = new long[size];
        long[] validity = Bits.allSet(size);
        ChronoUnit unit = logicalType.unit;
        for (int i = 0; i < size; i++) {
            Object value = raw(rows[i]);
            if (value == null) {
                Bits.clear(validity, i);
            } else if (unit == null && value instanceof Integer days) {
                values[i] = days;
            } else if (unit == ChronoUnit.MICROS && value instanceof Long micros) {
                values[i] = micros;
            } else if (unit == ChronoUnit.MILLIS && value instanceof Long millis && millis * 1000 / 1000 == millis) {
                values[i] = millis * 1000;
            } else {
                return null;
            }
        }
        return new LongVector(type, size, values, validity);
    }

    /** The fast path for strings. Returns null unless every value is Avro's {@code Utf8} and is valid. */
    private @Nullable Vector text(DataType type, @Nullable Object[] rows, int size) {
        BytesBuilder builder = null;
        for (int i = 0; i < size; i++) {
            Object value = raw(rows[i]);
            if (value != null && !(value instanceof Utf8)) {
                return null;
            }
            builder = builder == null ? new BytesBuilder(type, size, 16 * size) : builder;
            if (value instanceof Utf8 text) {
                builder.append(text.getBytes(), 0, text.getByteLength());
            } else {
                builder.appendNull();
            }
        }
        BytesVector text = builder == null ? null : builder.build();
        return text != null && dev.silt.columnar.compute.Utf8.areValid(text.data(), text.offsets(), size) ? text : null;
    }
}
