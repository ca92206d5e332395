package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.RowQueue;
import dev.silt.columnar.compute.RowSpan;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.parquet.write.FileSizer.Window;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows into a series of files of a target size.
 *
 * <p>Row groups are cut by a prediction of their stored size and encoded ahead, several at a time. Each is then judged
 * by its real size: one that would make its file miss the target is dropped, with those after it, and cut again.
 */
public final class ParquetWriter implements AutoCloseable {
    /** The target size at which files end only where {@link #endFile} says. */
    public static final long UNLIMITED = Long.MAX_VALUE;

    private static final long ROW_GROUP_BYTES = 128 << 20;
    private static final long EXTRA_BYTES_PER_COLUMN = 2 << 20;
    private static final long MAX_ROW_GROUP_BYTES = 768 << 20;
    private static final int MAX_ENLARGEMENTS = 2;
    private static final int MAX_FINISHING_FILES = 8;
    private static final long UNCOUNTED = -1;

    private final WriteSchema schema;
    private final ParquetOptions options;
    private final Workers workers;
    private final Supplier<OutputFile> newFile;
    private final FileSizer sizer;
    private final long memory;
    private final long rowGroupBytes;
    private final long emptyFileBytes;
    private final RowQueue queue = new RowQueue();
    private final Deque<PendingRowGroup> encoding = new ArrayDeque<>();
    private final List<FileAssembler> files = new ArrayList<>();
    private final List<Workers.Task<WrittenFile>> finishing = new ArrayList<>();
    private @Nullable FileAssembler file;
    private long fileBytes;
    private long encodingBytes;
    private long storedBytes;
    private long unwrittenRows = UNCOUNTED;
    private int misses;

    /**
     * Prepares to write. No file is made before there are rows for it.
     *
     * @param memory the most bytes of rows to hold
     * @param newFile creates each file, on the thread that calls this writer
     */
    public ParquetWriter(
            WriteSchema schema,
            ParquetOptions options,
            long targetFileBytes,
            long memory,
            Workers workers,
            Supplier<OutputFile> newFile) {
        this.schema = schema;
        this.options = options;
        this.workers = workers;
        this.newFile = newFile;
        this.sizer = new FileSizer(targetFileBytes);
        this.memory = memory;
        this.rowGroupBytes = Math.min(
                memory / 9 * 4,
                Math.min(MAX_ROW_GROUP_BYTES, ROW_GROUP_BYTES + schema.leaves().size() * EXTRA_BYTES_PER_COLUMN));
        this.emptyFileBytes = 100 + 28L * schema.elements().size();
        this.fileBytes = emptyFileBytes;
    }

    /** Writes all of a source, which it does not close, to one file, and finishes that. */
    public static WrittenFile writeAll(
            BatchSource source, OutputFile file, ParquetOptions options, Resources resources) {
        WriteSchema schema = new WriteSchema(source.schema());
        try (ParquetWriter writer = new ParquetWriter(
                schema, options, UNLIMITED, resources.budget().total() / 2, resources.workers(), () -> file)) {
            for (Batch batch = source.next(); batch != null; batch = source.next()) {
                writer.write(Slice.of(batch.asStruct()));
            }
            List<WrittenFile> written = writer.finish();
            return written.isEmpty() ? new FileAssembler(file, schema, options).finish() : written.get(0);
        }
    }

    /** Announces how many rows will come before {@link #endFile}, so that they are spread over files of equal size. */
    public void expectRows(long rows) {
        unwrittenRows = rows;
        sizer.follow(0);
    }

    /** Adds rows: a slice of a struct whose first fields are the schema's. Any further fields are not stored. */
    public void write(Slice rows) {
        workers.checkCancelled();
        if (rows.size() > 0) {
            queue.add(rows);
            advance(false);
        }
    }

    /** The bytes of the rows that are not yet in a file. */
    public long heldBytes() {
        return queue.bytes() + encodingBytes;
    }

    /** The bytes that have gone into files. */
    public long storedBytes() {
        return storedBytes;
    }

    /** Writes the rows that are held, though their row group is not full. */
    public void flush() {
        advance(true);
    }

    /** Ends the current file, if there is one, after the rows given so far. */
    public void endFile() {
        flush();
        finishFile();
        unwrittenRows = UNCOUNTED;
    }

    /** Ends the current file and waits until all are durable. Returns them in the order in which they were created. */
    public List<WrittenFile> finish() {
        flush();
        // The last file is finished here, since there is nothing left to do meanwhile.
        FileAssembler last = file;
        file = null;
        WrittenFile lastWritten = last == null ? null : last.finish();
        List<WrittenFile> written = new ArrayList<>();
        for (Workers.Task<WrittenFile> task : finishing) {
            written.add(task.join());
        }
        if (lastWritten != null) {
            written.add(lastWritten);
        }
        return written;
    }

    /** Stops all work and removes the files that are not finished. */
    @Override
    public void close() {
        encoding.descendingIterator().forEachRemaining(PendingRowGroup::discard);
        finishing.forEach(Workers.Task::discard);
        files.forEach(FileAssembler::close);
    }

    private void advance(boolean drain) {
        while (true) {
            // One thread gains nothing by working ahead, and would only hold rows for longer.
            boolean full = encoding.size() > (workers.threads() == 1 ? 0 : workers.threads());
            if (!full && startRowGroup(drain)) {
                continue;
            }
            // Rows that are let go early die young, which spares the collector copying them.
            if (encoding.isEmpty()
                    || !(drain
                            || full
                            || heldBytes() > memory - rowGroupBytes
                            || encoding.getFirst().isEncoded())) {
                return;
            }
            settle(encoding.removeFirst(), drain);
        }
    }

    /** Starts the next row group if its rows are here, taking the groups in progress to come out as predicted. */
    private boolean startRowGroup(boolean drain) {
        if (queue.rows() == 0) {
            return false;
        }
        double bytes = (double) fileBytes;
        long rowsLeft = unwrittenRows;
        for (PendingRowGroup group : encoding) {
            bytes = group.endsFile()
                    ? emptyFileBytes
                    : bytes + sizer.storedBytes(group.rows().bytes());
            rowsLeft -= group.rows().rows();
        }
        double bytesPerRow = Math.max(1, (double) queue.bytes() / queue.rows());
        long room = sizer.memoryBytes(window(bytes, rowsLeft, bytesPerRow).goal() - bytes);
        double fullRows = Math.min(options.rowGroupRows(), rowGroupBytes / bytesPerRow);
        // What is left of the file, or of counted rows, is split evenly, so that no row group is a runt.
        double fileRows = Math.min(
                room / bytesPerRow,
                unwrittenRows == UNCOUNTED && !drain
                        ? Double.POSITIVE_INFINITY
                        : (double) Math.max(rowsLeft, queue.rows()));
        double groups = Math.max(1, Math.rint(fileRows / fullRows));
        long maxRows = groups == 1 ? (long) (1.5 * fullRows) : (long) Math.ceil(fileRows / groups);
        long maxBytes = Math.min(room, rowGroupBytes + rowGroupBytes / 2);
        if (!drain && queue.rows() < maxRows && queue.bytes() < maxBytes && queue.rows() != rowsLeft) {
            return false;
        }
        RowSpan rows = queue.take(maxRows, maxBytes);
        boolean endsFile = rows.bytes() >= room || (queue.rows() > 0 && rows.rows() < maxRows && maxBytes == room);
        encoding.addLast(new PendingRowGroup(rows, endsFile, schema, options, workers));
        encodingBytes += rows.bytes();
        return true;
    }

    private Window window(double bytes, long rowsLeft, double bytesPerRow) {
        return unwrittenRows == UNCOUNTED ? sizer.window() : sizer.window(bytes, rowsLeft, bytesPerRow);
    }

    /** Waits for the oldest row group, and either writes it or cuts it again. */
    private void settle(PendingRowGroup group, boolean drain) {
        RowSpan rows = group.rows();
        List<EncodedChunk> chunks;
        try {
            chunks = group.join();
        } finally {
            group.discard();
        }
        encodingBytes -= rows.bytes();
        long stored = 0;
        for (EncodedChunk chunk : chunks) {
            stored += chunk.fileBytes();
        }
        sizer.observe(rows, stored, false);
        long size = fileBytes + stored;
        Window window = window((double) size, unwrittenRows - rows.rows(), 0);
        boolean moreRows = !drain || queue.rows() > 0 || !encoding.isEmpty();
        boolean tooSmall = group.endsFile() && size < window.low() && moreRows && misses < MAX_ENLARGEMENTS;
        if (tooSmall || (size > window.high() && rows.rows() > 1)) {
            misses++;
            // A miss that repeats is overcorrected, so that rows of very uneven size cannot make this crawl.
            sizer.observe(rows, stored << Math.min(8, Math.max(0, misses - 2 * MAX_ENLARGEMENTS)), true);
            dropRowGroupsInProgress();
            queue.putBack(rows);
            return;
        }
        misses = 0;
        if (file == null) {
            file = new FileAssembler(newFile.get(), schema, options);
            files.add(file);
        }
        file.add(rows, chunks);
        fileBytes = size;
        storedBytes += stored;
        if (unwrittenRows != UNCOUNTED) {
            unwrittenRows -= rows.rows();
        }
        if (size >= window.low()) {
            sizer.follow(size);
            finishFile();
        } else {
            file.syncInBackground(workers);
        }
    }

    private void dropRowGroupsInProgress() {
        while (!encoding.isEmpty()) {
            PendingRowGroup later = encoding.removeLast();
            later.discard();
            queue.putBack(later.rows());
        }
        encodingBytes = 0;
    }

    private void finishFile() {
        FileAssembler full = file;
        if (full != null) {
            if (finishing.size() >= MAX_FINISHING_FILES) {
                finishing.get(finishing.size() - MAX_FINISHING_FILES).join();
                files.remove(0).close();
            }
            finishing.add(workers.offload(full::finish));
            file = null;
            fileBytes = emptyFileBytes;
        }
    }
}
