package dev.silt.compaction.health;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.compaction.health.TableHealth.Column;
import dev.silt.compaction.health.TableHealth.Partition;
import dev.silt.compaction.health.TableHealth.SizeClass;
import dev.silt.compaction.rewrite.Bin;
import dev.silt.compaction.rewrite.Plan;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.model.Json;
import dev.silt.table.scan.ColumnBounds;
import dev.silt.table.scan.LogStatistics;
import dev.silt.table.write.Clustering;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reports how the latest version of a table is laid out. It reads the log and no data file. */
public final class Inspection {
    private static final long SMALLEST_CLASS = 16 << 10;
    private static final int MOST_FILES_MEASURED = 4000;
    private static final int MOST_BOUNDS_MEASURED = 200_000;
    private static final int FEWEST_FILES_MEASURED = 100;

    private final DeltaTable table;
    private List<String> chosen = List.of();

    private Inspection(DeltaTable table) {
        this.table = table;
    }

    /** Starts an inspection. */
    public static Inspection of(DeltaTable table) {
        return new Inspection(table);
    }

    /** Two columns that queries filter on, for the map and the advice. The default is the two that prune best. */
    public Inspection columns(String... names) {
        chosen = List.of(names);
        if (chosen.size() != 2) {
            throw new InvalidCallException("The map needs two columns, not " + chosen.size() + ".");
        }
        return this;
    }

    /** Measures the latest version. In a large table, how well columns prune comes from a sample of the files. */
    public TableHealth run() {
        TableState state = Internals.log(table).latest();
        List<DataFile> files = state.files();
        ColumnBounds bounds = new ColumnBounds(state.metadata());
        List<Leaf> leaves = Leaf.of(state.schema());
        List<Leaf> named = chosen.stream().map(name -> Leaf.find(leaves, name)).toList();
        List<Column> columns = measure(leaves, files, bounds);
        List<Bin> groups = Plan.byPartition(files).stream()
                .map(Bin::new)
                .sorted(Comparator.comparingLong(Bin::bytes).reversed().thenComparing(Inspection::name))
                .toList();
        List<Partition> partitions = groups.stream()
                .map(group -> new Partition(name(group), group.files().size(), group.bytes()))
                .toList();

        List<Leaf> axes = named.isEmpty() ? bestTwo(leaves, columns) : named;
        RangeMap map = null;
        if (axes.size() == 2 && !partitions.isEmpty()) {
            map = ColumnRanges.map(partitions.get(0).name(), groups.get(0).files(), axes, bounds);
        }
        long deleted = files.stream().mapToLong(Inspection::deletedRows).sum();
        Long rows = physicalRows(files);
        Advisor advisor = new Advisor(table.toString(), state.metadata(), groups);
        return new TableHealth(
                table.location(),
                state.version(),
                files.size(),
                DataFile.totalSize(files),
                rows == null ? null : rows - deleted,
                deleted,
                state.metadata().properties().targetFileSize(),
                histogram(files),
                partitions,
                columns,
                advisor.advise(
                        rows,
                        deleted,
                        Clustering.columns(state).isEmpty() && canZOrder(named, files, bounds) ? map : null),
                map);
    }

    /** Whether a Z-order would accept the columns, and has not already done what it can for them. */
    private static boolean canZOrder(List<Leaf> columns, List<DataFile> files, ColumnBounds bounds) {
        String tag =
                Json.write(columns.stream().map(leaf -> leaf.path().names()).toList());
        return columns.stream()
                                .filter(leaf -> !bounds.isPartition(leaf.path()))
                                .distinct()
                                .count()
                        == 2
                && !files.stream().allMatch(file -> file.tags().containsValue(tag));
    }

    private static long deletedRows(DataFile file) {
        DeletionVector vector = file.deletionVector();
        return vector == null ? 0 : vector.cardinality();
    }

    private static @Nullable Long physicalRows(List<DataFile> files) {
        long total = 0;
        for (DataFile file : files) {
            long rows = new LogStatistics(file).rows();
            if (rows < 0) {
                return null;
            }
            total += rows;
        }
        return total;
    }

    private static List<Column> measure(List<Leaf> leaves, List<DataFile> files, ColumnBounds bounds) {
        int affordable = Math.max(FEWEST_FILES_MEASURED, MOST_BOUNDS_MEASURED / Math.max(1, leaves.size()));
        List<DataFile> sample = ColumnRanges.sample(files, Math.min(MOST_FILES_MEASURED, affordable));
        List<ColumnRanges> ranges = ColumnRanges.of(leaves, sample, bounds);
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < leaves.size(); i++) {
            Leaf leaf = leaves.get(i);
            columns.add(new Column(
                    leaf.name(),
                    TypeNames.sql(leaf.type()),
                    bounds.isPartition(leaf.path()),
                    ranges.get(i).shareRead(files.size()),
                    ranges.get(i).shareWithBounds()));
        }
        return columns;
    }

    private static List<Leaf> bestTwo(List<Leaf> leaves, List<Column> columns) {
        return IntStream.range(0, leaves.size())
                .filter(i -> !columns.get(i).partition()
                        && columns.get(i).shareWithBounds() > 0
                        && columns.get(i).shareRead() > 0)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> columns.get(i).shareRead()))
                .limit(2)
                .sorted()
                .map(leaves::get)
                .toList();
    }

    private static String name(Bin partition) {
        return new TreeMap<>(partition.partitionValues())
                .entrySet().stream()
                        .map(column -> column.getKey() + "=" + Objects.requireNonNullElse(column.getValue(), "NULL"))
                        .collect(Collectors.joining("/"));
    }

    /** Classes that grow fourfold, from the smallest file's to the largest's. */
    private static List<SizeClass> histogram(List<DataFile> files) {
        long[] sizes = files.stream().mapToLong(DataFile::size).sorted().toArray();
        List<SizeClass> classes = new ArrayList<>();
        int next = 0;
        for (long from = 0, below = SMALLEST_CLASS; next < sizes.length && below > 0; from = below, below *= 4) {
            int first = next;
            long bytes = 0;
            while (next < sizes.length && sizes[next] < below) {
                bytes += sizes[next++];
            }
            if (next > 0) {
                classes.add(new SizeClass(from, below, next - first, bytes));
            }
        }
        return classes;
    }
}
