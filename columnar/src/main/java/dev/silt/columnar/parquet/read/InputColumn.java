package dev.silt.columnar.parquet.read;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.parquet.schema.FileField;
import dev.silt.columnar.parquet.schema.FileField.Shape;
import dev.silt.columnar.parquet.schema.StoredType;
import dev.silt.columnar.parquet.schema.Widening;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Merges the types that the files of a {@link ParquetInput} give one column or nested field. The root is the struct of
 * all columns. Names ignore case.
 */
final class InputColumn {
    private final String name;
    private final String path;
    private final @Nullable DataType declared;

    /** A struct's fields by their names in lower case, a list's element, or a map's key and value. */
    private final Map<String, InputColumn> children = new LinkedHashMap<>();

    /** The types of a primitive column, each with the first file that has it. */
    private final Map<DataType, String> types = new LinkedHashMap<>();

    /** Null while no file has given the column a type. */
    private @Nullable Shape shape;

    /** Creates the root, with no file added yet. {@code target} is the table's schema, if there is one. */
    InputColumn(@Nullable StructType target) {
        this("", "", target);
        shape = Shape.STRUCT;
    }

    private InputColumn(String name, String path, @Nullable DataType declared) {
        this.name = name;
        this.path = path;
        this.declared = declared;
    }

    /** Adds a BIGINT column for a file's pandas range index, which has no stored column. */
    void addIndex(String column, String location) {
        InputColumn index = field(column);
        index.requireShape(Shape.PRIMITIVE, location);
        index.types.putIfAbsent(LongType.LONG, location);
    }

    /** Merges in one file's type for this column. */
    void add(FileField field, InputFields fields) {
        if (StoredType.isUntyped(field.element())) {
            return;
        }
        String location = fields.file().location();
        if (InputFields.isVariant(field, declared)) {
            requireShape(Shape.PRIMITIVE, location);
            types.putIfAbsent(VariantType.VARIANT, location);
            return;
        }
        requireShape(field.shape(), location);
        switch (field.shape()) {
            case PRIMITIVE ->
                types.putIfAbsent(fields.reading(field, declared, path).type(), location);
            case LIST ->
                part("element", declared instanceof ArrayType array ? array.getElementType() : null)
                        .add(field.children().get(0), fields);
            case MAP -> {
                List<FileField> entry = field.children().get(0).children();
                part("key", declared instanceof MapType map ? map.getKeyType() : null)
                        .add(entry.get(0), fields);
                part("value", declared instanceof MapType map ? map.getValueType() : null)
                        .add(entry.get(1), fields);
            }
            case STRUCT -> addFields(field, fields);
        }
    }

    /** Returns the merged type, to which every file's values are converted. */
    DataType type() {
        if (shape == null) {
            return declared == null ? StringType.STRING : declared;
        }
        List<StructField> fields = new ArrayList<>();
        for (InputColumn child : children.values()) {
            fields.add(new StructField(child.name, child.type(), true));
        }
        return switch (shape) {
            case PRIMITIVE -> commonType();
            case STRUCT -> new StructType(fields);
            case LIST -> new ArrayType(fields.get(0).getDataType(), true);
            case MAP -> new MapType(fields.get(0).getDataType(), fields.get(1).getDataType(), true);
        };
    }

    private void addFields(FileField struct, InputFields fields) {

        Set<InputColumn> seen = new HashSet<>();
        for (FileField child : struct.children()) {
            InputColumn column = field(child.name());
            if (!seen.add(column)) {
                throw new BadInputException(fields.file().location() + " has two columns named \"" + column.path
                        + "\". Delta ignores case in column names.");
            }
            column.add(child, fields);
        }
    }

    private InputColumn field(String fieldName) {
        String key = fieldName.toLowerCase(Locale.ROOT);
        InputColumn field = children.get(key);
        if (field == null) {
            field = new InputColumn(
                    fieldName, path.isEmpty() ? fieldName : path + "." + fieldName, declaredField(fieldName));
            children.put(key, field);
        }
        return field;
    }

    private @Nullable DataType declaredField(String fieldName) {
        for (int i = 0; declared instanceof StructType struct && i < struct.length(); i++) {
            if (struct.at(i).getName().equalsIgnoreCase(fieldName)) {
                return struct.at(i).getDataType();
            }
        }
        return null;
    }

    private InputColumn part(String role, @Nullable DataType declaredPart) {
        return children.computeIfAbsent(role, unused -> new InputColumn(role, path, declaredPart));
    }

    private void requireShape(Shape found, String location) {
        if (shape != null && shape != found) {
            throw new BadInputException(location + ", column \"" + path + "\": it is a "
                    + found.name().toLowerCase(Locale.ROOT) + ", but in an earlier file it is a "
                    + shape.name().toLowerCase(Locale.ROOT) + ".");
        }
        shape = found;
    }

    /**
     * Resolves differing types among files. The target table's type is used if it has the column. Otherwise the widest
     * type is, and a mix of integers and floating-point numbers gives DOUBLE, since pandas writes an integer column
     * that has a null as doubles.
     */
    private DataType commonType() {
        if (types.size() > 1 && declared != null) {
            return declared;
        }
        DataType common = types.keySet().iterator().next();
        for (Map.Entry<DataType, String> entry : types.entrySet()) {
            DataType type = entry.getKey();
            boolean widens = Widening.allows(common, type);
            // Require widening in one direction only. STRING and BINARY can each be read as the other, but differ in
            // meaning.
            if (widens != Widening.allows(type, common)) {
                common = widens ? type : common;
            } else if (isWholeAndFloating(common, type) || isWholeAndFloating(type, common)) {
                common = DoubleType.DOUBLE;
            } else if (!common.equivalent(type)) {
                throw new BadInputException(entry.getValue() + ", column \"" + path + "\": its type is "
                        + TypeNames.sql(type) + ", but in an earlier file it is " + TypeNames.sql(common)
                        + ". Declare its type with schema(...), and each file is fitted to that.");
            }
        }
        return common;
    }

    private static boolean isWholeAndFloating(DataType whole, DataType floating) {
        return Cast.isIntegral(Kind.of(whole)) && Kind.of(floating).isFloating();
    }
}
