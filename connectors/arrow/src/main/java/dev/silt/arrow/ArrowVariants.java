package dev.silt.arrow;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.parquet.schema.VariantGroups;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.variant.Variant;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.columnar.vector.VectorBuilder;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Arrow's extension type for variants, which is a struct of the binary fields {@code value} and {@code metadata}. */
final class ArrowVariants {
    static final String EXTENSION = "arrow.parquet.variant";

    private ArrowVariants() {}

    static Field field(String name, boolean nullable) {
        Map<String, String> extension = Map.of(
                ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME,
                EXTENSION,
                ArrowType.ExtensionType.EXTENSION_METADATA_KEY_METADATA,
                "");
        return new Field(
                name,
                new FieldType(nullable, ArrowType.Struct.INSTANCE, null, extension),
                ArrowTypes.toArrow(VariantGroups.GROUP));
    }

    /** Rejects a shredded variant, or any other struct than one of the two binary fields. */
    static void requireUnshredded(String column, StructType stored) {
        if (stored.length() != 2
                || !Set.copyOf(stored.fieldNames()).containsAll(VariantGroups.GROUP.fieldNames())
                || !stored.fields().stream().allMatch(field -> field.getDataType() instanceof BinaryType)) {
            throw new UnsupportedFeatureException(
                    "The Arrow column \"" + column + "\" is a variant with the fields " + stored.fieldNames()
                            + ". Silt takes only the binary fields value and metadata, so unshred it first.");
        }
    }

    /** Combines each row's {@code metadata} and {@code value} into a variant, and validates it. */
    static Vector toVariants(StructVector stored) {
        Vector values = stored.field(stored.structType().indexOf("value"));
        Vector metadata = stored.field(stored.structType().indexOf("metadata"));
        VectorBuilder variants = VectorBuilder.of(VariantType.VARIANT, stored.size());
        for (int row = 0; row < stored.size(); row++) {
            if (stored.isNull(row)) {
                variants.appendNull();
            } else if (metadata.get(row) instanceof byte[] keys && values.get(row) instanceof byte[] value) {
                try {
                    variants.appendObject(Variant.ofEncoded(keys, value));
                } catch (BadInputException e) {
                    throw new BadValueException(row, ValueText.asClause(e));
                }
            } else {
                throw new BadValueException(row, "a variant lacks its value or its metadata");
            }
        }
        return variants.build();
    }
}
