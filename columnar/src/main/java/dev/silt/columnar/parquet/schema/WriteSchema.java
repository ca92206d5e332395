package dev.silt.columnar.parquet.schema;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.parquet.schema.LeafColumn.Step;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.Values;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import io.delta.kernel.types.VariantType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;

/** Converts a Delta schema to the Parquet schema in which Silt writes it. */
public final class WriteSchema {
    /** The field metadata key whose value, if present, becomes the Parquet field id. */
    public static final String FIELD_ID = "parquet.field.id";

    /**
     * The field metadata key for the ids of a field's elements, keys and values, by paths like {@code tags.element}.
     */
    public static final String NESTED_IDS = "parquet.field.nested.ids";

    /** The field metadata key that marks a field which holds only nulls and is left out of the file. */
    public static final String OMITTED = "parquet.field.omitted";

    private static final int INT32_DIGITS = 9;

    private final List<SchemaElement> elements = new ArrayList<>();
    private final List<LeafColumn> leaves = new ArrayList<>();
    private final List<String> names = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();

    private final Set<List<String>> variants = new HashSet<>();
    private final int columns;

    public WriteSchema(StructType schema) {
        addFields(add("schema"), schema);
        columns = schema.length();
    }

    /** Returns the rows in the form that {@link #leaves} describes, with each variant split into its two fields. */
    public Slice stored(Slice rows) {
        return variants.isEmpty() ? rows : VariantGroups.split(rows, columns);
    }

    /** Whether the group at this path is a variant. */
    public boolean isVariant(List<String> path) {
        return variants.contains(path);
    }

    /** The schema as the footer lists it, depth first. */
    public List<SchemaElement> elements() {
        return elements;
    }

    public List<LeafColumn> leaves() {
        return leaves;
    }

    private SchemaElement add(String name) {
        SchemaElement element = new SchemaElement(name);
        elements.add(element);
        return element;
    }

    private void addFields(SchemaElement group, StructType struct) {
        if (struct.length() == 0) {
            throw new InvalidCallException(
                    (names.isEmpty() ? "The schema" : "Column \"" + String.join(".", names) + "\"")
                            + " has no fields, which Parquet cannot store.");
        }
        group.setNum_children(struct.length());
        for (int i = 0; i < struct.length(); i++) {
            StructField field = struct.at(i);
            if (field.getMetadata().contains(OMITTED)) {
                group.setNum_children(group.getNum_children() - 1);
                continue;
            }
            int position = elements.size();
            SchemaElement element = addField(field.getName(), field.getDataType(), new Step(i, field.isNullable()));
            if (field.getMetadata().get(NESTED_IDS) instanceof FieldMetadata ids) {
                setNestedIds(position, field.getName(), field.getDataType(), ids);
            }
            if (field.getMetadata().get(FIELD_ID) instanceof Number id) {
                element.setField_id(id.intValue());
            }
        }
    }

    private SchemaElement addField(String name, DataType type, Step step) {
        SchemaElement element = add(name)
                .setRepetition_type(step.optional() ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED);
        names.add(name);
        steps.add(step);
        if (type instanceof StructType struct) {
            addFields(element, struct);
        } else if (type instanceof VariantType) {
            element.setLogicalType(LogicalType.VARIANT(
                    new org.apache.parquet.format.VariantType().setSpecification_version((byte) 1)));
            variants.add(List.copyOf(names));
            addFields(element, VariantGroups.GROUP);
        } else if (type instanceof ArrayType array) {
            element.setConverted_type(ConvertedType.LIST)
                    .setLogicalType(LogicalType.LIST(new org.apache.parquet.format.ListType()));
            addRepeated(element, "list").setNum_children(1);
            addField("element", array.getElementType(), new Step(Step.ELEMENTS, array.containsNull()));
            removeLast(names);
        } else if (type instanceof MapType) {
            element.setConverted_type(ConvertedType.MAP)
                    .setLogicalType(LogicalType.MAP(new org.apache.parquet.format.MapType()));
            steps.add(new Step(Step.ELEMENTS, false));
            addFields(addRepeated(element, "key_value"), (StructType) ListVector.elementType(type));
            removeLast(steps);
            removeLast(names);
        } else {
            element.setType(physicalType(type));
            annotate(element, type);
            leaves.add(new LeafColumn(List.copyOf(names), List.copyOf(steps), type, element.getType()));
        }
        removeLast(steps);
        removeLast(names);
        return element;
    }

    /** Gives ids to the elements, keys and values below the element at a position. */
    private void setNestedIds(int position, String path, DataType type, FieldMetadata ids) {
        if (ids.get(path) instanceof Number id) {
            elements.get(position).setField_id(id.intValue());
        }
        int first = position + 2;
        if (type instanceof ArrayType array) {
            setNestedIds(first, path + ".element", array.getElementType(), ids);
        } else if (type instanceof MapType map) {
            setNestedIds(first, path + ".key", map.getKeyType(), ids);
            setNestedIds(after(first), path + ".value", map.getValueType(), ids);
        }
    }

    /** The position that follows an element and all below it. */
    private int after(int position) {
        int next = position + 1;
        for (int child = 0; child < elements.get(position).getNum_children(); child++) {
            next = after(next);
        }
        return next;
    }

    private SchemaElement addRepeated(SchemaElement parent, String name) {
        parent.setNum_children(1);
        names.add(name);
        return add(name).setRepetition_type(FieldRepetitionType.REPEATED);
    }

    private static void removeLast(List<?> list) {
        list.remove(list.size() - 1);
    }

    private static Type physicalType(DataType type) {
        return switch (Kind.of(type)) {
            case BOOLEAN -> Type.BOOLEAN;
            case BYTE, SHORT, INT, DATE -> Type.INT32;
            case LONG, TIMESTAMP, TIMESTAMP_NTZ -> Type.INT64;
            case DECIMAL -> ((DecimalType) type).getPrecision() <= INT32_DIGITS ? Type.INT32 : Type.INT64;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case WIDE_DECIMAL -> Type.FIXED_LEN_BYTE_ARRAY;
            default -> Type.BYTE_ARRAY;
        };
    }

    private static void annotate(SchemaElement element, DataType type) {
        switch (Kind.of(type)) {
            case BYTE -> element.setConverted_type(ConvertedType.INT_8).setLogicalType(integer(Byte.SIZE));
            case SHORT -> element.setConverted_type(ConvertedType.INT_16).setLogicalType(integer(Short.SIZE));
            case DATE ->
                element.setConverted_type(ConvertedType.DATE)
                        .setLogicalType(LogicalType.DATE(new org.apache.parquet.format.DateType()));
            // The format asks for the legacy annotation on local timestamps too, for readers that know no other.
            case TIMESTAMP, TIMESTAMP_NTZ ->
                element.setConverted_type(ConvertedType.TIMESTAMP_MICROS)
                        .setLogicalType(timestamp(type instanceof TimestampType));
            case STRING ->
                element.setConverted_type(ConvertedType.UTF8)
                        .setLogicalType(LogicalType.STRING(new org.apache.parquet.format.StringType()));
            case DECIMAL -> decimal(element, (DecimalType) type);
            case WIDE_DECIMAL -> decimal(element.setType_length(Values.WIDE_DECIMAL_BYTES), (DecimalType) type);
            default -> {}
        }
    }

    private static LogicalType integer(int bits) {
        return LogicalType.INTEGER(new org.apache.parquet.format.IntType((byte) bits, true));
    }

    private static LogicalType timestamp(boolean utc) {
        return LogicalType.TIMESTAMP(
                new org.apache.parquet.format.TimestampType(utc, TimeUnit.MICROS(new MicroSeconds())));
    }

    private static void decimal(SchemaElement element, DecimalType type) {
        element.setConverted_type(ConvertedType.DECIMAL)
                .setPrecision(type.getPrecision())
                .setScale(type.getScale())
                .setLogicalType(LogicalType.DECIMAL(
                        new org.apache.parquet.format.DecimalType(type.getScale(), type.getPrecision())));
    }
}
