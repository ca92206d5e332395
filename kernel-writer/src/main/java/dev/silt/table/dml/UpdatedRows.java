package dev.silt.table.dml;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Parts;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.DataFile;
import dev.silt.table.scan.FileRows;
import dev.silt.table.scan.TableScan;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.roaringbitmap.RoaringBitmap;

/** Reads the rows that a change updates, and makes their new values. */
final class UpdatedRows {
    private UpdatedRows() {}

    /** Receives old rows of one file, and their new values in the same order. */
    interface Receiver {
        void accept(DataFile file, Batch before, Batch after);
    }

    /**
     * Passes the old rows, as {@code scan} reads them, and their new values to {@code out}, possibly from several
     * threads.
     */
    static void forEach(
            RowChange change, List<FileChanges> files, TableScan scan, ParallelFiles parallel, Receiver out) {
        Map<Integer, List<FileChanges>> byPart = new TreeMap<>();
        List<FileChanges> scattered = new ArrayList<>();
        for (FileChanges changes : files) {
            if (changes.updated.size() > RowsByPart.MOST_READS) {
                scattered.add(changes);
            } else {
                changes.updated
                        .keySet()
                        .forEach(part -> byPart.computeIfAbsent(part, unused -> new ArrayList<>())
                                .add(changes));
            }
        }
        byPart.forEach((part, ofPart) -> {
            UnaryOperator<Batch> updater = change.updater(part);
            parallel.forEach(
                    ofPart,
                    (changes, resources) -> ParallelFiles.read(scan, changes.file, resources, rows -> {
                        int[] updated = FileChanges.rowsAt(Objects.requireNonNull(changes.updated.get(part)), rows);
                        if (updated.length > 0) {
                            Batch before = RowNumbers.gather(rows.batch(), updated);
                            update(changes.file, before, updater, out);
                        }
                    }));
        });
        if (!scattered.isEmpty()) {
            regroup(change, scattered, scan, parallel.resources(), out);
        }
    }

    private static void update(DataFile file, Batch rows, UnaryOperator<Batch> updater, Receiver out) {
        Parts.of(rows, before -> Map.entry(before, updater.apply(before)))
                .forEachRemaining(part -> out.accept(file, part.getKey(), part.getValue()));
    }

    /**
     * Handles files whose updates come from many parts of the source: it reads each file once, and regroups its rows by
     * part.
     */
    private static void regroup(
            RowChange change, List<FileChanges> files, TableScan scan, Resources resources, Receiver out) {
        IdentityHashMap<DataFile, Integer> numbers = new IdentityHashMap<>();
        files.forEach(changes -> numbers.put(changes.file, numbers.size()));
        StructType schema = new StructType().add("row", scan.schema()).add("file", LongType.LONG);
        try (RowsByPart regrouped = new RowsByPart(schema, resources)) {
            ParallelFiles.read(scan, FileChanges.files(files), resources, rows -> {
                int file = Objects.requireNonNull(numbers.get(rows.file()));
                Vector number =
                        Vector.repeat(LongType.LONG, (long) file, rows.batch().size());
                add(Batch.of(schema, rows.batch().asStruct(), number), rows, files.get(file), regrouped);
            });
            regrouped.drain((numbered, part) -> {
                Batch rows = new Batch((StructVector) numbered.column(0), null);
                LongVector file = (LongVector) numbered.column(1);
                UnaryOperator<Batch> updater = change.updater(part);
                for (int from = 0, to = 0; from < rows.size(); from = to) {
                    while (to < rows.size() && file.getLong(to) == file.getLong(from)) {
                        to++;
                    }
                    Batch before = Gather.range(rows, from, to);
                    update(files.get((int) file.getLong(from)).file, before, updater, out);
                }
            });
        }
    }

    private static void add(Batch numbered, FileRows rows, FileChanges changes, RowsByPart regrouped) {
        int[] updated = new int[rows.batch().size()];
        long[] parts = new long[updated.length];
        int count = 0;
        for (Map.Entry<Integer, RoaringBitmap> part : changes.updated.entrySet()) {
            int[] found = FileChanges.rowsAt(part.getValue(), rows);
            System.arraycopy(found, 0, updated, count, found.length);
            Arrays.fill(parts, count, count + found.length, part.getKey());
            count += found.length;
        }
        regrouped.add(numbered, Arrays.copyOf(updated, count), Arrays.copyOf(parts, count));
    }
}
