package dev.silt.columnar.parquet.read;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.Internal;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads many files, and the row groups in each, in parallel, and returns the results in order.
 *
 * <p>Each task opens one file or decodes one batch, and only {@link #next} starts tasks. So read-ahead is bounded in
 * bytes and in open files, and no new work starts once the caller stops calling.
 *
 * @param <T> the result for each batch, computed on the thread that decoded it
 */
@Internal
public final class ReadAhead<T> implements AutoCloseable {
    private static final long BUDGET_PER_ROW_GROUP = 8 << 20;
    private static final long READY_BYTES_PER_THREAD = 8 << 20;

    private final Iterator<Supplier<Source<T>>> files;
    private final ToLongFunction<T> weight;
    private final Resources resources;
    private final MemoryBudget.Reservation reservation;
    private final boolean remote;
    private final int maxActiveRowGroups;
    private final int filesAhead;
    private final long mostReadyBytes;
    private final Set<ParquetFile> open = ConcurrentHashMap.newKeySet();
    private final Deque<Workers.Task<List<RowGroupRead>>> opening = new ArrayDeque<>();
    private final Deque<RowGroupRead> waiting = new ArrayDeque<>();
    private final Deque<RowGroupRead> active = new ArrayDeque<>();
    private long readyBytes;
    private long workingBytes;
    private double filesDone;
    private boolean closed;
    private boolean ofTable;

    /**
     * A file that has just been opened, and that the reader now owns.
     *
     * @param finish turns a batch into its result, or returns null to drop it; it is called on several threads at
     *     once
     */
    public record Source<T>(ParquetFile file, ReadRequest request, Function<RowGroupReader.Rows, @Nullable T> finish) {}

    /**
     * Creates the reader without opening any file.
     *
     * @param weight gives the heap bytes of a result
     * @param requestsAtOnce the limit on concurrent requests to the store. Above 1, tasks that wait for the store
     *     run on threads of their own, as memory allows.
     */
    public ReadAhead(
            Iterator<Supplier<Source<T>>> files, ToLongFunction<T> weight, int requestsAtOnce, Resources resources) {
        this.files = files;
        this.weight = weight;
        this.resources = resources;
        int threads = resources.workers().threads();
        long budget = resources.budget().total();
        reservation = resources.budget().reserve();
        remote = requestsAtOnce > 1;
        maxActiveRowGroups = (int) Math.max(
                1, Math.min(Math.max(2L * threads - 1, requestsAtOnce / 4), budget / BUDGET_PER_ROW_GROUP));
        filesAhead =
                (int) Math.max(maxActiveRowGroups, Math.min(requestsAtOnce, budget / 4 / ParquetFile.WHOLE_FILE_BYTES));
        mostReadyBytes = Math.min(
                (remote ? Math.max(threads, maxActiveRowGroups) : threads) * READY_BYTES_PER_THREAD, budget / 8);
    }

    /** The next result, or null at the end. */
    public @Nullable T next() {
        try {
            return poll();
        } catch (BadInputException e) {
            // Subclasses report a bad row or a fault in the caller's filter, which does not mean that the file is
            // damaged.
            throw ofTable && e.getClass() == BadInputException.class ? new DamagedTableException(e.getMessage(), e) : e;
        }
    }

    /** Makes a damaged file throw {@link DamagedTableException} instead of {@link BadInputException}. */
    public ReadAhead<T> ofTable() {
        ofTable = true;
        return this;
    }

    private @Nullable T poll() {
        if (closed) {
            throw new IllegalStateException("The reader is closed.");
        }
        for (advance(true); !active.isEmpty(); advance(true)) {
            RowGroupRead first = active.element();
            T result = first.ready.poll();
            if (result != null) {
                readyBytes -= weight.applyAsLong(result);
                advance(false);
                return result;
            }
            if (first.task != null) {
                first.collect(first.task);
            } else {
                active.remove().close();
            }
        }
        return null;
    }

    /** Returns how many files have been read, with each finished row group counting as a fraction of its file. */
    public double filesDone() {
        return filesDone;
    }

    @Override
    public void close() {
        closed = true;
        opening.forEach(Workers.Task::discard);
        for (RowGroupRead read : active) {
            if (read.task != null) {
                read.task.discard();
            }
        }
        opening.clear();
        waiting.clear();
        active.clear();
        reservation.close();
        open.forEach(ParquetFile::close);
        open.clear();
    }

    /**
     * Collects finished tasks and starts new ones. A large row is read only if {@code waits} says that the caller is
     * blocked on it, because the caller has then released the previous one.
     */
    private void advance(boolean waits) {
        admit();
        long runningBytes = 0;
        for (RowGroupRead read : active) {
            if (read.task != null && read.task.isDone()) {
                read.collect(read.task);
            }
            boolean needed = read == active.element() && read.ready.isEmpty();
            if (read.task == null
                    && read.reader != null
                    && (needed || readyBytes + runningBytes < mostReadyBytes)
                    && ((needed && waits) || !read.reader.waitsWithLargeRow())) {
                boolean large = read.reader.waitsWithLargeRow();
                if (large) {
                    resources.beforeLargeRow().run();
                }
                read.start(read.reader, large);
            }
            runningBytes += read.task == null ? 0 : Math.min(Batch.TARGET_BYTES, read.working);
        }
        reservation.resize(workingBytes + readyBytes + runningBytes);
    }

    private void admit() {
        while (true) {
            while (opening.size() + waiting.size() < filesAhead && files.hasNext()) {
                Supplier<Source<T>> file = files.next();
                opening.add(submit(remote, () -> reads(file.get())));
            }
            RowGroupRead next = waiting.peek();
            if (next != null && (active.isEmpty() || hasRoomFor(next))) {
                workingBytes += next.working;
                active.add(waiting.remove());
            } else if (next == null
                    && !opening.isEmpty()
                    && (active.isEmpty() || opening.element().isDone())) {
                waiting.addAll(opening.element().join());
                opening.remove();
            } else {
                return;
            }
        }
    }

    private <R extends @Nullable Object> Workers.Task<R> submit(boolean waitsForStore, Supplier<R> work) {
        return waitsForStore
                ? resources.workers().offload(work)
                : resources.workers().submit(work);
    }

    private boolean hasRoomFor(RowGroupRead read) {
        MemoryBudget budget = resources.budget();
        return active.size() < maxActiveRowGroups
                && (remote || active.getLast().bytesToCome <= mostReadyBytes / 2)
                && workingBytes + read.working <= budget.total() / 4
                && read.working <= budget.available();
    }

    private List<RowGroupRead> reads(Source<T> source) {
        open.add(source.file());
        List<RowGroupReader> readers = ParquetReader.rowGroups(source.file(), source.request(), resources);
        List<RowGroupRead> reads = new ArrayList<>();
        for (RowGroupReader reader : readers) {
            reads.add(new RowGroupRead(source, reader, 1.0 / readers.size(), reads.size() == readers.size() - 1));
        }
        if (reads.isEmpty()) {
            release(source.file());
        }
        return reads;
    }

    private void release(ParquetFile file) {
        open.remove(file);
        file.close();
    }

    /** The read state of one row group, which has at most one task at a time. */
    private final class RowGroupRead {
        final Deque<T> ready = new ArrayDeque<>();
        final long working;

        /**
         * The estimated bytes of the results after the next one. While this is large no later row group of a local read
         * is started, since it would only hold its buffers and wait.
         */
        long bytesToCome;

        private final Source<T> source;
        private final double shareOfFile;
        private final boolean lastOfFile;

        @Nullable
        RowGroupReader reader;

        Workers.@Nullable Task<@Nullable T> task;

        RowGroupRead(Source<T> source, RowGroupReader reader, double shareOfFile, boolean lastOfFile) {
            this.shareOfFile = shareOfFile;
            this.source = source;
            this.reader = reader;
            this.lastOfFile = lastOfFile;
            working = reader.workingBytes();
            bytesToCome = (reader.batchesLeft() - 1) * Batch.TARGET_BYTES / 2;
        }

        void start(RowGroupReader rowGroup, boolean mayBeLarge) {
            task = ReadAhead.this.<@Nullable T>submit(remote && !source.file().isHeldWhole(), () -> {
                RowGroupReader.Rows rows = rowGroup.next(mayBeLarge);
                return rows == null ? null : source.finish().apply(rows);
            });
        }

        void collect(Workers.Task<@Nullable T> finished) {
            T result = finished.join();
            task = null;
            bytesToCome = reader != null && reader.waitsWithLargeRow()
                    ? Long.MAX_VALUE
                    : result == null || reader == null ? 0 : (reader.batchesLeft() - 1) * weight.applyAsLong(result);
            if (result != null) {
                ready.add(result);
                readyBytes += weight.applyAsLong(result);
            }
            if (reader != null && reader.isFinished()) {
                reader = null;
                workingBytes -= working;
            }
        }

        void close() {
            filesDone += shareOfFile;
            if (lastOfFile) {
                release(source.file());
            }
        }
    }
}
