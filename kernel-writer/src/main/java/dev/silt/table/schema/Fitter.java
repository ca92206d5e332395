package dev.silt.table.schema;

import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.VoidColumns;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts vectors of an input's type to a column's type, sharing their arrays wherever the values stay the same. */
interface Fitter {
    /**
     * Converts a vector, and throws {@link BadValueException} for a value that does not fit.
     *
     * @param live a bitmap of the rows to check, or null for all; the others lie in a null struct or outside every list
     */
    Vector fit(Vector vector, long @Nullable [] live);

    /** A fitter for values of any type, which leaves NOT NULL at its own level to the caller. */
    static Fitter of(DataType from, DataType to, String path) {
        if (VoidColumns.isVoid(to)) {
            return (vector, live) -> requireOnlyNulls(vector, live, to);
        }
        if (from instanceof StructType source && to instanceof StructType target) {
            return new StructFitter(source, target, path + ".", Set.of());
        }
        if (from instanceof ArrayType source && to instanceof ArrayType target) {
            return list(to, of(source.getElementType(), target.getElementField(), path));
        }
        if (from instanceof MapType && to instanceof MapType) {
            Fitter entries = list(
                    to,
                    of(
                            ListVector.elementType(from),
                            new StructField("entry", ListVector.elementType(to), false),
                            path));
            return (vector, live) -> MapKeys.requireDistinct((ListVector) entries.fit(vector, live), live);
        }
        return new ScalarFitter(to);
    }

    static Fitter of(DataType from, StructField to, String path) {
        Fitter values = TextLengths.checked(of(from, to.getDataType(), path), to);
        return to.isNullable() ? values : (vector, live) -> values.fit(requireNoNull(vector, live), live);
    }

    private static Vector requireNoNull(Vector vector, long @Nullable [] live) {
        for (int row = 0; vector.validity() != null && row < vector.size(); row++) {
            if (vector.isNull(row) && (live == null || Bits.get(live, row))) {
                throw new BadValueException(row, "null is not allowed, since the table says NOT NULL");
            }
        }
        return vector;
    }

    private static Vector requireOnlyNulls(Vector vector, long @Nullable [] live, DataType type) {
        for (int row = 0; row < vector.size(); row++) {
            if (!vector.isNull(row) && (live == null || Bits.get(live, row))) {
                throw new BadValueException(
                        row,
                        "the column's type is void, so it holds only nulls. Give it a type with ALTER TABLE, or in a write with mergeSchema()");
            }
        }
        return Vector.repeat(type, null, vector.size());
    }

    private static Fitter list(DataType type, Fitter elements) {
        return (vector, live) -> {
            ListVector list = (ListVector) vector;
            ValueChecks.requireAscending(list.offsets(), list.size());
            long[] liveElements = liveElements(list, Bits.and(list.validity(), live, list.size()));
            try {
                return new ListVector(
                        type,
                        list.size(),
                        list.offsets(),
                        elements.fit(list.elements(), liveElements),
                        list.validity());
            } catch (BadValueException e) {
                throw e.inList(list.offsets());
            }
        };
    }

    static long @Nullable [] liveElements(ListVector list, long @Nullable [] liveRows) {
        int[] offsets = list.offsets();
        boolean all = offsets[0] == 0 && offsets[list.size()] == list.elements().size();
        for (int row = 0; all && liveRows != null && row < list.size(); row++) {
            all = Bits.get(liveRows, row) || offsets[row] == offsets[row + 1];
        }
        if (all) {
            return null;
        }
        long[] live = Bits.allocate(list.elements().size());
        for (int row = 0; row < list.size(); row++) {
            for (int i = offsets[row]; i < offsets[row + 1] && (liveRows == null || Bits.get(liveRows, row)); i++) {
                Bits.set(live, i);
            }
        }
        return live;
    }
}
