package dev.silt.table.engine;

import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.data.ArrayValue;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.MapValue;
import io.delta.kernel.types.DataType;
import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A Kernel {@link ColumnVector} view of {@code size} rows of a vector, starting at {@code first}. It copies nothing.
 */
record VectorColumn(Vector vector, int first, int size) implements ColumnVector {
    static VectorColumn of(Vector vector) {
        return new VectorColumn(vector, 0, vector.size());
    }

    @Override
    public DataType getDataType() {
        return vector.type();
    }

    @Override
    public int getSize() {
        return size;
    }

    @Override
    public boolean isNullAt(int row) {
        return vector.isNull(index(row));
    }

    @Override
    public boolean getBoolean(int row) {
        return getLong(row) != 0;
    }

    @Override
    public byte getByte(int row) {
        return (byte) getLong(row);
    }

    @Override
    public short getShort(int row) {
        return (short) getLong(row);
    }

    @Override
    public int getInt(int row) {
        return (int) getLong(row);
    }

    @Override
    public long getLong(int row) {
        return ((LongVector) vector).getLong(index(row));
    }

    @Override
    public float getFloat(int row) {
        return (float) getDouble(row);
    }

    @Override
    public double getDouble(int row) {
        return ((LongVector) vector).getDouble(index(row));
    }

    @Override
    public byte @Nullable [] getBinary(int row) {
        return (byte[]) vector.get(index(row));
    }

    @Override
    public @Nullable String getString(int row) {
        return (String) vector.get(index(row));
    }

    @Override
    public @Nullable BigDecimal getDecimal(int row) {
        return (BigDecimal) vector.get(index(row));
    }

    @Override
    public @Nullable ArrayValue getArray(int row) {
        return isNullAt(row) ? null : new KernelValues.Elements(elements(row));
    }

    @Override
    public @Nullable MapValue getMap(int row) {
        if (isNullAt(row)) {
            return null;
        }
        VectorColumn entries = elements(row);
        return new KernelValues.Entries(entries.getChild(0), entries.getChild(1));
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        return new VectorColumn(((StructVector) vector).field(ordinal), first, size);
    }

    @Override
    public void close() {}

    private VectorColumn elements(int row) {
        ListVector lists = (ListVector) vector;
        int start = lists.offsets()[index(row)];
        return new VectorColumn(lists.elements(), start, lists.offsets()[index(row) + 1] - start);
    }

    private int index(int row) {
        return first + Objects.checkIndex(row, size);
    }
}
