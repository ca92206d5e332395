package dev.silt.table.log;

import dev.silt.table.engine.RangeStream;
import dev.silt.table.engine.StoredPath;
import dev.silt.table.model.Json;
import dev.silt.table.storage.FileInfo;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** A large JSON file of the log as batches of whole lines, of which it holds one at a time. */
final class LargeLogFile implements CloseableIterator<ColumnarBatch> {
    private static final int BATCH_BYTES = 2 << 20;

    private final LogFolder folder;
    private final FileInfo file;
    private final StructType schema;
    private final boolean backwards;
    private final RangeStream stream;

    /** The bytes that are still to be read. */
    private long from;

    private long to;
    private long lines;
    private @Nullable Object firstLine;

    /** With {@code backwards}, the last batch comes first, as a replay needs it. */
    LargeLogFile(LogFolder folder, FileInfo file, StructType schema, boolean backwards) throws IOException {
        this.folder = folder;
        this.file = file;
        this.schema = schema;
        this.backwards = backwards;
        stream = new RangeStream(new StoredPath(folder.storage(), file.path()), file.size());
        to = file.size();
    }

    @Override
    public boolean hasNext() {
        return from < to;
    }

    @Override
    public ColumnarBatch next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        try {
            List<@Nullable Object> batch = parse(readLines());
            firstLine = !batch.isEmpty() && (backwards || lines == 0) ? batch.get(0) : firstLine;
            lines += batch.size();
            if (!hasNext() && LogFolder.isCommit(file)) {
                CommitStamp.check(firstLine, lines, LogFolder.version(file));
            }
            return KernelColumn.batch(schema, batch);
        } catch (IOException | IllegalArgumentException e) {
            throw folder.unreadable(file.path(), e);
        }
    }

    @Override
    public void close() {
        stream.close();
    }

    private byte[] readLines() throws IOException {
        for (long wanted = BATCH_BYTES; ; wanted *= 2) {
            byte[] bytes = new byte[Math.toIntExact(Math.min(wanted, to - from))];
            stream.seek(backwards ? to - bytes.length : from);
            stream.readFully(bytes, 0, bytes.length);
            int length = bytes.length == to - from ? bytes.length : wholeLines(bytes);
            if (length > 0 && backwards) {
                to -= length;
                return Arrays.copyOfRange(bytes, bytes.length - length, bytes.length);
            } else if (length > 0) {
                from += length;
                return Arrays.copyOf(bytes, length);
            }
        }
    }

    /** The number of bytes without the line that is cut off. */
    private int wholeLines(byte[] bytes) {
        int length = bytes.length;
        while (length > 0 && bytes[backwards ? bytes.length - length : length - 1] != '\n') {
            length--;
        }
        return length;
    }

    private List<@Nullable Object> parse(byte[] json) throws IOException {
        try {
            return Json.readLazily(json);
        } catch (IOException inBatch) {
            // Parse the file again from its start, so that the error has the right line number.
            stream.seek(0);
            Json.readEach(stream, line -> {});
            throw new IllegalArgumentException("it does not have one action on each line", inBatch);
        }
    }
}
