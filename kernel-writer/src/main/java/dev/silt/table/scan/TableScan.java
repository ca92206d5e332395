package dev.silt.table.scan;

import dev.silt.columnar.Errors;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.parquet.read.ParquetFile;
import dev.silt.columnar.parquet.read.ReadAhead;
import dev.silt.columnar.parquet.read.ReadFilter;
import dev.silt.columnar.parquet.read.ReadMetrics;
import dev.silt.columnar.parquet.read.ReadRequest;
import dev.silt.columnar.parquet.read.RowGroupReader;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Types;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.deletes.DeletedRows;
import dev.silt.table.log.FileList;
import dev.silt.table.log.FileSink;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.HiddenColumns;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A filter and a choice of columns, bound to a table's schema and ready to be run on any of its files. */
public final class TableScan {
    private static final int FOOTER_BYTES_PER_COLUMN = 1 << 10;

    private final Storage storage;
    private final TableColumns columns;
    private final ColumnBounds bounds;
    private final List<ColumnPath> selected;
    private final StructType schema;
    private final StructType dataColumns;
    private final StructType storedColumns;
    private final StructType partitionColumns;
    private final StructType rowSchema;
    private final @Nullable Evaluator rowFilter;
    private final @Nullable ReadFilter readFilter;
    private final FilePruner filePruner;
    private final boolean hasRowIds;
    private final ReadMetrics metrics = new ReadMetrics();
    private volatile long filesInTable;

    /** All rows and columns. */
    public TableScan(TableMetadata metadata, Storage storage) {
        this(metadata, storage, null, Expressions.TRUE);
    }

    /**
     * Binds a filter and a projection.
     *
     * @param select the columns to return, in any letter case, or null for all. A nested one is named by its path.
     */
    public TableScan(TableMetadata metadata, Storage storage, @Nullable List<ColumnPath> select, Expression filter) {
        this.storage = storage;
        columns = new TableColumns(metadata);
        bounds = new ColumnBounds(columns);
        selected = select == null
                ? columns.schema().fieldNames().stream().map(ColumnPath::of).toList()
                : select.stream().map(this::resolve).distinct().toList();
        schema = new StructType(selected.stream().map(this::outputField).toList());

        List<Expression> onPartitions = new ArrayList<>();
        List<Expression> onRows = new ArrayList<>();
        Set<ColumnPath> needed = new LinkedHashSet<>(selected);
        for (Expression condition : ExpressionTrees.conjuncts(filter)) {
            Collection<ColumnPath> used =
                    Evaluator.bindCondition(condition, columns.schema()).columns();
            if (used.stream().allMatch(columns::isPartition)) {
                onPartitions.add(condition);
            } else {
                onRows.add(condition);
                needed.addAll(used);
            }
        }
        dataColumns = columns.narrowed(
                needed.stream().filter(path -> !columns.isPartition(path)).toList());
        partitionColumns =
                columns.narrowed(needed.stream().filter(columns::isPartition).toList());
        storedColumns = columns.stored(dataColumns);
        hasRowIds = HiddenColumns.has(columns.schema(), HiddenColumns.Role.ROW_ID);
        rowSchema = new StructType(Stream.concat(dataColumns.fields().stream(), partitionColumns.fields().stream())
                .toList());
        rowFilter = onRows.isEmpty() ? null : Evaluator.bindCondition(Expressions.and(onRows), rowSchema);
        readFilter = onRows.isEmpty() ? null : new ReadFilter(Expressions.and(onRows), columns.schema());
        filePruner = new FilePruner(columns, bounds, Expressions.and(onPartitions), Expressions.and(onRows));
    }

    public StructType schema() {
        return schema;
    }

    /** The totals of all reads through this scan so far. */
    public ReadMetrics metrics() {
        return metrics;
    }

    /** Picks the files that may hold matching rows, opening none. */
    public ScanPlan plan(List<DataFile> files) {
        return new ScanPlanner(filePruner, FileList.inMemory(), null).plan(files);
    }

    /** Picks from all live files of a snapshot. The files in the plan may lack their statistics. Close the plan. */
    public ScanPlan plan(TableState state) {
        ScanPlan plan = new ScanPlanner(filePruner, state.newFileList(), null).plan(state);
        filesInTable = plan.allFiles();
        return plan;
    }

    /** The live files of the version that was last planned or counted. */
    long filesInTable() {
        return filesInTable;
    }

    /** Whether partition values meet the part of the filter that is on partition columns alone. */
    public boolean partitionMatches(Map<String, @Nullable String> values) {
        return filePruner.partitionMatches(FilePruner.fileIn(values));
    }

    /** The partitions that may hold matching rows, as {@link FileSink#partitions}. */
    public @Nullable Predicate<Map<String, @Nullable String>> partitions() {
        return filePruner.partitions();
    }

    /** The matching live rows of these files, in order. Files, row groups and columns are read in parallel. */
    public ReadAhead<FileRows> read(List<DataFile> files, Resources resources) {
        return read(files, false, resources);
    }

    private ReadAhead<FileRows> read(List<DataFile> files, boolean kept, Resources resources) {
        Iterator<Supplier<ReadAhead.Source<FileRows>>> sources = files.stream()
                .filter(filePruner::partitionMatches)
                .<Supplier<ReadAhead.Source<FileRows>>>map(file -> () -> open(file, kept))
                .iterator();
        // Each file that is opened ahead holds its footer, which has an entry for every column.
        long affordable = resources.budget().total()
                / 8
                / ((long) FOOTER_BYTES_PER_COLUMN * Types.countColumns(columns.schema()));
        int requests = (int) Math.min(storage.requestsAtOnce(), Math.max(2, affordable));
        return new ReadAhead<FileRows>(sources, rows -> rows.batch().bytes(), requests, resources).ofTable();
    }

    /**
     * As {@link #read}, without the rows' files and positions. Batches and buffers shrink with the memory budget, so to
     * merge many sorted files, call this for each with a share of the budget.
     */
    public BatchSource batches(List<DataFile> files, Resources resources) {
        return batches(files, false, resources);
    }

    /** The matching rows of a version. */
    public BatchSource batches(TableState state, Resources resources) {
        FileList files = plan(state).files();
        return batches(files, false, resources, files);
    }

    /**
     * As {@link #batches(List, Resources)}. If the caller keeps all rows, {@code kept} gives batches as large as row
     * groups.
     */
    public BatchSource batches(List<DataFile> files, boolean kept, Resources resources) {
        return batches(files, kept, resources, null);
    }

    private BatchSource batches(List<DataFile> files, boolean kept, Resources resources, @Nullable FileList owned) {
        ReadAhead<FileRows> reader = read(files, kept, resources);
        return new BatchSource() {
            @Override
            public StructType schema() {
                return schema;
            }

            @Override
            public @Nullable Batch next() {
                FileRows rows = reader.next();
                return rows == null ? null : rows.batch();
            }

            @Override
            public double progress() {
                return files.isEmpty() ? 1 : reader.filesDone() / files.size();
            }

            @Override
            public void close() {
                try (owned) {
                    reader.close();
                }
            }
        };
    }

    /** The number of matching live rows. It opens only the files whose count does not follow from their statistics. */
    public long count(List<DataFile> files, Resources resources) {
        long count = 0;
        List<DataFile> uncounted = new ArrayList<>();
        for (DataFile file : files) {
            long rows = liveRowsByLog(file);
            if (rows == Bounds.UNKNOWN_COUNT) {
                uncounted.add(file);
            } else if (filePruner.partitionMatches(file)) {
                count += rows;
            }
        }
        return count + countByReading(uncounted, resources);
    }

    /** As {@link #count(List, Resources)}, for all live files of a snapshot. */
    public long count(TableState state, Resources resources) {
        ScanPlanner planner = new ScanPlanner(filePruner, state.newFileList(), this::liveRowsByLog);
        try (ScanPlan uncounted = planner.plan(state)) {
            filesInTable = uncounted.allFiles();
            return planner.countedRows() + countByReading(uncounted.files(), resources);
        }
    }

    /** The matching rows of a file whose partition matches, or {@link Bounds#UNKNOWN_COUNT}. */
    private long liveRowsByLog(DataFile file) {
        long rows = rowFilter == null ? new LogStatistics(file).rows() : Bounds.UNKNOWN_COUNT;
        return rows == Bounds.UNKNOWN_COUNT || file.deletionVector() == null
                ? rows
                : rows - file.deletionVector().cardinality();
    }

    private long countByReading(List<DataFile> files, Resources resources) {
        long count = 0;
        try (ReadAhead<FileRows> reader = read(files, resources)) {
            for (FileRows rows = reader.next(); rows != null; rows = reader.next()) {
                count += rows.batch().size();
            }
        }
        return count;
    }

    private ReadAhead.Source<FileRows> open(DataFile file, boolean kept) {
        DeletedRows deleted = DeletedRows.of(file, storage);
        List<@Nullable Object> partition = new ArrayList<>();
        partitionColumns.fields().forEach(column -> partition.add(columns.partitionValue(file, column)));
        ReadRequest request =
                new ReadRequest(dataColumns, storedColumns, readFilter, path -> bounds.ofPartition(file, path), kept);
        return new ReadAhead.Source<>(
                openFile(file, storage, metrics), request, rows -> finish(file, rows, partition, deleted));
    }

    /** Reads a data file's footer. The caller closes the result. */
    public static ParquetFile openFile(DataFile file, Storage storage, ReadMetrics metrics) {
        try {
            return ParquetFile.open(storage.open(file.storagePath(), file.size()), metrics);
        } catch (IOException e) {
            throw withRemedy(StorageException.of("read " + storage.location(file.storagePath()), e));
        } catch (StorageException e) {
            throw withRemedy(e);
        }
    }

    private static SiltException withRemedy(StorageException failure) {
        return failure.getCause() instanceof NoSuchFileException
                ? Errors.endWith(
                        failure,
                        "A vacuum deletes the files of old versions. If the latest version lacks a file, run Verify.of(table).")
                : failure;
    }

    private @Nullable FileRows finish(
            DataFile file, RowGroupReader.Rows read, List<@Nullable Object> partition, @Nullable DeletedRows deleted) {
        int size = read.batch().size();
        List<Vector> vectors = new ArrayList<>(read.batch().columns());
        if (hasRowIds) {
            TrackedRows.fill(vectors, dataColumns, file, read.position());
        }
        for (int i = 0; i < partition.size(); i++) {
            vectors.add(Vector.repeat(partitionColumns.at(i).getDataType(), partition.get(i), size));
        }
        Batch rows = new Batch(
                new StructVector(rowSchema, size, vectors, null), read.batch().origin());
        int[] offsets = deleted == null ? null : deleted.liveRows(read.position(), size);
        if (rowFilter == null) {
            rows = keep(project(rows), offsets);
        } else {
            // A deleted row must not reach the filter, where it could fail a cast or a division.
            Batch live = keep(rows, offsets);
            int[] matches = rowFilter.matches(live);
            rows = keep(project(live), matches);
            offsets = offsets == null ? matches : Gather.ints(offsets, matches);
        }
        return rows.size() == 0 ? null : new FileRows(file, rows, read.position(), offsets);
    }

    private Batch project(Batch rows) {
        List<Vector> vectors = new ArrayList<>(selected.size());
        for (ColumnPath path : selected) {
            vectors.add(path.in(rows));
        }
        return new Batch(new StructVector(schema, rows.size(), vectors, null), rows.origin());
    }

    private static Batch keep(Batch batch, int @Nullable [] rows) {
        return rows == null || rows.length == batch.size() ? batch : Gather.rows(batch, rows, 0, rows.length);
    }

    private ColumnPath resolve(ColumnPath path) {
        return Evaluator.bind(Expressions.column(path), columns.schema())
                .columns()
                .iterator()
                .next();
    }

    private StructField outputField(ColumnPath path) {
        List<StructField> fields = columns.fields(path);
        StructField last = fields.get(fields.size() - 1);
        return fields.size() == 1
                ? last
                : new StructField(
                        path.toString(), last.getDataType(), fields.stream().anyMatch(StructField::isNullable));
    }
}
