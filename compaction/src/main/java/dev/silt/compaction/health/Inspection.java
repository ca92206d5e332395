package dev.silt.compaction.health;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.compaction.health.TableHealth.Column;
import dev.silt.compaction.health.TableHealth.Partition;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.log.TableState;
import dev.silt.table.model.Json;
import dev.silt.table.scan.ColumnBounds;
import dev.silt.table.write.Clustering;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Reports how the latest version of a table is laid out. It reads the log and no data file. */
public final class Inspection {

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

    /**
     * Names two columns that queries filter on, for the {@link RangeMap} and the advice on Z-order. By default the map
     * shows the two columns that prune best.
     *
     * @throws InvalidCallException unless there are exactly two names
     */
    public Inspection columns(String... names) {
        chosen = List.of(names);
        if (chosen.size() != 2) {
            throw new InvalidCallException("The map needs two columns, not " + chosen.size() + ".");
        }
        return this;
    }

    /**
     * Inspects the latest version. In a large table, how well each column prunes is estimated from a sample of the
     * files.
     *
     * @throws InvalidCallException if a name given to {@link #columns} is not a column with ordered values
     * @throws StorageException if the store fails
     */
    public TableHealth run() {
        TableState state = Internals.log(table).latest();

        ColumnBounds bounds = new ColumnBounds(state.metadata());
        List<OrderedColumn> leaves = OrderedColumn.of(state.schema());
        List<OrderedColumn> named =
                chosen.stream().map(name -> OrderedColumn.find(leaves, name)).toList();
        long targetFileSize = state.metadata().properties().targetFileSize();
        int affordable = Math.max(FEWEST_FILES_MEASURED, MOST_BOUNDS_MEASURED / Math.max(1, leaves.size()));
        FileCensus census = new FileCensus(
                state.metadata(),
                Math.min(MOST_FILES_MEASURED, affordable),
                Json.write(named.stream().map(leaf -> leaf.path().names()).toList()));
        state.read(census);
        List<Column> columns = measure(leaves, census, bounds);
        List<FileCensus.PartitionTotals> partitions = census.partitionsBySize();
        List<OrderedColumn> axes = named.isEmpty() ? bestTwo(leaves, columns) : named;
        RangeMap map = null;
        if (axes.size() == 2 && !partitions.isEmpty()) {
            map = ColumnRanges.map(partitions.get(0), state, axes, bounds);
        }
        long deleted = census.deletedRows();
        Long rows = census.storedRows();
        boolean mayZOrder = Clustering.columns(state).isEmpty() && canZOrder(named, bounds) && !census.allZOrdered();
        return new TableHealth(new TableHealth.Layout(
                table.location(),
                state.version(),
                census.files(),
                census.bytes(),
                rows == null ? null : rows - deleted,
                deleted,
                targetFileSize,
                census.histogram(),
                partitions.stream()
                        .map(one -> new Partition(one.name, one.files, one.bytes))
                        .toList(),
                columns,
                new Advisor(table.toString(), state.metadata(), partitions)
                        .advise(rows, deleted, mayZOrder ? map : null),
                map));
    }

    /** Whether a Z-order would accept the columns. */
    private static boolean canZOrder(List<OrderedColumn> columns, ColumnBounds bounds) {
        return columns.stream()
                        .filter(leaf -> !bounds.isPartition(leaf.path()))
                        .distinct()
                        .count()
                == 2;
    }

    private static List<Column> measure(List<OrderedColumn> leaves, FileCensus census, ColumnBounds bounds) {
        List<ColumnRanges> ranges = ColumnRanges.of(leaves, census.sample(), bounds);
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < leaves.size(); i++) {
            OrderedColumn leaf = leaves.get(i);
            columns.add(new Column(
                    leaf.name(),
                    TypeNames.sql(leaf.type()),
                    bounds.isPartition(leaf.path()),
                    ranges.get(i).shareRead(census.files()),
                    ranges.get(i).shareWithBounds()));
        }
        return columns;
    }

    private static List<OrderedColumn> bestTwo(List<OrderedColumn> leaves, List<Column> columns) {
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
}
