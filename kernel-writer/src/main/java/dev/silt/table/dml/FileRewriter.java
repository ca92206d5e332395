package dev.silt.table.dml;

import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.parquet.read.ParquetFile;
import dev.silt.columnar.parquet.read.ReadMetrics;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.commit.UncommittedFiles;
import dev.silt.table.model.DataFile;
import dev.silt.table.scan.FileRows;
import dev.silt.table.scan.LogStatistics;
import dev.silt.table.scan.TableScan;
import dev.silt.table.storage.Storage;
import dev.silt.table.write.FileFactory;
import dev.silt.table.write.PartitionWriter;
import dev.silt.table.write.WriteSpec;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites data files with some rows removed or replaced. A file keeps its sort order and tags. Small files of one
 * partition that have neither are combined into one. Thread-safe.
 */
final class FileRewriter implements AutoCloseable {
    /** The most rewritten files that may still be encoding or uploading while the next ones are made. */
    private static final int MAX_FINISHING = 16;

    /** Only smaller files are combined, since rows compress about as well at this size as in any larger file. */
    private static final long SMALL_FILE_BYTES = 8 << 20;

    /** Limits a combined file, since a conflict on any one of its inputs means rewriting all of them. */
    private static final long MOST_JOINED_BYTES = 64 << 20;

    private final WriteSpec spec;
    private final long joinedBytes;
    private final Storage storage;
    private final UncommittedFiles staged;
    private final Consumer<EditOutput> done;
    private final TableScan scan;
    private final FileFactory sorted;
    private final FileFactory unsorted;
    private final StructType dataSchema;
    private final Deque<Copy> finishing = new ArrayDeque<>();

    /** {@code done} is called for each rewritten file once it is durable. */
    FileRewriter(WriteSpec spec, Storage storage, UncommittedFiles staged, Consumer<EditOutput> done) {
        this.joinedBytes = Math.min(MOST_JOINED_BYTES, spec.targetFileSize());
        this.spec = spec.withTargetFileSize(ParquetWriter.UNLIMITED);
        this.storage = storage;
        this.staged = staged;
        this.done = done;
        scan = new TableScan(this.spec.metadata(), storage);
        sorted = new FileFactory(this.spec, storage);
        unsorted = new FileFactory(this.spec.withOrder(List.of()), storage);
        dataSchema = this.spec.dataSchema();
    }

    /** Sorts files into the groups that each become one file. */
    List<List<DataFile>> groups(List<DataFile> files) {
        List<List<DataFile>> groups = new ArrayList<>();
        Map<Map<String, @Nullable String>, List<DataFile>> open = new HashMap<>();
        Map<Map<String, @Nullable String>, Long> openBytes = new HashMap<>();
        for (DataFile file : files) {
            if (!mayJoin(file)) {
                groups.add(List.of(file));
                continue;
            }
            List<DataFile> group = open.get(file.partitionValues());
            if (group == null || openBytes.merge(file.partitionValues(), file.size(), Long::sum) > joinedBytes) {
                group = new ArrayList<>();
                groups.add(group);
                open.put(file.partitionValues(), group);
                openBytes.put(file.partitionValues(), file.size());
            }
            group.add(file);
        }
        return groups;
    }

    /**
     * Rewrites a group as one file.
     *
     * @param editor is called for each batch, on several threads. The actions that it returns run on this thread, in
     *     row order.
     */
    void rewrite(List<DataFile> group, Resources resources, BiFunction<FileRows, Copy, Runnable> editor) {
        Copy copy = new Copy(group, resources);
        Deque<Workers.Task<Runnable>> edits = new ArrayDeque<>();
        try (MemoryBudget.Reservation reservation = resources.budget().reserve()) {
            ParquetWriter out = copy.writer.rows();
            ParallelFiles.read(scan, group, resources, rows -> {
                edits.add(resources.workers().submit(() -> editor.apply(rows, copy)));
                while (edits.size()
                        >= (rows.batch().bytes() > HeapLimit.LARGE_BATCH_BYTES
                                ? 1
                                : resources.workers().threads())) {
                    edits.remove().join().run();
                }
                if (!reservation.resize(out.heldBytes() * 5 / 4)
                        && out.heldBytes() > resources.budget().total() / 16) {
                    out.flush();
                }
            });
            while (!edits.isEmpty()) {
                edits.remove().join().run();
            }
            out.endFile();
        } catch (RuntimeException | Error e) {
            edits.forEach(Workers.Task::discard);
            copy.writer.close();
            throw e;
        }
        synchronized (finishing) {
            finishing.add(copy);
        }
        finishAllBut(sorted.affordableFiles(resources.budget().total(), MAX_FINISHING));
    }

    /** Waits until all copies are durable. */
    void finish() {
        finishAllBut(0);
    }

    @Override
    public void close() {
        finishing.forEach(copy -> copy.writer.close());
    }

    static ParquetFile footer(DataFile file, Storage storage) {
        return TableScan.openFile(file, storage, new ReadMetrics());
    }

    private void finishAllBut(int count) {
        for (Copy copy = oldest(count); copy != null; copy = oldest(count)) {
            try (PartitionWriter writer = copy.writer) {
                DataFile old = copy.files.get(0);
                List<DataFile> files = staged.add(writer.finish()).stream()
                        .map(file -> file.withTags(old.tags()).withClusteringProvider(old.clusteringProvider()))
                        .toList();
                done.accept(EditOutput.replacing(copy.files, files, copy.rowsCopied));
            }
        }
    }

    private @Nullable Copy oldest(int keep) {
        synchronized (finishing) {
            return finishing.size() > keep ? finishing.remove() : null;
        }
    }

    private boolean mayJoin(DataFile file) {
        return file.size() < Math.min(SMALL_FILE_BYTES, joinedBytes / 2)
                && spec.order().isEmpty()
                && file.tags().isEmpty()
                && file.clusteringProvider() == null;
    }

    // Parquet's sorting_columns describe each row group alone. Only Silt's own files are known to be sorted across row
    // groups.
    private boolean isSorted(DataFile file) {
        if (spec.order().isEmpty() || !LogStatistics.isBySilt(file)) {
            return false;
        }
        try (ParquetFile parquet = footer(file, storage)) {
            return parquet.isSortedBy(sorted.storedOrder());
        }
    }

    /** The new version of a group of files. */
    final class Copy {
        private final List<DataFile> files;
        private final PartitionWriter writer;
        private final List<ColumnPath> placementColumns = new ArrayList<>();
        private long rowsCopied;

        private Copy(List<DataFile> files, Resources resources) {
            this.files = files;
            DataFile file = files.get(0);
            spec.metadata().partitionSchema().fieldNames().forEach(name -> placementColumns.add(ColumnPath.of(name)));
            boolean inOrder = isSorted(file);
            if (inOrder) {
                spec.order().forEach(key -> placementColumns.add(key.column()));
            }
            writer = (inOrder ? sorted : unsorted)
                    .open(file.partitionValues(), resources.budget().total() / 3, resources.workers());
        }

        /** The updated rows that cannot keep their position, because a partition value or sort key changed. */
        int[] displaced(Batch before, Batch after) {
            boolean[] differs = new boolean[before.size()];
            for (ColumnPath column : placementColumns) {
                Vector old = column.in(before);
                Vector now = column.in(after);
                for (int row = 0; row < differs.length; row++) {
                    differs[row] |= !KeyIndex.equal(old, row, now, row);
                }
            }
            return RowNumbers.where(differs.length, row -> differs[row]);
        }

        /**
         * Returns the action that writes a batch without its {@code changed} rows, except that the rows at
         * {@code updated} are replaced by {@code updates}.
         */
        Runnable splice(Batch rows, int[] changed, @Nullable Batch updates, int[] updated) {
            int copied = rows.size() - changed.length;
            Iterable<Slice> kept = Splice.of(data(rows), changed, updates == null ? null : data(updates), updated);
            return () -> {
                rowsCopied += copied;
                kept.forEach(writer.rows()::write);
            };
        }

        private StructVector data(Batch rows) {
            return rows.select(dataSchema).asStruct();
        }
    }
}
