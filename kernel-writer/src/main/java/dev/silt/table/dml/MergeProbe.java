package dev.silt.table.dml;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.log.FileSink;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.scan.ColumnBounds;
import dev.silt.table.scan.TableScan;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the target's rows and pairs them with the parts of a merge's source that may match them. A file that only a few
 * parts may match is read once for each. Other files, called scattered, are read once and their rows regrouped by part.
 */
final class MergeProbe {
    private final JoinCondition join;
    private final MergeSource source;
    private final ColumnBounds bounds;
    private final TableScan forAllParts;
    private final List<TableScan> forPart = new ArrayList<>();

    /** The file and the position of each row of a batch of the target. */
    record Places(IntFunction<FileChanges> changes, IntToLongFunction positions) {}

    /**
     * Receives target rows with a source part that may match them. Only one thread at a time calls it for each file.
     */
    interface Listener {
        void probe(Batch target, SourcePart source, int part, Places places);
    }

    private record Reads(List<List<DataFile>> byPart, List<DataFile> scattered) {}

    MergeProbe(
            JoinCondition join, MergeSource source, List<ColumnPath> columns, TableMetadata metadata, Storage storage) {
        this.join = join;
        this.source = source;
        bounds = new ColumnBounds(metadata);
        forAllParts = new TableScan(metadata, storage, columns, join.targetFilter);
        for (int part = 0; part < source.parts(); part++) {
            forPart.add(new TableScan(
                    metadata, storage, columns, source.ranges(part).filter()));
        }
    }

    /** The partitions that may have a match, as {@link FileSink#partitions}. */
    @Nullable
    Predicate<Map<String, @Nullable String>> partitions() {
        return firstPruning().partitions();
    }

    /** The files that may have a match, some of them more than once. */
    List<DataFile> candidates(List<DataFile> files) {
        Reads reads = plan(files);
        return Stream.concat(reads.byPart.stream().flatMap(List::stream), reads.scattered.stream())
                .toList();
    }

    void run(List<FileChanges> files, ParallelFiles parallel, Listener listener) {
        IdentityHashMap<DataFile, FileChanges> byFile = new IdentityHashMap<>();
        files.forEach(changes -> byFile.put(changes.file, changes));
        Reads reads = plan(FileChanges.files(files));
        for (int part = 0; part < source.parts(); part++) {
            if (!reads.byPart.get(part).isEmpty()) {
                runPart(part, reads.byPart.get(part).stream().map(byFile::get).toList(), parallel, listener);
            }
        }
        if (!reads.scattered.isEmpty()) {
            runScattered(reads.scattered.stream().map(byFile::get).toList(), parallel.resources(), listener);
        }
    }

    private TableScan firstPruning() {
        return source.parts() == 1 ? forPart.get(0) : forAllParts;
    }

    private Reads plan(List<DataFile> files) {
        List<List<DataFile>> byPart = new ArrayList<>();
        forPart.forEach(unused -> byPart.add(new ArrayList<>()));
        List<DataFile> scattered = new ArrayList<>();
        // Without keys every row needs every part.
        int most = join.keys.isEmpty() ? source.parts() : RowsByPart.MOST_READS;
        for (DataFile file : firstPruning().plan(files).files()) {
            Function<ColumnPath, Bounds> statistics = bounds.of(file);
            Map<ColumnPath, Bounds> known = new HashMap<>();
            int[] parts = IntStream.range(0, source.parts())
                    .filter(part -> source.first(part) < source.first(part + 1)
                            && source.ranges(part).mightMatch(path -> known.computeIfAbsent(path, statistics))
                            && (source.parts() == 1
                                    || !forPart.get(part)
                                            .plan(List.of(file))
                                            .files()
                                            .isEmpty()))
                    .limit(most + 1L)
                    .toArray();
            if (parts.length > most) {
                scattered.add(file);
            } else {
                Arrays.stream(parts).forEach(part -> byPart.get(part).add(file));
            }
        }
        return new Reads(byPart, scattered);
    }

    private void runPart(int part, List<FileChanges> files, ParallelFiles parallel, Listener listener) {
        SourcePart rows = source.load(part);
        parallel.forEach(
                files,
                (changes, resources) -> ParallelFiles.read(forPart.get(part), changes.file, resources, target -> {
                    Places places = new Places(row -> changes, target::position);
                    listener.probe(target.batch(), rows, part, places);
                }));
    }

    private void runScattered(List<FileChanges> files, Resources resources, Listener listener) {
        IdentityHashMap<DataFile, Long> numbers = new IdentityHashMap<>();
        files.forEach(changes -> numbers.put(changes.file, (long) numbers.size()));
        StructType schema = new StructType()
                .add("row", forAllParts.schema())
                .add("file", LongType.LONG)
                .add("position", LongType.LONG);
        List<Vector> ends = source.ends();
        try (RowsByPart regrouped = new RowsByPart(schema, resources)) {
            ParallelFiles.read(forAllParts, FileChanges.files(files), resources, target -> {
                Batch rows = target.batch();
                long[] positions = new long[rows.size()];
                Arrays.setAll(positions, target::position);
                Batch placed = Batch.of(
                        schema,
                        rows.asStruct(),
                        Vector.repeat(LongType.LONG, numbers.get(target.file()), rows.size()),
                        LongVector.of(LongType.LONG, positions));
                route(placed, join.targetKeys(rows), ends, regrouped);
            });
            regrouped.drain((placed, part) -> {
                LongVector file = (LongVector) placed.column(1);
                Places places =
                        new Places(row -> files.get((int) file.getLong(row)), ((LongVector) placed.column(2))::getLong);
                listener.probe(new Batch((StructVector) placed.column(0), null), source.load(part), part, places);
            });
        }
    }

    /** Adds each row to {@code regrouped} once for every source part whose key range includes the row's key. */
    private void route(Batch rows, List<Vector> keys, List<Vector> ends, RowsByPart regrouped) {
        IntStream.Builder picked = IntStream.builder();
        LongStream.Builder parts = LongStream.builder();
        for (int row = 0; row < rows.size(); row++) {
            int part = 0;
            for (int end = source.parts(); part < end; ) {
                int middle = (part + end) >>> 1;
                if (compare(ends, 2 * middle + 1, keys, row) < 0) {
                    part = middle + 1;
                } else {
                    end = middle;
                }
            }
            for (;
                    part < source.parts() && compare(ends, 2 * part, keys, row) <= 0 && join.canMatch(keys, row);
                    part++) {
                picked.add(row);
                parts.add(part);
            }
        }
        regrouped.add(rows, picked.build().toArray(), parts.build().toArray());
    }

    /** The order in which the source is sorted: key by key, with nulls first. */
    private static int compare(List<Vector> left, int leftRow, List<Vector> right, int rightRow) {
        for (int i = 0; i < left.size(); i++) {
            boolean leftNull = left.get(i).isNull(leftRow);
            boolean rightNull = right.get(i).isNull(rightRow);
            int order = leftNull || rightNull
                    ? Boolean.compare(rightNull, leftNull)
                    : Order.compare(left.get(i), leftRow, right.get(i), rightRow);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}
