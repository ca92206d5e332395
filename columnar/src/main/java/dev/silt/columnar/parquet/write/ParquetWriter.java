package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.RowQueue;
import dev.silt.columnar.compute.RowSpan;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.parquet.write.FileSizer.Window;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows into a series of Parquet files of a target size.
 *
 * <p>Rows are encoded as they arrive, a {@link Stripe} at a time, while the caller produces the next. So only
 * compressed pages and dictionaries are held until a row group ends.
 *
 * <p>The stripe that should fill a file is sized by an estimate, and checked once it is encoded. If the file is still
 * too small another stripe follows. If it is too large, the stripe is rolled back and cut again.
 */
public final class ParquetWriter implements AutoCloseable {
    /** A target size with which a file ends only at {@link #endFile} or {@link #finish}. */
    public static final long UNLIMITED = Long.MAX_VALUE;

    private static final long ROW_GROUP_BYTES = 128 << 20;
    private static final long EXTRA_BYTES_PER_COLUMN = 2 << 20;
    private static final long MAX_ROW_GROUP_BYTES = 768 << 20;

    /**
     * A trade-off: small stripes are collected while still in the young generation, and large ones keep threads busy.
     */
    private static final long STRIPE_BYTES_PER_THREAD = 5 << 20;

    /** A stripe of wide rows may take up to this much to give each column a full page. */
    private static final long MAX_WIDE_STRIPE_BYTES = 48 << 20;

    /**
     * With less memory than this per column, the dictionaries do not all fit at once, so each row group is one stripe.
     */
    private static final long MEMORY_PER_DICTIONARY = 2 << 20;

    /** A file of very many column chunks ends early if its footer passes both this and a share of the memory. */
    private static final long LEAST_FOOTER_LIMIT = 16 << 20;

    /** After this many overshoots in a row, each further one doubles the correction to the size estimate. */
    private static final int OVERSHOOTS_BEFORE_DOUBLING = 4;

    private static final RowSpan NO_ROWS = new RowSpan(List.of(), 0, 0);
    private static final int MAX_FINISHING_FILES = 8;
    /** About the heap that a file takes for each of its columns until it is finished. */
    private static final long FILE_BYTES_PER_COLUMN = 2 << 10;

    private static final long UNCOUNTED = -1;

    private final WriteSchema schema;
    private final ParquetOptions options;
    private final Workers workers;
    private final Supplier<OutputFile> newFile;
    private final FileSizer sizer;
    private final long memory;
    private final long rowGroupBytes;
    private final boolean striped;
    private final long emptyFileBytes;
    private final long mostFooterBytes;
    private final RowQueue queue = new RowQueue();
    private final RowGroupEncoder group;
    private final List<FileAssembler> files = new ArrayList<>();
    private final List<Workers.Task<WrittenFile>> finishing = new ArrayList<>();
    private UnaryOperator<WrittenFile> summary = UnaryOperator.identity();
    private @Nullable FileAssembler file;
    private @Nullable Stripe encoding;
    private long fileBytes;
    private long groupBytes;
    private long storedBytes;
    private long unwrittenRows = UNCOUNTED;
    private int overshoots;
    private int undershoots;
    private boolean groupMustEnd;

    /**
     * Creates a writer. No file is created until there are rows for it.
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
        this.group = new RowGroupEncoder(schema, options, memory / 2, workers);
        this.striped = memory / MEMORY_PER_DICTIONARY >= schema.leaves().size();
        this.rowGroupBytes = Math.min(
                striped ? memory : memory / 9 * 4,
                Math.min(MAX_ROW_GROUP_BYTES, ROW_GROUP_BYTES + schema.leaves().size() * EXTRA_BYTES_PER_COLUMN));
        this.emptyFileBytes = 100 + 28L * schema.elements().size();
        this.fileBytes = emptyFileBytes;
        this.mostFooterBytes = targetFileBytes == UNLIMITED ? Long.MAX_VALUE : Math.max(LEAST_FOOTER_LIMIT, memory / 3);
    }

    /** How many files of this schema, up to {@code wanted}, may be unfinished at once within a small share of the memory. */
    public static int affordableFiles(WriteSchema schema, long memory, int wanted) {
        long share = Math.max(memory / 8, Batch.TARGET_BYTES);
        return (int) Math.max(
                1,
                Math.min(
                        wanted, share / (FILE_BYTES_PER_COLUMN * schema.leaves().size())));
    }

    /**
     * Sets a function to apply to each finished file, for example to drop unneeded bounds. It may run on any thread.
     */
    public void summariseWith(UnaryOperator<WrittenFile> newSummary) {
        summary = newSummary;
    }

    /** Writes a whole source to one file and finishes it, even if there are no rows. The source is not closed. */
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
        queue.add(schema.stored(rows));
        advance(false);
    }

    /** Returns the heap bytes of the rows and pages that have not been written to a file yet. */
    public long heldBytes() {
        return queue.bytes()
                + group.heldBytes()
                + (encoding == null ? 0 : encoding.rows().bytes());
    }

    /** The bytes that have gone into files. */
    public long storedBytes() {
        return storedBytes;
    }

    /** Writes the buffered rows, and ends their row group even if it is not full. */
    public void flush() {
        advance(true);
        group.release();
    }

    /** Writes the rows that are held, and adds metadata to the footer of their file. There must be such a file. */
    public void addKeyValue(String key, String value) {
        flush();
        Objects.requireNonNull(file).addKeyValue(key, value);
    }

    /** Ends the current file, if there is one, after the rows given so far. */
    public void endFile() {
        flush();
        finishFile();
        fileBytes = emptyFileBytes;
        unwrittenRows = UNCOUNTED;
    }

    /** Ends the current file and waits until all are durable. Returns them in the order in which they were created. */
    public List<WrittenFile> finish() {
        flush();
        // Finish the last file on this thread, since there is no other work to overlap with it.
        FileAssembler last = file;
        file = null;
        WrittenFile lastWritten = last == null ? null : summary.apply(last.finish());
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
        group.discard();
        finishing.forEach(Workers.Task::discard);
        files.forEach(FileAssembler::close);
    }

    private void advance(boolean drain) {
        Stripe stripe = encoding == null ? startStripe(drain) : encoding;
        while (stripe != null) {
            // With one thread, queuing further rows would only hold them in memory for longer.
            boolean hasNext = queue.bytes() >= stripe.rows().bytes()
                    || (queue.rows() > 0 && queue.rows() + stripe.rows().rows() == unwrittenRows);
            if (!(drain || hasNext || workers.threads() == 1 || group.isEncoded() || hasLargeRows(stripe.rows()))) {
                return;
            }
            Runnable store = acceptOrRollBack(stripe);
            // Other threads encode the next stripe while this one writes to the file.
            stripe = startStripe(drain);
            store.run();
        }
    }

    /** Starts encoding the next stripe, or returns null if too few rows are queued. */
    private @Nullable Stripe startStripe(boolean drain) {
        boolean onlyEnds = group.rows() > 0 && (groupMustEnd || (drain && queue.rows() == 0));
        groupMustEnd = false;
        encoding = onlyEnds ? new Stripe(NO_ROWS, group.rows(), true, false) : queue.rows() == 0 ? null : cut(drain);
        if (encoding != null) {
            group.start(encoding);
        }
        return encoding;
    }

    /** Takes the rows of the next stripe, or returns null if they have not all come. */
    private @Nullable Stripe cut(boolean drain) {
        double bytes = (double) fileBytes + groupBytes;
        double bytesPerRow = Math.max(1, (double) queue.bytes() / queue.rows());
        double room = Math.scalb(
                (double) sizer.memoryBytes(
                        window(bytes, unwrittenRows, bytesPerRow).goal() - bytes),
                Math.max(0, undershoots - 1));
        double rowsLeft = unwrittenRows == UNCOUNTED && !drain
                ? Double.POSITIVE_INFINITY
                : (double) Math.max(unwrittenRows, queue.rows());

        // Split the remaining rows evenly among row groups, so that the last is not much smaller than the others.
        double fileRows = group.rows() + Math.min(room / bytesPerRow, rowsLeft);
        double fullRows = Math.min(options.rowGroupRows(), rowGroupBytes / bytesPerRow);
        double groups = Math.max(1, Math.rint(fileRows / fullRows));
        // With an unlimited file size there are so many groups that the quotient has a rounding error. Subtracting 1e-6
        // keeps that from adding a row.
        long groupRows = groups == 1 ? (long) (1.5 * fullRows) : (long) Math.ceil(fileRows / groups - 1e-6);
        long groupRowsLeft = groupRows - group.rows();
        long groupBytesLeft = rowGroupBytes + rowGroupBytes / 2 - group.rowBytes();

        long stripeRows = stripeRows(bytesPerRow);
        boolean isLast = !striped || Math.min((double) groupRowsLeft, fileRows - group.rows()) <= 1.5 * stripeRows;
        long maxRows = isLast ? groupRowsLeft : stripeRows;
        long maxBytes = (long)
                Math.min(Math.min(room, (double) groupBytesLeft), striped ? 2.0 * stripeRows * bytesPerRow : room);
        if (!drain && queue.rows() < maxRows && queue.bytes() < maxBytes && queue.rows() != unwrittenRows) {
            return null;
        }
        RowSpan rows = queue.take(maxRows, maxBytes);
        boolean cutByBytes = rows.bytes() >= maxBytes || (queue.rows() > 0 && rows.rows() < maxRows);
        boolean endsGroup = !striped
                || rows.rows() >= groupRowsLeft
                || rows.rows() >= rowsLeft
                || (cutByBytes && maxBytes == groupBytesLeft)
                || group.heldBytes() > memory / 2
                || (hasLargeRows(rows) && group.heldBytes() + rows.bytes() > memory / 4);
        return new Stripe(
                rows, (long) Math.min((double) groupRows, fileRows), endsGroup, cutByBytes && maxBytes == (long) room);
    }

    /** Large rows are encoded before the caller may add more, and end their row group early, to limit memory use. */
    private static boolean hasLargeRows(RowSpan rows) {
        return rows.bytes() > HeapLimit.LARGE_BATCH_BYTES && rows.bytes() / rows.rows() > HeapLimit.LARGE_ROW_BYTES;
    }

    /** Returns the rows for a stripe: a multiple of the page size, if memory allows a whole page. */
    private long stripeRows(double bytesPerRow) {
        double bytes = Math.max(
                (double) STRIPE_BYTES_PER_THREAD * Math.max(2, workers.threads()),
                Math.min(MAX_WIDE_STRIPE_BYTES, options.pageRows() * bytesPerRow));
        long rows = (long) Math.ceil(Math.min(bytes, memory / 8.0) / bytesPerRow);
        return rows < options.pageRows() ? rows : rows - rows % options.pageRows();
    }

    private Window window(double bytes, long rowsLeft, double bytesPerRow) {
        return unwrittenRows == UNCOUNTED ? sizer.window() : sizer.window(bytes, rowsLeft, bytesPerRow);
    }

    /**
     * Waits for a stripe, and rolls it back if it makes the file too large. Returns the file write that must follow.
     */
    private Runnable acceptOrRollBack(Stripe stripe) {
        group.join();
        encoding = null;
        RowSpan rows = stripe.rows();
        Window window = measure(rows);
        if (!stripe.seals() && fileBytes + group.storedBytes() >= window.low()) {
            group.seal();
            window = measure(rows);
        }
        long stored = group.storedBytes();
        long size = fileBytes + stored;
        if (size > window.high() && rows.rows() > 0 && group.rows() > 1) {
            // Overcorrect after repeated overshoots, so that rows of very uneven size do not cause many retries.
            long added = Math.max(1, stored - groupBytes)
                    << Math.min(8, Math.max(0, ++overshoots - OVERSHOOTS_BEFORE_DOUBLING));
            sizer.observe(rows.rows(), rows.bytes(), added, true);
            group.drop(stripe);
            groupMustEnd = true;
            undershoots = 0;
            queue.putBack(rows);
            return () -> {};
        }
        overshoots = 0;
        if (unwrittenRows != UNCOUNTED) {
            unwrittenRows -= rows.rows();
        }
        boolean isFull =
                size >= window.low() || (stripe.endsGroup() && file != null && file.footerBytes() > mostFooterBytes);
        undershoots = stripe.fillsFile() && !isFull ? undershoots + 1 : 0;
        groupBytes = stored;
        return isFull || stripe.endsGroup() ? endRowGroup(isFull) : () -> {};
    }

    /** Updates the size estimates from the row group so far, and returns the sizes at which its file is complete. */
    private Window measure(RowSpan lastStripe) {
        long stored = group.storedBytes();
        if (lastStripe.rows() > 0) {
            sizer.observe(group.rows(), group.rowBytes(), stored, false);
        }
        return window((double) fileBytes + stored, unwrittenRows - lastStripe.rows(), 0);
    }

    private Runnable endRowGroup(boolean endsFile) {
        int rows = group.rows();
        List<EncodedChunk> chunks = group.finish();
        if (group.heldBytes() > memory / 4) {
            group.release();
        }
        storedBytes += groupBytes;
        fileBytes += groupBytes;
        groupBytes = 0;
        if (endsFile) {
            sizer.follow(fileBytes);
            fileBytes = emptyFileBytes;
        }
        return () -> {
            if (file == null) {
                file = new FileAssembler(newFile.get(), schema, options);
                files.add(file);
            }
            file.add(rows, chunks);
            if (endsFile) {
                finishFile();
            } else {
                file.syncInBackground(workers);
            }
        };
    }

    private void finishFile() {
        FileAssembler full = file;
        if (full != null) {
            int most = affordableFiles(schema, memory, MAX_FINISHING_FILES);
            if (finishing.size() >= most) {
                finishing.get(finishing.size() - most).join();
                files.remove(0).close();
            }
            finishing.add(workers.offload(() -> summary.apply(full.finish())));
            file = null;
        }
    }
}
