package dev.silt.table.log;

import dev.silt.columnar.parquet.read.FooterValues;
import dev.silt.columnar.parquet.read.ParquetFile;
import dev.silt.columnar.parquet.read.ParquetReader;
import dev.silt.columnar.parquet.read.ReadRequest;
import dev.silt.columnar.parquet.read.RowGroupReader;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a checkpoint's file, without the row groups that hold only tombstones and the adds of skipped partitions.
 *
 * <p>Silt's own have a {@link CheckpointIndex} for that. Otherwise it first probes each row group, by reading the few small
 * columns that tell. Both serve any condition, which the footer's bounds on the texts of partition values would not.
 */
final class CheckpointRows implements BatchSource {
    /** The most rows that are probed ahead. A larger row group is read without a probe. */
    private static final long MOST_PROBED_ROWS = 1 << 18;

    private final ParquetFile file;
    private final StructType schema;
    private final CheckpointPartitions partitions;
    private final Workers workers;
    private final boolean remote;
    private final Deque<RowGroupReader> rowGroups;
    private final Deque<RowGroupReader> unprobed = new ArrayDeque<>();
    private final Deque<Probe> probes = new ArrayDeque<>();
    private long probedRows;
    private @Nullable RowGroupReader current;

    /** Its task gives the adds of a row group, or null if that must be read whatever they are. */
    private record Probe(long rows, Workers.Task<@Nullable List<CheckpointAdds>> task) {}

    /** Reads these columns. Closing it closes the file. */
    CheckpointRows(
            ParquetFile file, StructType schema, CheckpointPartitions partitions, boolean remote, Resources resources) {
        this.file = file;
        this.schema = schema;
        this.partitions = partitions;
        this.workers = resources.workers();
        this.remote = remote;
        rowGroups = new ArrayDeque<>(ParquetReader.rowGroups(file, ReadRequest.of(schema), resources));
        List<CheckpointIndex.Section> sections = schema.indexOf("remove") >= 0 || rowGroups.size() < 2
                ? List.of()
                : CheckpointIndex.parse(FooterValues.of(file, CheckpointIndex.KEY));
        if (!sections.isEmpty()) {
            skipSections(sections);
        } else if (partitions.maySkip() && rowGroups.size() > 1) {
            unprobed.addAll(ParquetReader.rowGroups(file, ReadRequest.of(probedColumns(schema)), resources));
        }
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        while (current != null || !rowGroups.isEmpty()) {
            if (current == null) {
                RowGroupReader next = rowGroups.remove();
                current = skipsNext() ? null : next;
                continue;
            }
            RowGroupReader.Rows rows = current.next();
            if (rows == null) {
                current = null;
            } else if (hasAction(rows.batch())) {
                return rows.batch();
            }
        }
        return null;
    }

    @Override
    public void close() {
        probes.forEach(probe -> probe.task.discard());
        probes.clear();
        file.close();
    }

    private static boolean hasAction(Batch rows) {
        for (Vector actions : rows.columns()) {
            if (!actions.isAllNull()) {
                return true;
            }
        }
        return false;
    }

    private void skipSections(List<CheckpointIndex.Section> sections) {
        Deque<RowGroupReader> left = new ArrayDeque<>(rowGroups);
        rowGroups.clear();
        for (CheckpointIndex.Section section : sections) {
            List<RowGroupReader> own = new ArrayList<>();
            long rows = 0;
            while (rows < section.rows() && !left.isEmpty()) {
                rows += left.element().rows();
                own.add(left.remove());
            }
            boolean fits = rows == section.rows();
            if (!fits || !section.onlyFiles() || (schema.indexOf("add") >= 0 && !partitions.skipAll(section))) {
                rowGroups.addAll(own);
            }
            if (!fits) {
                // A tool has written the file anew, and kept its metadata.
                break;
            }
        }
        rowGroups.addAll(left);
    }

    private boolean skipsNext() {
        while (!unprobed.isEmpty() && probedRows < MOST_PROBED_ROWS) {
            RowGroupReader rowGroup = unprobed.remove();
            Supplier<@Nullable List<CheckpointAdds>> work = () -> probe(rowGroup);
            // A tiny row group counts for more, which bounds the requests that are open at once.
            long rows = Math.max(rowGroup.rows(), MOST_PROBED_ROWS / 16);
            probes.add(new Probe(rows, remote ? workers.offload(work) : workers.submit(work)));
            probedRows += rows;
        }
        Probe probe = probes.poll();
        if (probe == null) {
            return false;
        }
        probedRows -= probe.rows;
        List<CheckpointAdds> adds = probe.task.join();
        return adds != null && partitions.skipAll(adds);
    }

    private static @Nullable List<CheckpointAdds> probe(RowGroupReader rowGroup) {
        if (rowGroup.rows() > MOST_PROBED_ROWS) {
            return null;
        }
        List<CheckpointAdds> adds = new ArrayList<>();
        for (RowGroupReader.Rows rows; (rows = rowGroup.next()) != null; ) {
            for (int i = 0; i < rows.batch().schema().length(); i++) {
                Vector actions = rows.batch().column(i);
                if (actions.isAllNull()) {
                    continue;
                } else if (!rows.batch().schema().at(i).getName().equals("add")) {
                    return null;
                }
                adds.add(new CheckpointAdds((StructVector) actions));
            }
        }
        return adds;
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
