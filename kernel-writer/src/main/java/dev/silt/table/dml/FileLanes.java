package dev.silt.table.dml;

import dev.silt.columnar.parquet.read.ReadAhead;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.table.model.DataFile;
import dev.silt.table.scan.FileRows;
import dev.silt.table.scan.TableScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/** Works on files in parallel: on a large file with all threads, and on small files with a thread each. */
final class FileLanes {
    private static final long LARGE_FILE_BYTES = 16 << 20;
    private static final long BUDGET_PER_LANE = 24 << 20;

    private final Resources resources;

    FileLanes(Resources resources) {
        this.resources = resources;
    }

    Resources resources() {
        return resources;
    }

    /** Calls {@code work} once for each file, with the resources that it may use. */
    void forEach(List<Hits> files, BiConsumer<Hits, Resources> work) {
        forEach(files, hits -> hits.file.size(), work);
    }

    /** The same for pieces of work that each read so many bytes of files. */
    <T> void forEach(List<T> pieces, ToLongFunction<T> bytes, BiConsumer<T, Resources> work) {
        List<T> small = new ArrayList<>();
        for (T piece : pieces) {
            if (bytes.applyAsLong(piece) >= LARGE_FILE_BYTES
                    || pieces.size() < resources.workers().threads()) {
                work.accept(piece, resources);
            } else {
                small.add(piece);
            }
        }
        long lanes = Math.min(resources.workers().threads(), resources.budget().total() / BUDGET_PER_LANE);
        AtomicInteger next = new AtomicInteger();
        Set<Thread> busy = ConcurrentHashMap.newKeySet();
        resources.workers().forEach((int) Math.max(1, Math.min(lanes, small.size())), lane -> {
            // A thread that waits runs queued tasks, and must not start a second lane in the middle of a file.
            if (!busy.add(Thread.currentThread())) {
                return;
            }
            Resources own = lanes <= 1 ? resources : singleThreaded();
            try {
                for (int i = next.getAndIncrement(); i < small.size(); i = next.getAndIncrement()) {
                    work.accept(small.get(i), own);
                }
            } finally {
                next.set(small.size());
            }
        });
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

    // These borrow no thread, so there is nothing to close.
    private Resources singleThreaded() {
        Workers workers = new Workers(Runnable::run, 1, () -> {
            resources.workers().checkCancelled();
            return false;
        });
        return new Resources(workers, resources.budget(), resources.spillFolder());
    }
}
