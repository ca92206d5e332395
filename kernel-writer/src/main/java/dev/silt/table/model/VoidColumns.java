package dev.silt.table.model;

import dev.silt.columnar.Internal;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.Types;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;

/**
 * Columns of Delta's type {@code void}, which Spark gives to a bare NULL. They hold only nulls and are in no data file.
 *
 * <p>Kernel has no such type. Silt represents it by a dedicated {@code StringType} instance, which it recognizes by
 * reference.
 */
@Internal
public final class VoidColumns {
    static final String NAME = "void";
    static final StringType TYPE = new StringType(StringType.STRING.getCollationIdentifier());

    private VoidColumns() {}

    @SuppressWarnings("ReferenceEquality")
    public static boolean isVoid(DataType type) {
        return type == TYPE;
    }

    /** As {@link Types#equal}, except that a schema in which a void column has become a STRING differs. */
    public static boolean isSame(DataType left, DataType right) {
        return Types.equal(left, right) && countVoid(left) == countVoid(right);
    }

    /** A schema's JSON with its void columns as strings, for Kernel, which refuses the type. */
    public static String asStrings(String schemaJson) {
        return schemaJson.replaceAll("(ype\"\\s*:\\s*)\"void\"", "$1\"string\"");
    }

    public static boolean areIn(StructType schema) {
        return countVoid(schema) > 0;
    }

    /** The schema without its top-level void columns, which give an input no type to read. */
    public static StructType typed(StructType schema) {
        List<StructField> fields = new ArrayList<>(schema.fields());
        return fields.removeIf(field -> isVoid(field.getDataType())) ? new StructType(fields) : schema;
    }

    /**
     * The schema with its void fields marked to be left out of a file. Refuses a shape that a file cannot then hold.
     */
    public static StructType forWriting(StructType schema) {
        return areIn(schema) ? marked(schema, "The table") : schema;
    }

    private static StructType marked(StructType struct, String owner) {
        if (typed(struct).length() == 0) {
            throw unwritable(owner + " has only void fields");
        }
        List<StructField> fields = new ArrayList<>();
        for (StructField field : struct.fields()) {
            String name = "Column \"" + field.getName() + "\"";
            if (isVoid(field.getDataType())) {
                fields.add(field.withNewMetadata(FieldMetadata.builder()
                        .putBoolean(WriteSchema.OMITTED, true)
                        .build()));
            } else if (countVoid(field.getDataType()) == 0) {
                fields.add(field);
            } else if (field.getDataType() instanceof StructType inner) {
                fields.add(field.withDataType(marked(inner, name)));
            } else {
                throw unwritable(name + " has the type void inside an array or map");
            }
        }
        return new StructType(fields);
    }

    private static int countVoid(DataType type) {
        if (type instanceof StructType struct) {
            int count = 0;
            for (StructField field : struct.fields()) {
                count += countVoid(field.getDataType());
            }
            return count;
        }
        return type.isNested() ? countVoid(ListVector.elementType(type)) : isVoid(type) ? 1 : 0;
    }

    private static InvalidCallException unwritable(String problem) {
        return new InvalidCallException(problem
                + ", so Delta allows no new data file. Give it a type with ALTER TABLE ... ALTER COLUMN ... TYPE.");
    }
}
