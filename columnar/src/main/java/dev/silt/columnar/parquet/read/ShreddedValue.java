package dev.silt.columnar.parquet.read;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.schema.FileField;
import dev.silt.columnar.parquet.schema.FileField.Shape;
import dev.silt.columnar.parquet.schema.StoredType;
import dev.silt.columnar.variant.VariantBytes;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.variant.Variant;
import org.apache.parquet.variant.VariantArrayBuilder;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantObjectBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Reassembles a shredded variant by Parquet's shredding rules. An instance stands for one group of {@code value} and
 * {@code typed_value}, which holds a whole variant, an object field or an array element. A file may omit either of the
 * two.
 */
final class ShreddedValue {
    static final String TYPED_VALUE = "typed_value";

    // The positions of the two fields in the struct that is read.
    private static final int VALUE = 0;
    private static final int TYPED = 1;

    /** The encoded variant null, which is used where a value is required but both fields are null. */
    private static final byte[] NULL = {0};

    private final StructType stored;

    // What typed_value is, if the group has it: an object with these fields, an array, or a single value.
    private final Map<String, ShreddedValue> fields = new LinkedHashMap<>();
    private @Nullable ShreddedValue element;
    private @Nullable Scalar scalar;

    /** Appends one row of a primitive column. */
    private interface Scalar {
        void append(Vector values, int row, VariantBuilder builder);
    }

    ShreddedValue(FileField group) {
        DamagedDataException.check(group.shape() == Shape.STRUCT, "a part of a shredded variant is not a group");
        StructType parts = new StructType().add("value", BinaryType.BINARY);
        for (FileField field : group.children()) {
            if (field.name().equals(TYPED_VALUE)) {
                parts = parts.add(TYPED_VALUE, typed(field));
            }
        }
        stored = parts;
    }

    /** Returns the struct type to read the group as. */
    StructType stored() {
        return stored;
    }

    /** The encoded value of a row that has nothing in {@code typed_value}, and null for any other row. */
    @Nullable
    ByteBuffer unshredded(StructVector groups, int row) {
        return isTyped(groups, row)
                ? null
                : groups.field(VALUE).isNull(row) ? ByteBuffer.wrap(NULL) : value(groups, row);
    }

    /** Appends a row's value to a builder that has the variant's own {@code metadata}. */
    void append(StructVector groups, int row, byte[] metadata, VariantBuilder builder) {
        ByteBuffer unshredded = unshredded(groups, row);
        if (unshredded != null) {
            VariantBytes.appendEncoded(unshredded, builder);
            return;
        }
        Vector typed = groups.field(TYPED);
        if (typed instanceof StructVector object) {
            Variant rest =
                    groups.field(VALUE).isNull(row) ? null : new Variant(value(groups, row), ByteBuffer.wrap(metadata));
            appendObject(object, rest, row, metadata, builder);
            return;
        }
        DamagedDataException.check(groups.field(VALUE).isNull(row), "a variant has both a value and a typed_value");
        if (typed instanceof ListVector list) {
            VariantArrayBuilder array = builder.startArray();
            for (int i = list.offsets()[row]; i < list.offsets()[row + 1]; i++) {
                Objects.requireNonNull(element).append((StructVector) list.elements(), i, metadata, array);
            }
            builder.endArray();
        } else {
            Objects.requireNonNull(scalar).append(typed, row, builder);
        }
    }

    /** {@code rest} has the fields that were not shredded. A shredded field is missing if both of its parts are null. */
    private void appendObject(
            StructVector shredded, @Nullable Variant rest, int row, byte[] metadata, VariantBuilder builder) {
        VariantObjectBuilder object = builder.startObject();
        int index = 0;
        for (Map.Entry<String, ShreddedValue> field : fields.entrySet()) {
            StructVector groups = (StructVector) shredded.field(index++);
            if (!groups.field(VALUE).isNull(row) || field.getValue().isTyped(groups, row)) {
                object.appendKey(field.getKey());
                field.getValue().append(groups, row, metadata, object);
            }
        }
        DamagedDataException.check(
                rest == null || rest.getType() == Variant.Type.OBJECT,
                "a variant has shredded fields but is no object");
        for (int i = 0; rest != null && i < rest.numObjectElements(); i++) {
            Variant.ObjectField field = rest.getFieldAtIndex(i);
            DamagedDataException.check(!fields.containsKey(field.key), "a variant has a field both shredded and not");
            object.appendKey(field.key);
            VariantBytes.appendEncoded(field.value.getValueBuffer(), object);
        }
        builder.endObject();
    }

    private boolean isTyped(StructVector groups, int row) {
        return stored.length() > TYPED && !groups.field(TYPED).isNull(row);
    }

    private static ByteBuffer value(StructVector groups, int row) {
        ByteBuffer value = bytes(groups.field(VALUE), row);
        DamagedDataException.check(value.hasRemaining(), "a variant's value is empty");
        return value;
    }

    private static ByteBuffer bytes(Vector values, int row) {
        BytesVector bytes = (BytesVector) values;
        return ByteBuffer.wrap(bytes.data(), bytes.start(row), bytes.end(row) - bytes.start(row));
    }

    /**
     * Sets {@link #fields}, {@link #element} or {@link #scalar} from {@code typed_value}, and returns its read type.
     */
    private DataType typed(FileField field) {
        switch (field.shape()) {
            case STRUCT -> {
                List<StructField> types = new ArrayList<>();
                for (FileField child : field.children()) {
                    ShreddedValue value = new ShreddedValue(child);
                    DamagedDataException.check(
                            fields.put(child.name(), value) == null, "a variant has a field shredded twice");
                    types.add(new StructField(child.name(), value.stored, true));
                }
                return new StructType(types);
            }
            case LIST -> {
                element = new ShreddedValue(field.children().get(0));
                return new ArrayType(element.stored, true);
            }
            case MAP -> throw cannotHold("maps");
            default -> {
                return primitive(field.element());
            }
        }
    }

    private DataType primitive(SchemaElement column) {
        ChronoUnit timeOfDay = StoredType.timeOfDayUnit(column);
        if (timeOfDay == ChronoUnit.MICROS) {
            scalar = (values, row, builder) -> builder.appendTime(((LongVector) values).getLong(row));
            return LongType.LONG;
        }
        StoredType type = StoredType.of(column);
        if (type.unit() == StoredType.Unit.NANOS) {
            scalar = type.type() instanceof TimestampType
                    ? (values, row, builder) -> builder.appendTimestampNanosTz(((LongVector) values).getLong(row))
                    : (values, row, builder) -> builder.appendTimestampNanosNtz(((LongVector) values).getLong(row));
            return LongType.LONG;
        }
        if (type.unit() == StoredType.Unit.UNSIGNED) {
            throw cannotHold("unsigned integers");
        }
        if (type.physical() == Type.FIXED_LEN_BYTE_ARRAY && type.type() instanceof BinaryType) {
            if (!InputFields.isUuid(column)) {
                throw cannotHold("binary values of a fixed length");
            }
            scalar = (values, row, builder) -> {
                ByteBuffer uuid = bytes(values, row);
                builder.appendUUID(new UUID(uuid.getLong(), uuid.getLong()));
            };
        } else {
            scalar = ShreddedValue::appendPlain;
        }
        return type.type();
    }

    private static void appendPlain(Vector values, int row, VariantBuilder builder) {
        long bits = values instanceof LongVector longs ? longs.getLong(row) : 0;
        switch (values.kind()) {
            case BOOLEAN -> builder.appendBoolean(bits != 0);
            case BYTE -> builder.appendByte((byte) bits);
            case SHORT -> builder.appendShort((short) bits);
            case INT -> builder.appendInt((int) bits);
            case LONG -> builder.appendLong(bits);
            case FLOAT -> builder.appendFloat((float) Double.longBitsToDouble(bits));
            case DOUBLE -> builder.appendDouble(Double.longBitsToDouble(bits));
            case DECIMAL, WIDE_DECIMAL ->
                VariantBytes.appendDecimal((BigDecimal) Objects.requireNonNull(values.get(row)), builder);
            case DATE -> builder.appendDate((int) bits);
            case TIMESTAMP -> builder.appendTimestampTz(bits);
            case TIMESTAMP_NTZ -> builder.appendTimestampNtz(bits);
            case STRING -> builder.appendString(((BytesVector) values).getString(row));
            default -> builder.appendBinary(bytes(values, row));
        }
    }

    private static UnsupportedFeatureException cannotHold(String what) {
        return new UnsupportedFeatureException("a variant is shredded into " + what + ", which no variant holds");
    }
}
