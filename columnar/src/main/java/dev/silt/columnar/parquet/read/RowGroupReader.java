package dev.silt.columnar.parquet.read;

import dev.silt.columnar.Internal;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.memory.TooLargeException;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.read.RowSelection.Range;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Decodes one row group into batches of consecutive rows, its columns in parallel. It does not read ahead. */
@Internal
public final class RowGroupReader {
    // Half the target, so that a vector of longs is too small for the garbage collector to treat as a humongous object.
    private static final int BATCH_ROWS = Batch.TARGET_ROWS / 2;
    private static final int KEPT_BATCH_BYTES = 1 << 30;
    private static final int KEPT_COLUMN_BYTES = 256 << 20;
    private static final int PARALLEL_BYTES = 256 << 10;
    private static final int LEAST_WINDOW_BYTES = 32 << 10;
    private static final int MOST_WINDOW_BYTES = 1 << 20;
    private static final int LOCAL_WINDOW_BYTES = 256 << 10;
    private static final int MOST_REQUEST_BYTES = 8 << 20;
    private static final int USUAL_PAGE_BYTES = 1 << 20;
    /** A little above the pages that Silt and parquet-java write, which are never worth streaming. */
    private static final int LEAST_STREAMED_BYTES = 5 << 20;

    private static final int GAP_BYTES = 64 << 10;

    /** The estimated heap size of the objects that read one column. */
    private static final int READER_BYTES = 2 << 10;

    private final ParquetFile file;
    private final int number;
    private final long groupRows;
    private final long uncompressedBytes;
    private final long workingBytes;
    private final long firstPosition;
    private final Projection projection;
    private final Workers workers;
    private final Resources resources;
    private final int windowBytes;
    private final int batchRows;
    private final long batchBytes;
    private final int columnBytes;
    /** Whether a page of each column would take too much heap, so that the columns go through {@link #spilled}. */
    private final boolean tooWide;

    /**
     * The row group's metadata, loaded on the first read. That of all row groups of a wide file may not fit the heap.
     */
    private @Nullable RowGroup group;

    private @Nullable SpilledColumns spilled;

    /** Whether this reads a subset of the columns for a parent reader, which does the pruning and the metrics. */
    private boolean readsColumnSubset;

    private ChunkReader @Nullable [] readers;
    private RowSelection selection = RowSelection.NONE;
    private int[] largestFirst = {};
    private int nextRange;
    private long row;
    private long rangeEnd;
    private double bytesPerRow;
    private boolean waitsWithLargeRow;

    /** A batch of consecutive rows. {@code position} is the index of its first row in the file, counted from 0. */
    public record Rows(Batch batch, long position) {}

    /** Prepares to read the row group that has this number in its file, and this entry in the footer. */
    RowGroupReader(
            ParquetFile file,
            int number,
            RowGroup entry,
            long firstPosition,
            Projection projection,
            Resources resources) {
        boolean kept = projection.request().kept();
        batchRows = kept ? Integer.MAX_VALUE : BATCH_ROWS;
        columnBytes = kept ? KEPT_COLUMN_BYTES : Batch.TARGET_BYTES;
        this.file = file;
        this.number = number;
        this.groupRows = entry.getNum_rows();
        this.firstPosition = firstPosition;
        this.projection = projection;
        this.workers = resources.workers();
        this.resources = resources;
        batchBytes = kept
                ? KEPT_BATCH_BYTES
                : Math.max(
                        LEAST_WINDOW_BYTES,
                        Math.min(Batch.TARGET_BYTES, resources.budget().total() / 8));
        long share = resources.budget().total()
                / 16
                / Math.max(1, projection.leaves().size());
        windowBytes = (int)
                Math.max(LEAST_WINDOW_BYTES, Math.min(share, file.isLocal() ? LOCAL_WINDOW_BYTES : MOST_WINDOW_BYTES));
        long uncompressed = 0;
        for (Leaf leaf : projection.leaves()) {
            uncompressed += Math.max(0, chunk(entry, leaf).getTotal_uncompressed_size());
        }
        uncompressedBytes = uncompressed;
        tooWide = projection.request().schema().length() > 1
                && bufferBytes(entry, projection.leaves(), USUAL_PAGE_BYTES) > mostBufferBytes();
        workingBytes = tooWide ? mostBufferBytes() / 4 : bufferBytes(entry, projection.leaves(), 2 * USUAL_PAGE_BYTES);
    }

    /** Returns the number of rows in the row group, including those that a filter skips. */
    public long rows() {
        return groupRows;
    }

    /** Estimates the heap that reading takes: a fetch window, a page and a dictionary for each column. */
    public long workingBytes() {
        return workingBytes;
    }

    private long bufferBytes(RowGroup entry, List<Leaf> leaves, int pageBytes) {
        long bytes = 0;
        for (Leaf leaf : leaves) {
            ColumnMetaData chunk = chunk(entry, leaf);
            bytes += READER_BYTES
                    + Math.max(0, Math.min(chunk.getTotal_compressed_size(), windowBytes))
                    + Math.max(0, Math.min(chunk.getTotal_uncompressed_size(), pageBytes));
        }
        return bytes;
    }

    private long mostBufferBytes() {
        return Math.max(resources.budget().total() / 2, Runtime.getRuntime().maxMemory() / 4);
    }

    /** Estimates how many more batches {@link #next} will return. Must not be called while that is running. */
    long batchesLeft() {
        long batches = (long) Math.ceil((double) (groupRows - row) / rowsPerBatch());
        if (readers != null) {
            return batches;
        }
        // The size of a row is not known before the columns are opened.
        return Math.max(batches, uncompressedBytes / batchBytes + 1);
    }

    private long rowsPerBatch() {
        return Math.max(1, Math.min(batchRows, (long) (batchBytes / bytesPerRow)));
    }

    /** The next rows, or null at the end. */
    public @Nullable Rows next() {
        return next(true);
    }

    /** Whether the last call of {@link #next(boolean)} gave null only because the next row is large. */
    boolean waitsWithLargeRow() {
        return waitsWithLargeRow;
    }

    /** Returns the next rows. Null at the end, and also if the next row is large and {@code mayBeLarge} is false. */
    @Nullable
    Rows next(boolean mayBeLarge) {
        try {
            if (readers == null) {
                readers = start();
            }
            if (row == rangeEnd && !startRange(readers)) {
                readers = new ChunkReader[0];
                return null;
            }
            return spilled == null ? read(readers, mayBeLarge) : readSpilled(spilled);
        } catch (DamagedDataException e) {
            throw ReadErrors.located(e, file.location(), null);
        }
    }

    /** Whether {@link #next} is sure to return null. */
    boolean isFinished() {
        return readers != null
                && row == rangeEnd
                && nextRange == selection.ranges().size();
    }

    private ChunkReader[] start() {
        if (!readsColumnSubset) {
            group = file.footer().getRow_groups().get(number);
            selection = RowGroupPruner.select(file, group, projection);
            countSkipped();
        }
        if (selection.ranges().isEmpty()) {
            return new ChunkReader[0];
        }
        if (tooWide && !readsColumnSubset) {
            spilled = spillColumns(Objects.requireNonNull(group));
            return new ChunkReader[0];
        }
        return open();
    }

    private SpilledColumns spillColumns(RowGroup entry) {
        StructType schema = projection.request().schema();
        SpilledColumns columns = new SpilledColumns(schema, resources);
        file.attach(columns);
        double allBytes = (double) bufferBytes(entry, projection.leaves(), USUAL_PAGE_BYTES);
        for (int from = 0, to = 0; from < schema.length(); from = to) {
            long bytes = 0;
            for (; to < schema.length() && bytes < workingBytes / 2; to++) {
                bytes += bufferBytes(entry, projection.leavesOf(to), USUAL_PAGE_BYTES);
            }
            Projection part = projection.part(from, to);
            RowGroupReader share = new RowGroupReader(file, number, entry, firstPosition, part, resources);
            share.readsColumnSubset = true;
            share.group = entry;
            share.selection = selection;
            long blockBytes = (long) (Batch.TARGET_BYTES * (bytes / allBytes));
            columns.add(part.request().schema(), share, Math.max(LEAST_WINDOW_BYTES, blockBytes));
        }
        return columns;
    }

    private Rows readSpilled(SpilledColumns columns) {
        workers.checkCancelled();
        Rows rows = advancePast(columns.next((int) Math.min(rangeEnd - row, BATCH_ROWS)));
        if (isFinished()) {
            file.detach(columns);
        }
        return rows;
    }

    private void countSkipped() {
        ReadMetrics metrics = file.metrics();
        metrics.rowsSkipped.add(groupRows - selection.rows());
        if (selection.ranges().isEmpty()) {
            metrics.rowGroupsSkipped.increment();
        } else {
            metrics.rowGroupsRead.increment();
            metrics.pagesSkipped.add(selection.skippedPages());
        }
    }

    private boolean startRange(ChunkReader[] columns) {
        if (nextRange == selection.ranges().size()) {
            return false;
        }
        Range range = selection.ranges().get(nextRange++);
        row = range.from();
        rangeEnd = range.to();
        forEach(columns, row > 0, index -> {
            ChunkReader column = columns[index];
            column.moveTo(
                    range.from(),
                    range.to(),
                    selection.locations().get(column.leaf().field().column()));
        });
        return true;
    }

    private @Nullable Rows read(ChunkReader[] columns, boolean mayBeLarge) {
        workers.checkCancelled();
        int[] limit = {(int) Math.min(rangeEnd - row, rowsPerBatch())};
        forEach(columns, false, index -> limit[0] = columns[index].rowsWithin(limit[0]));
        int rows = limit[0];
        boolean large = rows == 1 && Math.max(bytesPerRow, (double) nextLengths(columns)) > HeapLimit.LARGE_BATCH_BYTES;
        waitsWithLargeRow = large && !mayBeLarge;
        if (waitsWithLargeRow) {
            return null;
        }
        Vector[] vectors = new Vector[columns.length];
        if (large) {
            long[] bytes = {0};
            forEach(columns, false, index -> {
                vectors[index] = columns[index].read(1);
                bytes[0] += vectors[index].bytes(0, vectors[index].size());
                HeapLimit.require("the row takes at least", bytes[0]);
            });
        } else {
            forEach(columns, rows * bytesPerRow >= PARALLEL_BYTES, index -> vectors[index] = columns[index].read(rows));
        }
        return advancePast(projection.assemble(rows, columns, vectors));
    }

    /** Wraps the next rows with their position in the file, and advances past them. */
    private Rows advancePast(StructVector rows) {
        long position = firstPosition + row;
        row += rows.size();
        file.metrics().rowsRead.add(readsColumnSubset ? 0 : rows.size());
        String location = file.location();
        Batch.Origin origin = index -> location + " row " + (position + index + 1);
        return new Rows(new Batch(rows, origin), position);
    }

    private static long nextLengths(ChunkReader[] columns) {
        long bytes = 0;
        for (ChunkReader column : columns) {
            bytes += column.nextLength();
        }
        return bytes;
    }

    /**
     * Runs {@code work} for each column. Threads take columns from a shared counter, so each thread needs only one
     * task.
     */
    private void forEach(ChunkReader[] columns, boolean parallel, IntConsumer work) {
        AtomicInteger next = new AtomicInteger();
        workers.forEach(parallel ? Math.max(1, Math.min(workers.threads(), columns.length)) : 1, thread -> {
            for (int turn = next.getAndIncrement(); turn < columns.length; turn = next.getAndIncrement()) {
                int index = largestFirst[turn];
                try {
                    work.accept(index);
                } catch (RuntimeException e) {
                    String place =
                            e instanceof TooLargeException ? " row " + (firstPosition + columns[index].row() + 1) : "";
                    throw ReadErrors.located(
                            e, file.location() + place, columns[index].leaf().path());
                }
            }
        });
    }

    private ChunkReader[] open() {
        List<Leaf> leaves = projection.leaves();
        Map<Integer, BufferedRange> fetched = fetchSmallChunks(leaves);
        ChunkReader[] columns = new ChunkReader[leaves.size()];
        int largeChunks = 0;
        for (Leaf leaf : leaves) {
            largeChunks += chunk(leaf).getTotal_uncompressed_size() > LEAST_STREAMED_BYTES ? 1 : 0;
        }
        long heldPageBytes = Math.max(
                LEAST_STREAMED_BYTES,
                Math.min(HeapLimit.ROW_BYTES / 2, resources.budget().total() / 8 / Math.max(1, largeChunks)));
        IntFunction<ChunkReader> fresh = i -> {
            Leaf leaf = leaves.get(i);
            BufferedRange window = fetched.getOrDefault(leaf.field().column(), BufferedRange.EMPTY);
            ChunkPages pages =
                    new ChunkPages(file, chunk(leaf), window, windowBytes, heldPageBytes, resources.spillFolder());
            return new ChunkReader(leaf, chunk(leaf), groupRows, columnBytes, pages, file.metrics());
        };
        Arrays.setAll(columns, fresh);
        // A large column that started last would leave the other threads waiting.
        largestFirst = IntStream.range(0, columns.length)
                .boxed()
                .sorted(Comparator.comparingLong(i -> -chunk(leaves.get(i)).getTotal_uncompressed_size()))
                .mapToInt(Integer::intValue)
                .toArray();
        forEach(columns, false, i -> {
            if (columns[i].mayBeConstant() && !columns[i].findConstant(projection.listDefinition(leaves.get(i)))) {
                columns[i] = fresh.apply(i);
            }
            bytesPerRow += columns[i].bytesPerRow();
        });
        return columns;
    }

    /** Fetches in full the chunks that fit in one window, coalescing nearby ones into one request. */
    private Map<Integer, BufferedRange> fetchSmallChunks(List<Leaf> leaves) {
        int most = selection.locations().isEmpty() && !file.isLocal() ? windowBytes : LEAST_WINDOW_BYTES;
        List<Leaf> small = new ArrayList<>();
        for (Leaf leaf : leaves) {
            long size = chunk(leaf).getTotal_compressed_size();
            if (!file.contains(start(leaf), size)) {
                throw ReadErrors.located(
                        new DamagedDataException("the column lies outside the file"), file.location(), leaf.path());
            }
            if (size <= most) {
                small.add(leaf);
            }
        }
        return fetchTogether(small, Math.min(GAP_BYTES, most));
    }

    private Map<Integer, BufferedRange> fetchTogether(List<Leaf> small, int gapBytes) {
        small.sort(Comparator.comparingLong(this::start));
        Map<Integer, BufferedRange> fetched = new HashMap<>();
        for (int first = 0, last = 0; first < small.size(); first = last) {
            long start = start(small.get(first));
            long end = start;
            for (; last < small.size() && start(small.get(last)) - end <= gapBytes; last++) {
                if (end - start >= MOST_REQUEST_BYTES) {
                    break;
                }
                end = Math.max(
                        end, start(small.get(last)) + chunk(small.get(last)).getTotal_compressed_size());
            }
            BufferedRange span = file.read(start, end - start);
            for (Leaf leaf : small.subList(first, last)) {
                fetched.put(leaf.field().column(), span);
            }
        }
        return fetched;
    }

    private long start(Leaf leaf) {
        return ChunkPages.start(chunk(leaf));
    }

    private ColumnMetaData chunk(Leaf leaf) {
        return chunk(Objects.requireNonNull(group), leaf);
    }

    private static ColumnMetaData chunk(RowGroup entry, Leaf leaf) {
        return entry.getColumns().get(leaf.field().column()).getMeta_data();
    }
}
