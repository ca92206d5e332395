package dev.silt.table.log;

import dev.silt.columnar.parquet.read.ParquetReader;
import dev.silt.columnar.parquet.read.ReadRequest;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the Parquet files of a checkpoint for Kernel, one after another. Closing it closes the resources. */
final class CheckpointReader implements CloseableIterator<FileReadResult> {
    private final LogFolder folder;
    private final Deque<FileStatus> files;
    private final StructType schema;
    private final Resources resources;
    private @Nullable ParquetReader reader;
    private @Nullable FileReadResult next;

    CheckpointReader(LogFolder folder, List<FileStatus> files, StructType schema, Resources resources) {
        this.folder = folder;
        this.files = new ArrayDeque<>(files);
        this.schema = schema;
        this.resources = resources;
    }

    @Override
    public boolean hasNext() {
        while (next == null && !files.isEmpty()) {
            FileStatus file = files.getFirst();
            if (reader == null) {
                reader = open(file);
            }
            Batch batch = reader.next();
            if (batch != null) {
                next = new FileReadResult(KernelBatch.of(batch), file.getPath());
            } else {
                closeReader();
                files.removeFirst();
            }
        }
        return next != null;
    }

    @Override
    public FileReadResult next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        FileReadResult result = Objects.requireNonNull(next);
        next = null;
        return result;
    }

    @Override
    public void close() {
        try (resources) {
            closeReader();
        }
    }

    private ParquetReader open(FileStatus file) {
        String path = KernelEngine.storagePath(file.getPath());
        try {
            return ParquetReader.open(
                    folder.storage().open(path, file.getSize()),
                    parquet -> ReadRequest.of(ParsedStatistics.added(schema, parquet)),
                    resources);
        } catch (IOException e) {
            throw folder.unreadable(path, e);
        }
    }

    private void closeReader() {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
