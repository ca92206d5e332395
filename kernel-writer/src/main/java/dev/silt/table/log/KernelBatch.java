package dev.silt.table.log;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.Action;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows of a log file on their way through Kernel. */
record KernelBatch(StructType schema, int size, List<KernelColumn> columns) implements ColumnarBatch {
    static KernelBatch ofJson(StructType schema, List<@Nullable Object> lines) {
        List<KernelColumn> columns = new ArrayList<>();
        for (StructField field : schema.fields()) {
            columns.add(new KernelColumn(
                    field.getDataType(), lines.size(), row -> KernelColumn.member(lines.get(row), field.getName())));
        }
        return new KernelBatch(schema, lines.size(), columns);
    }

    static KernelBatch of(Batch batch) {
        List<KernelColumn> columns = new ArrayList<>();
        for (Vector vector : batch.columns()) {
            columns.add(new KernelColumn(vector.type(), vector.size(), vector::get));
        }
        return new KernelBatch(batch.schema(), batch.size(), columns);
    }

    /** The action in a row, or null if it is of a kind that was not asked for. */
    @Nullable
    Action action(int row) {
        for (int i = 0; i < columns.size(); i++) {
            Object body = columns.get(i).values().apply(row);
            if (body != null) {
                return ActionParser.parse(schema.at(i).getName(), body);
            }
        }
        return null;
    }

    @Override
    public StructType getSchema() {
        return schema;
    }

    @Override
    public KernelColumn getColumnVector(int ordinal) {
        return columns.get(ordinal);
    }

    @Override
    public int getSize() {
        return size;
    }

    @Override
    public KernelBatch withDeletedColumnAt(int ordinal) {
        List<StructField> fields = new ArrayList<>(schema.fields());
        List<KernelColumn> rest = new ArrayList<>(columns);
        fields.remove(ordinal);
        rest.remove(ordinal);
        return new KernelBatch(new StructType(fields), size, rest);
    }
}
