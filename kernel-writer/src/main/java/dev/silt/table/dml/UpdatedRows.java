package dev.silt.table.dml;

import dev.silt.columnar.vector.Batch;
import dev.silt.table.scan.FileRows;
import dev.silt.table.scan.TableScan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.roaringbitmap.RoaringBitmap;

/** Reads the rows that a change updates, and makes their new values. */
final class UpdatedRows {
    private UpdatedRows() {}

    /** Passes on old rows, as {@code scan} gives them, beside their new ones. Several threads may call {@code out} at once. */
    static void forEach(
            RowChange change, List<Hits> files, TableScan scan, FileLanes lanes, BiConsumer<Batch, Batch> out) {
        Map<Integer, List<Hits>> byPart = new TreeMap<>();
        List<Hits> scattered = new ArrayList<>();
        for (Hits hits : files) {
            if (hits.updated.size() > RowsByPart.MOST_READS) {
                scattered.add(hits);
            } else {
                hits.updated
                        .keySet()
                        .forEach(part -> byPart.computeIfAbsent(part, unused -> new ArrayList<>())
                                .add(hits));
            }
        }
        byPart.forEach((part, ofPart) -> {
            UnaryOperator<Batch> updater = change.updater(part);
            lanes.forEach(
                    ofPart,
                    (hits, resources) -> FileLanes.read(scan, hits.file, resources, rows -> {
                        int[] updated = Hits.rowsAt(Objects.requireNonNull(hits.updated.get(part)), rows);
                        if (updated.length > 0) {
                            Batch before = RowNumbers.gather(rows.batch(), updated);
                            out.accept(before, updater.apply(before));
                        }
                    }));
        });
        if (!scattered.isEmpty()) {
            Function<FileRows, Hits> hitsOf = Hits.byFile(scattered);
            try (RowsByPart regrouped = new RowsByPart(scan.schema(), lanes.resources())) {
                FileLanes.read(
                        scan,
                        Hits.files(scattered),
                        lanes.resources(),
                        rows -> add(rows, hitsOf.apply(rows), regrouped));
                regrouped.drain((before, part) ->
                        out.accept(before, change.updater(part).apply(before)));
            }
        }
    }

    private static void add(FileRows rows, Hits hits, RowsByPart regrouped) {
        int[] updated = new int[rows.batch().size()];
        long[] parts = new long[updated.length];
        int count = 0;
        for (Map.Entry<Integer, RoaringBitmap> part : hits.updated.entrySet()) {
            int[] found = Hits.rowsAt(part.getValue(), rows);
            System.arraycopy(found, 0, updated, count, found.length);
            Arrays.fill(parts, count, count + found.length, part.getKey());
            count += found.length;
        }
        regrouped.add(rows.batch(), Arrays.copyOf(updated, count), Arrays.copyOf(parts, count));
    }
}
