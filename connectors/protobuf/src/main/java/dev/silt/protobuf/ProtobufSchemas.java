package dev.silt.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.Limits;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Maps Protobuf message types to Delta schemas. */
public final class ProtobufSchemas {
    private static final DecimalType UNSIGNED_LONG = new DecimalType(20, 0);

    private final Deque<String> enclosing = new ArrayDeque<>();
    private int columns;

    private ProtobufSchemas() {}

    /**
     * The schema of a table for these messages, as for {@code DeltaTable.create}. Every column is nullable, so that later
     * versions of the message fit too.
     *
     * @throws InvalidCallException if the message contains itself, or is past Silt's limits
     */
    public static StructType toDelta(Descriptor message) {
        return new ProtobufSchemas().struct(message);
    }

    /**
     * Returns the type of a column of these messages: a struct, or a scalar for a well-known type such as Timestamp.
     */
    static DataType type(Descriptor message) {
        return new ProtobufSchemas().message(message);
    }

    private DataType message(Descriptor message) {
        WellKnown wellKnown = WellKnown.of(message);
        if (wellKnown == null) {
            return struct(message);
        }
        return switch (wellKnown) {
            case TIMESTAMP -> TimestampType.TIMESTAMP;
            case DURATION -> LongType.LONG;
            case WRAPPER -> single(message.findFieldByNumber(1));
            case JSON -> StringType.STRING;
            case EMPTY -> BooleanType.BOOLEAN;
        };
    }

    private StructType struct(Descriptor message) {
        if (enclosing.contains(message.getFullName())) {
            throw new InvalidCallException("The message " + message.getFullName() + " contains itself, which no Delta"
                    + " schema can describe. Map it to a record, with that field as bytes or text.");
        }
        enclosing.push(message.getFullName());
        // The limits also stop a schema that grows exponentially, where each message holds the next one twice.
        if (enclosing.size() > Limits.NESTING_DEPTH || columns > Limits.COLUMNS) {
            throw new InvalidCallException("The message " + enclosing.getLast() + " has over " + Limits.COLUMNS
                    + " columns or " + Limits.NESTING_DEPTH + " levels, which are the limits.");
        }
        List<StructField> fields = new ArrayList<>();
        for (FieldDescriptor field : message.getFields()) {
            DataType type = field(field);
            columns += type instanceof StructType ? 0 : 1;
            fields.add(new StructField(field.getName(), type, true));
        }
        enclosing.pop();
        return new StructType(fields);
    }

    private DataType field(FieldDescriptor field) {
        if (field.isMapField()) {
            Descriptor entry = field.getMessageType();
            return new MapType(single(entry.findFieldByNumber(1)), single(entry.findFieldByNumber(2)), true);
        }
        return field.isRepeated() ? new ArrayType(single(field), true) : single(field);
    }

    private DataType single(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case BOOLEAN -> BooleanType.BOOLEAN;
            case INT -> ProtobufValues.isUnsigned(field) ? LongType.LONG : IntegerType.INTEGER;
            case LONG -> ProtobufValues.isUnsigned(field) ? UNSIGNED_LONG : LongType.LONG;
            case FLOAT -> FloatType.FLOAT;
            case DOUBLE -> DoubleType.DOUBLE;
            case STRING, ENUM -> StringType.STRING;
            case BYTE_STRING -> BinaryType.BINARY;
            case MESSAGE -> message(field.getMessageType());
        };
    }
}
