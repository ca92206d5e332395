package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.schema.Constraints;
import dev.silt.table.schema.IdentityColumn;
import dev.silt.table.schema.MaskedColumns;
import dev.silt.table.schema.TextLengths;
import dev.silt.table.schema.TypeWidening;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Whether files that were written for one version of a table's metadata are valid under another. */
@Internal
public final class SchemaFit {
    private SchemaFit() {}

    /**
     * Whether files written for {@code written} may be added to a table that now has {@code current}: the partitioning
     * and column types are the same, any new column may be null, and there is no new constraint.
     */
    public static boolean fits(TableMetadata written, TableMetadata current) {
        return fitsColumns(written, current) && meetsConstraints(written, current);
    }

    static boolean fitsColumns(TableMetadata written, TableMetadata current) {
        return written.partitionColumns().equals(current.partitionColumns())
                && fits(written.schema(), current.schema());
    }

    static boolean meetsConstraints(TableMetadata written, TableMetadata current) {
        return Constraints.texts(written)
                .values()
                .containsAll(Constraints.texts(current).values());
    }

    /** Whether every column of files written for {@code written} can be read under {@code current}, perhaps widened. */
    public static boolean isReadable(TableMetadata written, TableMetadata current) {
        return isReadable(written, written.schema(), current);
    }

    /**
     * As {@link #isReadable(TableMetadata, TableMetadata)}, but ignoring the columns and fields that {@code current}
     * lacks.
     */
    public static boolean isReadableWithoutDropped(TableMetadata written, TableMetadata current) {
        return isReadable(written, (StructType) withoutDropped(written.schema(), current.schema()), current);
    }

    private static boolean isReadable(TableMetadata written, StructType columns, TableMetadata current) {
        ColumnMapping from = new ColumnMapping(written);
        ColumnMapping to = new ColumnMapping(current);
        return from.partitionKeys().equals(to.partitionKeys())
                && isReadable(from.forReading(columns), to.forReading(current.schema()));
    }

    private static DataType withoutDropped(DataType written, DataType current) {
        if (written instanceof StructType from && current instanceof StructType to) {
            List<StructField> kept = new ArrayList<>();
            for (StructField field : from.fields()) {
                to.fields().stream()
                        .filter(other -> other.getName().equalsIgnoreCase(field.getName()))
                        .findFirst()
                        .ifPresent(other ->
                                kept.add(field.withDataType(withoutDropped(field.getDataType(), other.getDataType()))));
            }
            return new StructType(kept);
        }
        if (written instanceof ArrayType from && current instanceof ArrayType to) {
            return new ArrayType(withoutDropped(from.getElementType(), to.getElementType()), from.containsNull());
        }
        if (written instanceof MapType from && current instanceof MapType to) {
            return new MapType(
                    withoutDropped(from.getKeyType(), to.getKeyType()),
                    withoutDropped(from.getValueType(), to.getValueType()),
                    from.isValueContainsNull());
        }
        return written;
    }

    private static boolean isReadable(DataType written, DataType current) {
        if (written instanceof StructType from && current instanceof StructType to) {
            return from.fields().stream()
                    .allMatch(field -> to.indexOf(field.getName()) >= 0
                            && isReadable(
                                    field.getDataType(), to.get(field.getName()).getDataType()));
        }
        return (written.isNested() && Kind.of(written) == Kind.of(current))
                ? isReadable(ListVector.elementType(written), ListVector.elementType(current))
                : written.equals(current) || TypeWidening.allows(written, current);
    }

    private static boolean fits(DataType written, DataType current) {
        if (written instanceof StructType from && current instanceof StructType to) {
            return to.fieldNames().containsAll(from.fieldNames())
                    && to.fields().stream().allMatch(field -> fills(from, field));
        }
        if (written instanceof ArrayType from && current instanceof ArrayType to) {
            return (to.containsNull() || !from.containsNull()) && fits(from.getElementType(), to.getElementType());
        }
        if (written instanceof MapType from && current instanceof MapType to) {
            return (to.isValueContainsNull() || !from.isValueContainsNull())
                    && fits(from.getKeyType(), to.getKeyType())
                    && fits(from.getValueType(), to.getValueType());
        }
        return written.equals(current);
    }

    private static boolean hasIdsOf(StructField written, StructField current) {
        IdentityColumn wanted = IdentityColumn.of(current);
        IdentityColumn had = wanted == null ? null : IdentityColumn.of(written);
        return wanted == null || (had != null && had.withMark(null).equals(wanted.withMark(null)));
    }

    private static boolean fills(StructType written, StructField field) {
        Object generation = field.getMetadata().get(Sql.GENERATION_EXPRESSION);
        int index = written.indexOf(field.getName());
        if (index < 0) {
            return field.isNullable() && generation == null && IdentityColumn.of(field) == null;
        }
        StructField source = written.at(index);
        return (field.isNullable() || !source.isNullable())
                && ColumnMapping.isSameColumn(source, field)
                && MaskedColumns.isSameMask(source, field)
                && hasIdsOf(source, field)
                && Objects.equals(
                        field.getMetadata().get(TextLengths.DECLARED_TYPE),
                        source.getMetadata().get(TextLengths.DECLARED_TYPE))
                && Objects.equals(generation, source.getMetadata().get(Sql.GENERATION_EXPRESSION))
                && fits(source.getDataType(), field.getDataType());
    }
}
