package dev.silt.table.engine;

import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;

/** A Kernel {@link ColumnarBatch} over a list of column vectors. */
public record KernelBatch(StructType schema, int size, List<? extends ColumnVector> columns) implements ColumnarBatch {
    @Override
    public StructType getSchema() {
        return schema;
    }

    @Override
    public ColumnVector getColumnVector(int ordinal) {
        return columns.get(ordinal);
    }

    @Override
    public int getSize() {
        return size;
    }

    @Override
    public KernelBatch withNewColumn(int ordinal, StructField field, ColumnVector column) {
        if (column.getSize() != size) {
            throw new IllegalArgumentException(
                    "The column has " + column.getSize() + " rows, and the batch " + size + ".");
        }
        List<StructField> fields = new ArrayList<>(schema.fields());
        List<ColumnVector> more = new ArrayList<>(columns);
        fields.add(ordinal, field);
        more.add(ordinal, column);
        return new KernelBatch(new StructType(fields), size, more);
    }

    @Override
    public KernelBatch withDeletedColumnAt(int ordinal) {
        List<StructField> fields = new ArrayList<>(schema.fields());
        List<ColumnVector> rest = new ArrayList<>(columns);
        fields.remove(ordinal);
        rest.remove(ordinal);
        return new KernelBatch(new StructType(fields), size, rest);
    }

    @Override
    public KernelBatch withNewSchema(StructType renamed) {
        if (!schema.equivalent(renamed)) {
            throw new IllegalArgumentException("The new schema has other types than " + schema + ".");
        }
        return new KernelBatch(renamed, size, columns);
    }
}
