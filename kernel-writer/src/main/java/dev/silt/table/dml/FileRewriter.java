package dev.silt.table.dml;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.parquet.read.ParquetFile;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.FileKey;
import dev.silt.table.scan.FileRows;
import dev.silt.table.scan.TableScan;
import dev.silt.table.storage.Storage;
import dev.silt.table.write.FileFactory;
import dev.silt.table.write.PartitionWriter;
import dev.silt.table.write.WriteSpec;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Copies files with some rows left out or replaced, each to one file with its order and tags. Safe for many threads. */
final class FileRewriter implements AutoCloseable {
    /** Copies that may be on their way to the disk while the next ones are made. */
    private static final int MOST_ENDING = 16;

    private final WriteSpec spec;
    private final Storage storage;
    private final StagedFiles staged;
    private final BiConsumer<FileKey, FileEdits.Remainder> done;
    private final TableScan scan;
    private final FileFactory sorted;
    private final FileFactory unsorted;
    private final StructType dataSchema;
    private final Deque<Copy> ending = new ArrayDeque<>();

    /** {@code done} is told of each copy once it is durable. */
    FileRewriter(WriteSpec spec, Storage storage, StagedFiles staged, BiConsumer<FileKey, FileEdits.Remainder> done) {
        this.spec = spec.withTargetFileSize(ParquetWriter.UNLIMITED);
        this.storage = storage;
        this.staged = staged;
        this.done = done;
        scan = new TableScan(this.spec.metadata(), storage);
        sorted = new FileFactory(this.spec, storage);
        unsorted = new FileFactory(this.spec.withOrder(List.of()), storage);
        dataSchema = this.spec.dataSchema();
    }

    /** Shows each batch of a file to {@code editor}, which passes what is to stay to the copy. */
    void rewrite(DataFile file, Resources resources, BiConsumer<FileRows, Copy> editor) {
        Copy copy = new Copy(file, resources);
        try (MemoryBudget.Reservation reservation = resources.budget().reserve()) {
            ParquetWriter out = copy.writer.rows();
            FileLanes.read(scan, file, resources, rows -> {
                editor.accept(rows, copy);
                if (!reservation.resize(out.heldBytes() * 5 / 4)
                        && out.heldBytes() > resources.budget().total() / 16) {
                    out.flush();
                }
            });
            out.endFile();
        } catch (RuntimeException | Error e) {
            copy.writer.close();
            throw e;
        }
        synchronized (ending) {
            ending.add(copy);
        }
        finishAllBut(MOST_ENDING);
    }

    /** Waits until all copies are durable. */
    void finish() {
        finishAllBut(0);
    }

    @Override
    public void close() {
        ending.forEach(copy -> copy.writer.close());
    }

    static ParquetFile footer(DataFile file, Storage storage) {
        try {
            return ParquetFile.open(storage.open(file.storagePath(), file.size()));
        } catch (IOException e) {
            throw SiltException.io("read " + storage.location(file.storagePath()), e);
        }
    }

    private void finishAllBut(int count) {
        for (Copy copy = oldest(count); copy != null; copy = oldest(count)) {
            try (PartitionWriter writer = copy.writer) {
                DataFile old = copy.file;
                List<DataFile> files = staged.add(writer.finish()).stream()
                        .map(file -> file.withTags(old.tags()).withClusteringProvider(old.clusteringProvider()))
                        .toList();
                done.accept(copy.file.key(), new FileEdits.Remainder(files, copy.rowsCopied));
            }
        }
    }

    private @Nullable Copy oldest(int keep) {
        synchronized (ending) {
            return ending.size() > keep ? ending.remove() : null;
        }
    }

    // A footer speaks for each row group alone. In Silt's files the order also runs from one to the next.
    private boolean isSorted(DataFile file) {
        if (spec.order().isEmpty()
                || !file.path().startsWith("silt-", file.path().lastIndexOf('/') + 1)) {
            return false;
        }
        try (ParquetFile parquet = footer(file, storage)) {
            return parquet.isSortedBy(sorted.storedOrder());
        }
    }

    /** The new version of one file. */
    final class Copy {
        private final DataFile file;
        private final PartitionWriter writer;
        private final List<ColumnPath> placing = new ArrayList<>();
        private long rowsCopied;

        private Copy(DataFile file, Resources resources) {
            this.file = file;
            spec.metadata().partitionSchema().fieldNames().forEach(name -> placing.add(ColumnPath.of(name)));
            boolean inOrder = isSorted(file);
            if (inOrder) {
                spec.order().forEach(key -> placing.add(key.column()));
            }
            writer = (inOrder ? sorted : unsorted)
                    .open(file.partitionValues(), resources.budget().total() / 3, resources.workers());
        }

        /** The updated rows that cannot keep their place, since their partition or a sort key changed. */
        int[] displaced(Batch before, Batch after) {
            boolean[] differs = new boolean[before.size()];
            for (ColumnPath column : placing) {
                Vector old = column.in(before);
                Vector now = column.in(after);
                for (int row = 0; row < differs.length; row++) {
                    differs[row] |= !KeyIndex.equal(old, row, now, row);
                }
            }
            return RowNumbers.where(differs.length, row -> differs[row]);
        }

        /**
         * Writes a batch without its {@code changed} rows, except that {@code updates} take the places {@code updated}.
         */
        void write(Batch rows, int[] changed, @Nullable Batch updates, int[] updated) {
            rowsCopied += rows.size() - changed.length;
            Vector kept = Splice.of(data(rows), changed, updates == null ? null : data(updates), updated);
            writer.rows().write(Slice.of(kept));
        }

        private StructVector data(Batch rows) {
            return new StructVector(
                    dataSchema,
                    rows.size(),
                    dataSchema.fieldNames().stream().map(rows::column).toList(),
                    null);
        }
    }
}
