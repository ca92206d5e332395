package dev.silt.columnar.rows;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import io.delta.kernel.types.StructType;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Records as rows to be written. They are pulled as the write goes, and must not change until it ends. */
public final class RecordInput implements Input {
    private final Class<? extends Record> type;
    private final Iterable<?> records;

    private RecordInput(Class<? extends Record> type, Iterable<?> records) {
        this.type = type;
        this.records = records;
    }

    public static <T extends Record> RecordInput of(Class<? extends T> type, Iterable<? extends T> records) {
        return new RecordInput(type, records);
    }

    @Override
    public BatchSource open(@Nullable StructType target, Resources resources) {
        long rows = records instanceof Collection<?> collection ? collection.size() : -1;
        return new ObjectSource(RecordSchema.of(type, target), records.iterator(), rows, "", resources);
    }
}
