package dev.silt.table.dml;

import dev.silt.columnar.parquet.read.ReadAhead;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.table.commit.Control;
import dev.silt.table.commit.Transaction;
import dev.silt.table.model.DataFile;
import dev.silt.table.scan.FileRows;
import dev.silt.table.scan.TableScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * Processes files in parallel. A large file gets all threads, and small files get one thread, or lane, each. On a
 * remote store the lanes mostly wait for requests, so there may be more of them than cores.
 */
final class ParallelFiles {
    private static final long LARGE_FILE_BYTES = 16 << 20;
    private static final long BUDGET_PER_LANE = 24 << 20;

    /** A lane needs this much memory, plus {@link #EXPANSION} times the size of the file that it decodes. */
    private static final long LEAST_LANE_BYTES = 4 << 20;

    private static final int EXPANSION = 32;

    private final Resources resources;
    private final int requestsAtOnce;
    private final Control control;
    private final String step;

    /** {@code step} names the work in the reports of progress. */
    ParallelFiles(Transaction transaction, Resources resources, String step) {
        this.control = transaction.control();
        this.step = step;
        this.requestsAtOnce = transaction.log().storage().requestsAtOnce();
        this.resources = resources;
    }

    Resources resources() {
        return resources;
    }

    /** Calls {@code work} once for each file, with the resources that it may use. */
    void forEach(List<FileChanges> files, BiConsumer<FileChanges, Resources> work) {
        forEach(files, changes -> changes.file.size(), work);
    }

    /**
     * As {@link #forEach(List, BiConsumer)}, for any units of work. {@code bytes} gives the file bytes that each reads.
     */
    <T> void forEach(List<T> pieces, ToLongFunction<T> bytes, BiConsumer<T, Resources> work) {
        long planned = pieces.stream().mapToLong(bytes).sum();
        AtomicLong done = new AtomicLong();
        spread(pieces, bytes, (piece, share) -> {
            work.accept(piece, share);
            synchronized (done) {
                control.reportBytes(step, done.addAndGet(bytes.applyAsLong(piece)), planned);
            }
        });
    }

    private <T> void spread(List<T> pieces, ToLongFunction<T> bytes, BiConsumer<T, Resources> work) {
        List<T> small = new ArrayList<>();
        for (T piece : pieces) {
            if (bytes.applyAsLong(piece) >= LARGE_FILE_BYTES
                    || pieces.size() < resources.workers().threads()) {
                work.accept(piece, resources);
            } else {
                small.add(piece);
            }
        }
        long largest = small.stream().mapToLong(bytes).max().orElse(0);
        long affordable =
                resources.budget().total() / Math.min(BUDGET_PER_LANE, LEAST_LANE_BYTES + EXPANSION * largest);
        int threads = resources.workers().threads();
        int lanes = (int) Math.min(Math.min(Math.max(threads, requestsAtOnce), affordable), small.size());
        if (lanes <= 1) {
            small.forEach(piece -> work.accept(piece, resources));
        } else if (lanes <= threads) {
            run(small, lanes, resources.workers(), work);
        } else {
            try (Workers waiting = new Workers(Workers.sharedExecutor(), lanes, this::checkCancelled)) {
                run(small, lanes, waiting, work);
            }
        }
    }

    static void read(TableScan scan, DataFile file, Resources resources, Consumer<FileRows> out) {
        read(scan, List.of(file), resources, out);
    }

    static void read(TableScan scan, List<DataFile> files, Resources resources, Consumer<FileRows> out) {
        try (ReadAhead<FileRows> reader = scan.read(files, resources)) {
            for (FileRows rows = reader.next(); rows != null; rows = reader.next()) {
                out.accept(rows);
            }
        }
    }

    private <T> void run(List<T> pieces, int lanes, Workers workers, BiConsumer<T, Resources> work) {
        AtomicInteger next = new AtomicInteger();
        Set<Thread> busy = ConcurrentHashMap.newKeySet();
        // To limit memory, only one lane at a time may process very large rows. It holds this lock until its piece is
        // done.
        ReentrantLock largeRows = new ReentrantLock();
        workers.forEach(lanes, lane -> {
            // A thread that waits runs queued tasks, and must not start a second lane in the middle of a file.
            if (!busy.add(Thread.currentThread())) {
                return;
            }
            // These workers run tasks on the calling thread, so they need no closing.
            Resources own = new Resources(
                    new Workers(Runnable::run, 1, this::checkCancelled),
                    resources.budget(),
                    resources.spillFolder(),
                    () -> {
                        if (!largeRows.isHeldByCurrentThread()) {
                            largeRows.lock();
                        }
                    });
            try {
                for (int i = next.getAndIncrement(); i < pieces.size(); i = next.getAndIncrement()) {
                    try {
                        work.accept(pieces.get(i), own);
                    } finally {
                        if (largeRows.isHeldByCurrentThread()) {
                            largeRows.unlock();
                        }
                    }
                }
            } finally {
                next.set(pieces.size());
            }
        });
    }

    /** A cancellation check for {@link Workers}. It throws if the operation is cancelled, and never returns true. */
    private boolean checkCancelled() {
        resources.workers().checkCancelled();
        return false;
    }
}
