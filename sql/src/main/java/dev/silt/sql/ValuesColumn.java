package dev.silt.sql;

import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Picks;
import dev.silt.columnar.compute.RowQueue;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Collects one column of a VALUES until its common type is known. Cells of the same type are stored together in
 * vectors, to avoid an object for each.
 */
final class ValuesColumn {
    private final Map<DataType, Cells> byType = new LinkedHashMap<>();
    private final IntStream.Builder sources = IntStream.builder();
    private final IntStream.Builder rows = IntStream.builder();

    /**
     * The cells of one type. {@code source} numbers the types from 1 in order of appearance, and 0 is the untyped NULL.
     */
    private record Cells(int source, RowQueue values) {}

    /** Adds a vector of one row, or null for an untyped NULL, and returns its size in bytes. */
    long add(@Nullable Vector cell) {
        if (cell == null) {
            sources.add(0);
            rows.add(0);
            return 0;
        }
        Cells cells = byType.computeIfAbsent(cell.type(), unused -> new Cells(byType.size() + 1, new RowQueue()));
        sources.add(cells.source());
        rows.add((int) cells.values().rows());
        cells.values().add(Slice.of(cell));
        return cell.bytes(0, 1);
    }

    /** The types of the cells, in the order in which they appeared. */
    Set<DataType> types() {
        return byType.keySet();
    }

    /** Returns all cells in their original order, cast to one type. It can be called only once. */
    Vector as(DataType type) {
        List<Vector> cast = new ArrayList<>(List.of(Vector.repeat(type, null, 1)));
        byType.forEach((own, cells) -> cast.add(Cast.to(
                Concat.of(
                        own,
                        cells.values().take(Integer.MAX_VALUE, Long.MAX_VALUE).slices()),
                type)));
        return Gather.rows(
                cast, new Picks(sources.build().toArray(), rows.build().toArray()));
    }
}
