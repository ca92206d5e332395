package dev.silt.table.log;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.parquet.read.FooterValues;
import dev.silt.columnar.parquet.read.ParquetFile;
import dev.silt.columnar.parquet.read.ParquetReader;
import dev.silt.columnar.parquet.read.ReadRequest;
import dev.silt.columnar.parquet.read.RowGroupReader;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a checkpoint's Parquet file, without the adds of the partitions that a replay skips.
 *
 * <p>Whole sections are skipped by the {@link CheckpointIndex}, if the file has one. Each remaining row group is probed:
 * a few small columns are read first, and show which of its rows are needed. The other columns are read only if there are
 * such rows. Both steps serve any filter, which the footer's bounds on the texts of partition values would not.
 */
final class CheckpointRows implements BatchSource {
    /** The most rows that are probed ahead. A larger row group is not probed, but filtered as it is read. */
    private static final long MOST_PROBED_ROWS = 1 << 18;

    /** A row group of which at most this many rows are needed is read ahead, on another thread. */
    private static final int MOST_ROWS_READ_AHEAD = 1 << 11;

    private static final int ROW_GROUPS_AHEAD = 3;

    private final ParquetFile file;
    private final StructType schema;
    private final CheckpointPartitions partitions;
    private final Workers workers;
    private final boolean remote;

    // The row groups go through these three queues, in the order of the file.
    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private final Deque<Probe> probes = new ArrayDeque<>();
    private final Deque<Read> reads = new ArrayDeque<>();

    private long probedRows;

    /** A row group, with a reader of its probed columns, or null if it is not probed. */
    private record Waiting(
            RowGroupReader rowGroup, @Nullable RowGroupReader probed) {}

    /** A row group, with the task that reads its probed columns, or null if it is not probed. */
    private record Probe(RowGroupReader rowGroup, Workers.@Nullable Task<Deque<Batch>> task) {
        /** A tiny row group counts for more than its rows, which bounds the requests that are open at once. */
        long weight() {
            return Math.max(rowGroup.rows(), MOST_PROBED_ROWS / 16);
        }
    }

    /** Reads these columns. Closing it closes the file. */
    CheckpointRows(
            ParquetFile file, StructType schema, CheckpointPartitions partitions, boolean remote, Resources resources) {
        this.file = file;
        this.schema = schema;
        this.partitions = partitions;
        this.workers = resources.workers();
        this.remote = remote;
        List<RowGroupReader> rowGroups = ParquetReader.rowGroups(file, ReadRequest.of(schema), resources);
        BitSet kept = keptByIndex(rowGroups);
        // For a few row groups, a probe's extra requests would cost more than it can save.
        List<RowGroupReader> probed = partitions.maySkip() && kept.cardinality() > 2
                ? ParquetReader.rowGroups(file, ReadRequest.of(probedColumns(schema)), resources)
                : null;
        for (int number = kept.nextSetBit(0); number >= 0; number = kept.nextSetBit(number + 1)) {
            RowGroupReader rowGroup = rowGroups.get(number);
            waiting.add(new Waiting(
                    rowGroup, probed == null || rowGroup.rows() > MOST_PROBED_ROWS ? null : probed.get(number)));
        }
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        for (startReads(); !reads.isEmpty(); startReads()) {
            Batch batch = reads.element().next();
            if (batch != null) {
                return batch;
            }
            reads.remove();
        }
        return null;
    }

    @Override
    public void close() {
        probes.forEach(probe -> discard(probe.task));
        reads.forEach(read -> discard(read.task));
        probes.clear();
        reads.clear();
        file.close();
    }

    private static void discard(Workers.@Nullable Task<?> task) {
        if (task != null) {
            task.discard();
        }
    }

    private static boolean hasAction(Batch rows) {
        for (Vector actions : rows.columns()) {
            if (!actions.isAllNull()) {
                return true;
            }
        }
        return false;
    }

    /** The numbers of the row groups that the file's index, if it has one, does not rule out. */
    private BitSet keptByIndex(List<RowGroupReader> rowGroups) {
        List<CheckpointIndex.Section> sections = schema.indexOf("remove") >= 0 || rowGroups.size() < 2
                ? List.of()
                : CheckpointIndex.parse(FooterValues.of(file, CheckpointIndex.KEY));
        BitSet kept = new BitSet();
        int next = 0;
        for (CheckpointIndex.Section section : sections) {
            int end = next;
            long rows = 0;
            while (rows < section.rows() && end < rowGroups.size()) {
                rows += rowGroups.get(end++).rows();
            }
            if (rows != section.rows()) {
                // A tool has rewritten the file with other row groups, and kept its metadata.
                break;
            }
            if (!section.onlyFiles() || (schema.indexOf("add") >= 0 && !partitions.skipAll(section))) {
                kept.set(next, end);
            }
            next = end;
        }
        kept.set(next, rowGroups.size());
        return kept;
    }

    private void startReads() {
        while (reads.size() < ROW_GROUPS_AHEAD && !(waiting.isEmpty() && probes.isEmpty())) {
            startProbes();
            Probe probe = probes.remove();
            probedRows -= probe.weight();
            BitSet needed = probe.task == null ? null : select(probe.task.join());
            if (needed == null || !needed.isEmpty()) {
                reads.add(new Read(probe.rowGroup, needed));
            }
        }
    }

    private void startProbes() {
        while (!waiting.isEmpty() && probedRows < MOST_PROBED_ROWS) {
            Waiting next = waiting.remove();
            RowGroupReader probed = next.probed;
            Probe probe = new Probe(next.rowGroup, probed == null ? null : readAll(() -> batchOf(probed.next())));
            probes.add(probe);
            probedRows += probe.weight();
        }
    }

    private static @Nullable Batch batchOf(RowGroupReader.@Nullable Rows rows) {
        return rows == null ? null : rows.batch();
    }

    private Workers.Task<Deque<Batch>> readAll(Supplier<@Nullable Batch> source) {
        Supplier<Deque<Batch>> work = () -> {
            Deque<Batch> batches = new ArrayDeque<>();
            for (Batch batch; (batch = source.get()) != null; ) {
                batches.add(batch);
            }
            return batches;
        };
        return remote ? workers.offload(work) : workers.submit(work);
    }

    /** The rows of a probed row group that are needed. */
    private BitSet select(Deque<Batch> batches) {
        BitSet needed = new BitSet();
        int first = 0;
        for (Batch batch : batches) {
            BitSet rows = partitions.select(batch);
            for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
                needed.set(first + row);
            }
            first += batch.size();
        }
        return needed;
    }

    /** Reads all columns of a row group, and keeps the rows that are needed. */
    private final class Read {
        private final RowGroupReader rowGroup;

        /** Null if the row group was not probed. */
        private final @Nullable BitSet needed;

        private final Workers.@Nullable Task<Deque<Batch>> task;
        private int done;

        Read(RowGroupReader rowGroup, @Nullable BitSet needed) {
            this.rowGroup = rowGroup;
            this.needed = needed;
            task = needed != null && needed.cardinality() <= MOST_ROWS_READ_AHEAD ? readAll(this::decode) : null;
        }

        @Nullable
        Batch next() {
            return task == null ? decode() : task.join().poll();
        }

        private @Nullable Batch decode() {
            while (true) {
                Batch batch = batchOf(rowGroup.next());
                if (batch == null || (!partitions.maySkip() && hasAction(batch))) {
                    return batch;
                }
                BitSet rows;
                if (needed == null) {
                    rows = partitions.select(batch);
                } else {
                    rows = needed.get(done, done + batch.size());
                    done += batch.size();
                }
                if (!rows.isEmpty()) {
                    int count = rows.cardinality();
                    return count == batch.size()
                            ? batch
                            : Gather.rows(batch, rows.stream().toArray(), 0, count);
                }
            }
        }
    }

    /** Two fields of an add, and one of each other kind of action, which shows whether there is one. */
    private static StructType probedColumns(StructType schema) {
        List<StructField> columns = new ArrayList<>();
        for (StructField column : schema.fields()) {
            StructType action = (StructType) column.getDataType();
            columns.add(column.withDataType(new StructType(
                    column.getName().equals("add")
                            ? List.of(action.get("partitionValues"), action.get("size"))
                            : List.of(action.at(0)))));
        }
        return new StructType(columns);
    }
}
