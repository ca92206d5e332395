package dev.silt.columnar.parquet.read;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.read.RowSelection.Range;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.RowGroup;

/** Picks the rows of a row group that may match a filter: by its statistics, bloom filters and page index. */
final class RowGroupPruner {
    private final ParquetFile file;
    private final RowGroup group;
    private final long rows;
    private final Projection projection;
    private final ReadFilter filter;
    private final Map<ColumnPath, Leaf> leaves = new HashMap<>();
    private final Map<ColumnPath, Bounds> bounds = new HashMap<>();

    private RowGroupPruner(ParquetFile file, RowGroup group, Projection projection, ReadFilter filter) {
        this.file = file;
        this.group = group;
        this.rows = group.getNum_rows();
        this.projection = projection;
        this.filter = filter;
    }

    static RowSelection select(ParquetFile file, RowGroup group, Projection projection) {
        ReadRequest request = projection.request();
        ReadFilter filter = request.filter();
        return filter == null || group.getNum_rows() == 0
                ? RowSelection.all(group.getNum_rows())
                : new RowGroupPruner(file, group, projection, filter).select(request.otherColumns());
    }

    private RowSelection select(Function<ColumnPath, Bounds> otherColumns) {
        for (ColumnPath path : filter.pruner().columns()) {
            Projection.Node node = projection.find(path);
            if (node == null) {
                bounds.put(path, otherColumns.apply(path));
            } else if (node.field() == null) {
                bounds.put(path, Bounds.exactly(null));
            } else if (Kind.of(node.type()).isOrderedScalar()) {
                Leaf leaf = projection.leaves().get(node.leaf());
                leaves.put(path, leaf);
                bounds.put(
                        path,
                        storedBounds(leaf).ofChunk(chunk(leaf).getMeta_data().getStatistics(), rows));
            }
        }
        if (!mightMatch() || !passesBloomFilters()) {
            return RowSelection.NONE;
        }
        leaves.values()
                .removeIf(leaf ->
                        !chunk(leaf).isSetColumn_index_offset() || !chunk(leaf).isSetOffset_index_offset());
        return leaves.isEmpty() ? RowSelection.all(rows) : selectPages();
    }

    private boolean mightMatch() {
        return filter.pruner().mightMatch(path -> bounds.getOrDefault(path, Bounds.UNKNOWN));
    }

    private boolean passesBloomFilters() {
        for (Map.Entry<ColumnPath, Leaf> column : leaves.entrySet()) {
            Vector values = filter.lookup(column.getKey());
            Leaf leaf = column.getValue();
            if (values != null && !BloomFilters.mightHoldAny(file, chunk(leaf).getMeta_data(), leaf, values)) {
                return false;
            }
        }
        return true;
    }

    /** Prunes by the page index. Columns' pages end at different rows, so each range between page starts is tested. */
    private RowSelection selectPages() {
        Map<Integer, PageLocations> locations = readLocations();
        BufferedRange indexes =
                readTogether(leaves.values(), ColumnChunk::getColumn_index_offset, ColumnChunk::getColumn_index_length);
        TreeMap<Long, Map<ColumnPath, Bounds>> pagesByFirstRow = new TreeMap<>();
        leaves.forEach((path, leaf) -> {
            PageLocations pages =
                    Objects.requireNonNull(locations.get(leaf.field().column()));
            ColumnIndex index = readIndex(indexes, chunk(leaf), pages.size());
            StatisticsReader stored = storedBounds(leaf);
            for (int page = 0; page < pages.size(); page++) {
                pagesByFirstRow
                        .computeIfAbsent(pages.firstRow(page), row -> new HashMap<>())
                        .put(path, stored.ofPage(index, page, pages.firstRow(page + 1) - pages.firstRow(page)));
            }
        });
        List<Range> ranges = new ArrayList<>();
        pagesByFirstRow.forEach((from, pages) -> {
            bounds.putAll(pages);
            if (mightMatch()) {
                int last = ranges.size() - 1;
                long start = last >= 0 && ranges.get(last).to() == from
                        ? ranges.remove(last).from()
                        : from;
                ranges.add(new Range(start, Objects.requireNonNullElse(pagesByFirstRow.higherKey(from), rows)));
            }
        });
        RowSelection all = RowSelection.all(rows);
        return ranges.equals(all.ranges()) ? all : new RowSelection(ranges, locations);
    }

    private Map<Integer, PageLocations> readLocations() {
        List<Leaf> indexed = projection.leaves().stream()
                .filter(leaf -> chunk(leaf).isSetOffset_index_offset())
                .toList();
        BufferedRange indexes =
                readTogether(indexed, ColumnChunk::getOffset_index_offset, ColumnChunk::getOffset_index_length);
        Map<Integer, PageLocations> locations = new HashMap<>();
        for (Leaf leaf : indexed) {
            locations.put(leaf.field().column(), PageLocations.parse(indexes, chunk(leaf), rows));
        }
        return locations;
    }

    private static ColumnIndex readIndex(BufferedRange indexes, ColumnChunk chunk, int pages) {
        ColumnIndex index = new ColumnIndex();
        Thrift.read(
                index, indexes.part(chunk.getColumn_index_offset(), chunk.getColumn_index_length()), "the page index");
        DamagedDataException.check(
                index.getNull_pagesSize() == pages
                        && index.getMin_valuesSize() == pages
                        && index.getMax_valuesSize() == pages,
                "the page index does not fit the pages");
        return index;
    }

    /** Writers put the indexes of a row group side by side, so one request gets them. */
    private BufferedRange readTogether(
            Collection<Leaf> columns, ToLongFunction<ColumnChunk> offset, ToIntFunction<ColumnChunk> length) {
        long start = Long.MAX_VALUE;
        long end = 0;
        for (Leaf leaf : columns) {
            long from = offset.applyAsLong(chunk(leaf));
            int count = length.applyAsInt(chunk(leaf));
            DamagedDataException.check(file.contains(from, count), "the page index lies outside the file");
            start = Math.min(start, from);
            end = Math.max(end, from + count);
        }
        return file.read(start, end - start);
    }

    private StatisticsReader storedBounds(Leaf leaf) {
        return new StatisticsReader(file.footer(), leaf);
    }

    private ColumnChunk chunk(Leaf leaf) {
        return group.getColumns().get(leaf.field().column());
    }
}
