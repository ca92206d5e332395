package dev.silt.table.engine;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads Parquet files for Kernel, one after another. Closing it closes the files' iterator and the resources. */
public final class ParquetBatches implements CloseableIterator<FileReadResult> {
    private final CloseableIterator<FileStatus> files;
    private final Format format;
    private final Resources resources;
    private @Nullable BatchSource reader;
    private String path = "";
    private long position;
    private @Nullable FileReadResult next;

    /** Opens a file, and converts its batches to Kernel's. */
    public interface Format {
        /** Opens a file, on the thread that iterates. */
        BatchSource open(FileStatus file, Resources resources);

        /** Converts a batch whose first row is at {@code position} in its file. */
        ColumnarBatch show(Batch batch, long position);
    }

    /** Opens no file yet. */
    public ParquetBatches(CloseableIterator<FileStatus> files, Format format, Resources resources) {
        this.files = files;
        this.format = format;
        this.resources = resources;
    }

    @Override
    public boolean hasNext() {
        while (next == null && (reader != null || files.hasNext())) {
            if (reader == null) {
                FileStatus file = files.next();
                path = file.getPath();
                position = 0;
                reader = format.open(file, resources);
            }
            Batch batch = reader.next();
            if (batch == null) {
                closeReader();
            } else {
                next = new FileReadResult(format.show(batch, position), path);
                position += batch.size();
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
    public void close() throws IOException {
        try (resources;
                files) {
            closeReader();
        }
    }

    private void closeReader() {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
