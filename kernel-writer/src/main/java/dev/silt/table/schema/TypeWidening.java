package dev.silt.table.schema;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.parquet.schema.Widening;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Types;
import dev.silt.table.model.SchemaJson;
import dev.silt.table.model.TableProtocol;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Delta's type widening: the changes of a column's type that need no rewrite of data files. */
public final class TypeWidening {
    static final String CHANGES = "delta.typeChanges";

    private static final int INT_DIGITS = 10;
    private static final int LONG_DIGITS = 20;

    private final List<String> features;
    private final long version;

    /** For the commit of {@code version} to a table with this protocol. */
    public TypeWidening(TableProtocol protocol, long version) {
        this.features = protocol.writerFeatures();
        this.version = version;
    }

    /** Whether each change must record its table version, which readers of {@code typeWidening-preview} need. */
    public boolean notesVersion() {
        return features.contains("typeWidening-preview");
    }

    /** Whether Delta allows this change of a type that is not nested. */
    public static boolean allows(DataType from, DataType to) {
        Kind source = Kind.of(from);
        if (Cast.isIntegral(source) && to instanceof DecimalType decimal) {
            return decimal.getPrecision() - decimal.getScale() >= (source == Kind.LONG ? LONG_DIGITS : INT_DIGITS);
        }
        return (Cast.isNumeric(source) || source == Kind.DATE) && !to.isNested() && Widening.allows(from, to);
    }

    /**
     * Returns {@code after} with each type change recorded in {@code delta.typeChanges}. The two schemas must differ
     * only in types, and a change that is not a widening is refused.
     */
    public StructType noted(StructType before, StructType after) {
        List<StructField> fields = new ArrayList<>();
        for (int i = 0; i < after.length(); i++) {
            StructField field = after.at(i);
            List<FieldMetadata> changes = new ArrayList<>();
            if (field.getMetadata().get(CHANGES) instanceof FieldMetadata[] earlier) {
                changes.addAll(List.of(earlier));
            }
            field = field.withDataType(
                    noted(before.at(i).getDataType(), field.getDataType(), field.getName(), "", changes));
            fields.add(
                    changes.isEmpty()
                            ? field
                            : field.withNewMetadata(FieldMetadata.builder()
                                    .fromMetadata(field.getMetadata())
                                    .putFieldMetadataArray(CHANGES, changes.toArray(FieldMetadata[]::new))
                                    .build()));
        }
        return new StructType(fields);
    }

    private DataType noted(DataType from, DataType to, String column, String path, List<FieldMetadata> changes) {
        if (Types.equal(from, to)) {
            return from;
        } else if (from instanceof StructType old && to instanceof StructType wide) {
            return noted(old, wide);
        } else if (from instanceof ArrayType old && to instanceof ArrayType wide) {
            return new ArrayType(
                    noted(old.getElementType(), wide.getElementType(), column, path + ".element", changes),
                    old.containsNull());
        } else if (from instanceof MapType old && to instanceof MapType wide) {
            return new MapType(
                    noted(old.getKeyType(), wide.getKeyType(), column, path + ".key", changes),
                    noted(old.getValueType(), wide.getValueType(), column, path + ".value", changes),
                    old.isValueContainsNull());
        } else if (!allows(from, to)) {
            throw new InvalidCallException("Column \"" + column + path + "\" cannot change from " + TypeNames.sql(from)
                    + " to " + TypeNames.sql(to)
                    + ", which is not a widening. Overwrite the table with overwriteSchema().");
        }
        String limit = limitOfFeatures(from, to);
        if (limit != null) {
            throw new UnsupportedFeatureException("Column \"" + column + path + "\" cannot change from "
                    + TypeNames.sql(from) + " to " + TypeNames.sql(to) + ", because the table feature " + limit + ".");
        }
        FieldMetadata.Builder change = FieldMetadata.builder()
                .putString("fromType", SchemaJson.name(from))
                .putString("toType", SchemaJson.name(to));
        if (notesVersion()) {
            change.putLong("tableVersion", version);
        }
        changes.add((path.isEmpty() ? change : change.putString("fieldPath", path.substring(1))).build());
        return to;
    }

    /** The feature of the table that forbids a widening, with what it allows; or null. */
    private @Nullable String limitOfFeatures(DataType from, DataType to) {
        Kind target = Kind.of(to);
        if (notesVersion() && !features.contains("typeWidening") && target != Kind.SHORT && target != Kind.INT) {
            return "typeWidening-preview allows only TINYINT to SMALLINT, and either to INT. For more, set"
                    + " delta.feature.typeWidening to supported first, after which Delta 3 cannot read the table";
        }
        boolean inIceberg = (from instanceof DecimalType old && to instanceof DecimalType wide)
                ? old.getScale() == wide.getScale()
                : (Cast.isIntegral(target) || Kind.of(from) == Kind.FLOAT);
        return features.contains("icebergCompatV2") && !inIceberg
                ? "icebergCompatV2 allows only a wider integer, FLOAT to DOUBLE, and a DECIMAL of the same scale"
                : null;
    }
}
