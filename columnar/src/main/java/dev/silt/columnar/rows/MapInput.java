package dev.silt.columnar.rows;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import io.delta.kernel.types.StructType;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Maps from column name to value as rows to be written. A missing key is null. */
public final class MapInput implements Input {
    private final Iterable<?> maps;
    private final @Nullable StructType schema;

    private MapInput(Iterable<?> maps, @Nullable StructType schema) {
        this.maps = maps;
        this.schema = schema;
    }

    /** Reads the maps twice: the first time to find their columns, with types that fit every row. */
    public static MapInput of(Collection<? extends Map<String, ?>> maps) {
        return new MapInput(maps, null);
    }

    /** Pulls the maps as the write goes. A key that {@code schema} lacks is an error. It can be written once. */
    public static MapInput of(StructType schema, Iterator<? extends Map<String, ?>> maps) {
        return new MapInput(new Once<>(maps), schema);
    }

    @Override
    public BatchSource open(@Nullable StructType target, Resources resources) {
        long rows = maps instanceof Collection<?> collection ? collection.size() : -1;
        return new ObjectSource(
                schema == null ? InferredType.ofRows(maps, target) : schema, maps.iterator(), rows, resources);
    }
}
