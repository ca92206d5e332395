package dev.silt.table.schema;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.rows.InputSchemas;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.VoidColumns;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;

/** Schema evolution: adds an input's new columns and nested fields to a table's schema. */
public final class SchemaEvolution {
    private SchemaEvolution() {}

    /**
     * The schema of a table that the input defines. As in Spark, every column is nullable, unless the input declares it
     * required.
     */
    public static StructType fromInput(StructType input) {
        if (InputSchemas.isUntyped(input)) {
            throw new BadInputException("The input has only nulls, so it tells no type for any column of a new table."
                    + " Give the write a schema.");
        }
        List<StructField> fields = new ArrayList<>();
        for (StructField field : merge(new StructType(), input).fields()) {
            boolean required = InputSchemas.isRequired(input.get(field.getName()));
            fields.add(new StructField(field.getName(), field.getDataType(), !required));
        }
        return new StructType(fields);
    }

    /**
     * The table's schema with the input's new columns, nullable, at the end of their structs; itself if there is none.
     * A column that has only been null is not added, so that its first value can give it a type.
     */
    public static StructType merge(StructType table, StructType input) {
        SchemaRules.requireDistinctNames(input, "");
        List<StructField> fields = new ArrayList<>(table.fields());
        boolean changed = false;
        for (StructField field : input.fields()) {
            int index = SchemaRules.indexOf(table, field.getName());
            if (index < 0 && !InputSchemas.isUntyped(field)) {
                fields.add(new StructField(field.getName(), nullable(field.getDataType()), true));
                changed = true;
            } else if (index >= 0) {
                fields.set(
                        index,
                        InputSchemas.isUntyped(field) ? table.at(index) : merge(table.at(index), field.getDataType()));
                changed |= !VoidColumns.isSame(
                        fields.get(index).getDataType(), table.at(index).getDataType());
            }
        }
        return changed ? new StructType(fields) : table;
    }

    /**
     * The table with the input's new columns, which column mapping gives their stored names; itself if there is none.
     */
    public static TableMetadata merge(TableMetadata table, StructType input) {
        StructType schema = merge(table.schema(), input);
        return VoidColumns.isSame(schema, table.schema()) ? table : settle(table, table.withSchema(schema));
    }

    /**
     * Completes changed metadata with the physical names and ids for column mapping, and the hidden column names for
     * row tracking.
     */
    public static TableMetadata settle(TableMetadata before, TableMetadata after) {
        return HiddenColumns.named(ColumnMapping.assign(before, after));
    }

    /** Refuses a table that lacks one of these columns, or has it with another type. */
    public static void requireColumns(StructType table, StructType columns) {
        for (StructField wanted : columns.fields()) {
            int index = SchemaRules.indexOf(table, wanted.getName());
            String type = TypeNames.sql(wanted.getDataType());
            String actual =
                    index < 0 ? "no such column" : TypeNames.sql(table.at(index).getDataType());
            if (!type.equalsIgnoreCase(actual)) {
                throw new InvalidCallException(
                        "The given schema has \"" + wanted.getName() + "\" as " + type + ", but the table has " + actual
                                + ". Use mergeSchema() to add a column, or overwriteSchema() to change one.");
            }
        }
    }

    // Where the types differ the table's is kept, and each value is later checked against it.
    private static StructField merge(StructField field, DataType input) {
        DataType table = field.getDataType();
        if (VoidColumns.isVoid(table) && !VoidColumns.isVoid(input)) {
            return field.withDataType(nullable(input));
        }
        if (table instanceof StructType to && input instanceof StructType from) {
            return field.withDataType(merge(to, from));
        }
        if (table instanceof ArrayType to && input instanceof ArrayType from) {
            return field.withDataType(new ArrayType(merge(to.getElementField(), from.getElementType())));
        }
        if (table instanceof MapType to && input instanceof MapType from) {
            return field.withDataType(new MapType(
                    merge(to.getKeyField(), from.getKeyType()), merge(to.getValueField(), from.getValueType())));
        }
        return field;
    }

    private static DataType nullable(DataType type) {
        if (type instanceof StructType struct) {
            // An array's elements need a type even if they hold only nulls. align() removes the flags that say a field
            // is untyped.
            return merge(
                    new StructType(), InputSchemas.isUntyped(struct) ? InputSchemas.align(struct, struct) : struct);
        }
        if (type instanceof ArrayType array) {
            return new ArrayType(nullable(array.getElementType()), true);
        }
        return type instanceof MapType map
                ? new MapType(nullable(map.getKeyType()), nullable(map.getValueType()), true)
                : VoidColumns.isVoid(type) ? StringType.STRING : type;
    }
}
