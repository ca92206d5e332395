package dev.silt.table.engine;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.parquet.read.ParquetReader;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.parquet.write.ParquetOptions;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.parquet.write.WrittenFile;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.statistics.DataFileStatistics;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MetadataColumnSpec;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.DataFileStatus;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Kernel's Parquet handler, on Silt's reader and writer. The default one needs Hadoop. */
record ParquetFiles(Function<String, StoredPath> stores, Supplier<Resources> resources) implements ParquetHandler {
    private static final long TARGET_FILE_BYTES = 128 << 20;

    /** Returns all rows: Kernel's contract leaves the predicate to the caller. */
    @Override
    public CloseableIterator<FileReadResult> readParquetFiles(
            CloseableIterator<FileStatus> files, StructType schema, Optional<Predicate> predicate) {
        return new ParquetBatches(files, new Columns(stores, schema), resources.get());
    }

    @Override
    public CloseableIterator<DataFileStatus> writeParquetFiles(
            String folder, CloseableIterator<FilteredColumnarBatch> batches, List<Column> statisticsColumns)
            throws IOException {
        List<DataFileStatus> statuses = new ArrayList<>();
        try (batches;
                Resources own = resources.get()) {
            if (batches.hasNext()) {
                KernelRows rows = new KernelRows(batches);
                List<String> paths = new ArrayList<>();
                for (WrittenFile file : write(rows, own, () -> create(folder, paths))) {
                    DataFileStatistics statistics = KernelStatistics.of(file, rows.schema(), statisticsColumns);
                    statuses.add(new DataFileStatus(
                            paths.get(statuses.size()),
                            file.bytes(),
                            System.currentTimeMillis(),
                            Optional.of(statistics)));
                }
            }
        }
        return new PlainIterator<>(statuses.iterator());
    }

    @Override
    public void writeParquetFileAtomically(String path, CloseableIterator<FilteredColumnarBatch> batches)
            throws IOException {
        StoredPath target = stores.apply(path);
        try (batches;
                Resources own = resources.get()) {
            target.requireAbsent();
            if (!batches.hasNext()) {
                throw new InvalidCallException("Cannot write " + path + " from no batch, since that gives no schema.");
            }
            try (OutputFile file = target.storage().createAtomically(target.path())) {
                // Kernel writes checkpoints through this method. Use plain encodings, since engines read checkpoints
                // with simpler Parquet readers than they use for data.
                ParquetWriter.writeAll(
                        new KernelRows(batches), file, ParquetOptions.defaults().withPlainEncodings(true), own);
            }
        }
    }

    private static List<WrittenFile> write(KernelRows rows, Resources resources, Supplier<OutputFile> newFile) {
        WriteSchema schema = new WriteSchema(rows.schema());
        long memory = resources.budget().total() / 2;
        try (ParquetWriter writer = new ParquetWriter(
                schema, ParquetOptions.defaults(), TARGET_FILE_BYTES, memory, resources.workers(), newFile)) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                if (batch.size() > 0) {
                    writer.write(Slice.of(batch.asStruct()));
                }
            }
            return writer.finish();
        }
    }

    // The name must not start with "silt-": scans trust such files' statistics, but Kernel rounds those that it puts in
    // the log.
    private OutputFile create(String folder, List<String> paths) {
        String path = folder + "/part-" + UUID.randomUUID() + ".zstd.parquet";
        paths.add(path);
        StoredPath file = stores.apply(path);
        try {
            return file.storage().create(file.path());
        } catch (IOException e) {
            throw StorageException.of("write " + path, e);
        }
    }

    /** The columns that Kernel asks for, one of which may be each row's position in its file. */
    private record Columns(Function<String, StoredPath> stores, StructType schema) implements ParquetBatches.Format {
        @Override
        public ParquetReader open(FileStatus status, Resources resources) {
            StoredPath file = stores.apply(status.getPath());
            StructType stored = new StructType(
                    schema.fields().stream().filter(field -> !isRowIndex(field)).toList());
            try {
                long size =
                        status.getSize() > 0 ? status.getSize() : file.require().size();
                return ParquetReader.open(file.storage().open(file.path(), size), stored, resources);
            } catch (IOException e) {
                throw StorageException.of("read " + status.getPath(), e);
            }
        }

        @Override
        public ColumnarBatch show(Batch batch, long position) {
            Iterator<Vector> stored = batch.columns().iterator();
            List<VectorColumn> columns = new ArrayList<>();
            for (StructField field : schema.fields()) {
                columns.add(VectorColumn.of(
                        isRowIndex(field)
                                ? LongVector.of(
                                        LongType.LONG,
                                        LongStream.range(position, position + batch.size())
                                                .toArray())
                                : stored.next()));
            }
            return new KernelBatch(schema, batch.size(), columns);
        }

        private static boolean isRowIndex(StructField field) {
            return field.getMetadataColumnSpec() == MetadataColumnSpec.ROW_INDEX;
        }
    }
}
