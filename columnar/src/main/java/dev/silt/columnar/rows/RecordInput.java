package dev.silt.columnar.rows;

import dev.silt.columnar.InputContext;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import io.delta.kernel.types.StructType;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** An input of records or beans. They are read as the write proceeds, and must not change until it ends. */
public final class RecordInput implements Input {
    private final Class<?> type;
    private final Iterable<?> records;

    private RecordInput(Class<?> type, Iterable<?> records) {
        this.type = type;
        this.records = records;
    }

    public static <T> RecordInput of(Class<? extends T> type, Iterable<? extends T> records) {
        return new RecordInput(type, records);
    }

    /** Whether the object is a record or bean, whose class alone determines its columns. */
    public static boolean takes(Object row) {
        return RowClass.isRow(row.getClass());
    }

    @Override
    public BatchSource open(@Nullable StructType target, InputContext context) {
        StructType schema = RowClass.of(type).schema(target);
        return records instanceof Collection<?> collection
                ? new ObjectSource(schema, collection.iterator(), collection.size(), "", context)
                : new ObjectSource(schema, new ReusedRowGuard(records.iterator()), -1, "", context);
    }
}
