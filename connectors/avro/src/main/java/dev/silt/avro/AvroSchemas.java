package dev.silt.avro;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.rows.ForeignTypes;
import dev.silt.columnar.rows.InputSchemas;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Maps Avro schemas to Delta types. The mapping is Spark's, wherever Delta has the type that Spark would choose. */
public final class AvroSchemas {
    private final Deque<String> enclosing = new ArrayDeque<>();
    private final boolean marksUntyped;
    private int leaves;

    private AvroSchemas(boolean marksUntyped) {
        this.marksUntyped = marksUntyped;
    }

    /**
     * The schema of a table for these records, as for {@code DeltaTable.create}. Every column is nullable, so that later
     * versions of the Avro schema fit too.
     *
     * @throws InvalidCallException if the schema is not a record's, contains itself, or is past Silt's limits
     */
    public static StructType toDelta(Schema record) {
        return new AvroSchemas(false).struct(record);
    }

    /** As {@link #toDelta}, but a field of the type {@code null} adds no column to a table. */
    static StructType columns(Schema record) {
        return new AvroSchemas(true).struct(record);
    }

    /** Returns the only non-null type of a union, or else the schema itself. */
    static Schema withoutNull(Schema schema) {
        if (schema.getType() != Schema.Type.UNION) {
            return schema;
        }
        List<Schema> members = members(schema);
        return members.isEmpty() ? Schema.create(Schema.Type.NULL) : members.size() == 1 ? members.get(0) : schema;
    }

    /** The types of a union besides null. */
    static List<Schema> members(Schema union) {
        return union.getTypes().stream()
                .filter(member -> member.getType() != Schema.Type.NULL)
                .toList();
    }

    /**
     * Returns the wider type for a union of int and long, or of float and double. Returns null for any other union,
     * which becomes a struct.
     */
    static @Nullable DataType widerNumber(List<Schema> members) {
        Set<Schema.Type> types = EnumSet.noneOf(Schema.Type.class);
        for (Schema member : members) {
            types.add(AvroLogicalType.of(member) == AvroLogicalType.NONE ? member.getType() : Schema.Type.UNION);
        }
        if (types.equals(EnumSet.of(Schema.Type.INT, Schema.Type.LONG))) {
            return LongType.LONG;
        }
        return types.equals(EnumSet.of(Schema.Type.FLOAT, Schema.Type.DOUBLE)) ? DoubleType.DOUBLE : null;
    }

    static String memberName(int index) {
        return "member" + index;
    }

    private StructType struct(Schema record) {
        if (record.getType() != Schema.Type.RECORD) {
            throw new InvalidCallException("Rows need an Avro schema of the type record, not "
                    + record.getType().getName() + ".");
        }
        if (enclosing.contains(record.getFullName())) {
            throw new InvalidCallException(
                    "The Avro record " + record.getFullName()
                            + " contains itself, which no Delta schema can describe. Read it with a schema without that field.");
        }
        enclosing.push(record.getFullName());
        List<StructField> fields = new ArrayList<>();
        for (Schema.Field field : record.getFields()) {
            fields.add(
                    marksUntyped && withoutNull(field.schema()).getType() == Schema.Type.NULL
                            ? InputSchemas.untyped(field.name())
                            : new StructField(field.name(), type(field.schema()), true));
        }
        enclosing.pop();
        return new StructType(fields);
    }

    private DataType type(Schema nullable) {
        Schema schema = withoutNull(nullable);
        // The limits also stop a schema that grows exponentially, where each record holds the next one twice.
        if (enclosing.size() > Limits.NESTING_DEPTH || leaves > Limits.COLUMNS) {
            throw new InvalidCallException("The Avro record " + enclosing.getLast() + " has over " + Limits.COLUMNS
                    + " columns or " + Limits.NESTING_DEPTH + " levels, which are the limits.");
        }
        AvroLogicalType meaning = AvroLogicalType.of(schema);
        return switch (schema.getType()) {
            case RECORD -> schema.getFields().isEmpty() ? leaf(BooleanType.BOOLEAN) : struct(schema);
            case ARRAY -> new ArrayType(type(schema.getElementType()), true);
            case MAP -> new MapType(StringType.STRING, type(schema.getValueType()), true);
            case UNION -> union(members(schema));
            default ->
                leaf(
                        meaning.type != null
                                ? meaning.type
                                : meaning == AvroLogicalType.DECIMAL ? decimal(schema) : primitive(schema));
        };
    }

    private DataType leaf(DataType type) {
        leaves++;
        return type;
    }

    private static DataType primitive(Schema schema) {
        return switch (schema.getType()) {
            case BOOLEAN -> BooleanType.BOOLEAN;
            case INT -> IntegerType.INTEGER;
            case LONG -> LongType.LONG;
            case FLOAT -> FloatType.FLOAT;
            case DOUBLE -> DoubleType.DOUBLE;
            case BYTES, FIXED -> BinaryType.BINARY;
            default -> StringType.STRING;
        };
    }

    private static DataType decimal(Schema schema) {
        LogicalTypes.Decimal decimal = (LogicalTypes.Decimal) LogicalTypes.fromSchema(schema);
        return ForeignTypes.decimal(decimal.getPrecision(), decimal.getScale());
    }

    private DataType union(List<Schema> members) {
        DataType number = widerNumber(members);
        if (number != null) {
            return leaf(number);
        }
        List<StructField> fields = new ArrayList<>();
        for (Schema member : members) {
            fields.add(new StructField(memberName(fields.size()), type(member), true));
        }
        return new StructType(fields);
    }
}
