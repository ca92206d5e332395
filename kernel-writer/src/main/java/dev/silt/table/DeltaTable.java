package dev.silt.table;

import dev.silt.columnar.StorageException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.rows.Once;
import dev.silt.columnar.rows.RecordSchema;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Input;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.log.CatalogStorage;
import dev.silt.table.log.TableLog;
import dev.silt.table.model.HistoryEntry;
import dev.silt.table.model.TableNotFoundException;
import dev.silt.table.operations.JavaRows;
import dev.silt.table.sql.Sql;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.StructType;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Delta table. It is safe for many threads and cheap to keep, and each operation sees the latest version.
 *
 * <p>A location is a local path or a URI. With a context that {@linkplain SiltContext#withCatalog(String, Map) has catalogs}, a name
 * such as {@code main.sales.orders} can stand in its place. A new folder that is called like a name needs {@code ./} before it.
 *
 * <p>The rows of a write are records, beans, maps from column name to value, or {@link Batch}es; with their connectors
 * also Jackson trees, Avro records and Protobuf messages. They are pulled as the write
 * goes, and must not change until it returns.
 */
public final class DeltaTable {
    private final TableLog log;
    private final SiltContext context;
    private final boolean createsOnWrite;
    private final @Nullable String name;

    DeltaTable(Storage storage, SiltContext context, boolean createsOnWrite) {
        this(storage, context, createsOnWrite, null);
    }

    DeltaTable(Storage storage, SiltContext context, boolean createsOnWrite, @Nullable String name) {
        this.name = name;
        this.log = context.log(storage);
        this.context = context;
        this.createsOnWrite = createsOnWrite;
    }

    /** Starts to create a table with one column for each component of a record, or each property of a bean. */
    public static CreateBuilder create(String location, Class<?> rowType) {
        return create(location, RecordSchema.of(rowType));
    }

    /** Starts to create a table from a schema such as {@code id BIGINT NOT NULL, ts TIMESTAMP}. */
    public static CreateBuilder create(String location, String ddl) {
        return create(location, Sql.schema(ddl));
    }

    /** Starts to create a table with these columns. */
    public static CreateBuilder create(String location, StructType schema) {
        return new CreateBuilder(location, schema);
    }

    /** Starts to make a folder of Parquet files a table, in place. */
    public static ConvertBuilder convert(String location) {
        return new ConvertBuilder(location);
    }

    /** Opens the table at a local path or a URI. Throws {@link TableNotFoundException} if there is none. */
    public static DeltaTable open(String location) {
        return open(location, SiltContext.defaults());
    }

    /** Opens the table in a local folder. */
    public static DeltaTable open(Path folder) {
        return open(folder, SiltContext.defaults());
    }

    /** Opens the table in a local folder, with a context's threads and memory. */
    public static DeltaTable open(Path folder, SiltContext context) {
        return open(folder.toAbsolutePath().toString(), context);
    }

    /** As {@link #open(String)}, with a context's storage options, threads and memory. It also takes a name in one of its catalogs. */
    public static DeltaTable open(String location, SiltContext context) {
        return context.catalogs().table(location, false, false).loaded();
    }

    /**
     * Opens a table whose commits a catalog manages. Throws {@link TableNotFoundException} if the catalog has no version
     * of it, and {@link StorageException} if the catalog cannot be reached.
     */
    public static DeltaTable open(String location, SiltContext context, CommitStore catalog) {
        return new DeltaTable(new CatalogStorage(context.storage(location), catalog), context, false).loaded();
    }

    DeltaTable loaded() {
        log.latest();
        return this;
    }

    /** A table that need not exist. A write creates it if it is missing, in the same commit as the rows. */
    public static DeltaTable at(String location) {
        return at(location, SiltContext.defaults());
    }

    /** As {@link #at(String)}, with a context's storage options, threads and memory. It also takes a name in one of its catalogs. */
    public static DeltaTable at(String location, SiltContext context) {
        return context.catalogs().table(location, true, true);
    }

    /** As {@link #at(String, SiltContext)}, for a table whose commits a catalog manages. */
    public static DeltaTable at(String location, SiltContext context, CommitStore catalog) {
        return new DeltaTable(new CatalogStorage(context.storage(location), catalog), context, true);
    }

    /** An absolute local path, or a URI. */
    public String location() {
        return log.storage().location();
    }

    /** The name by which the table was opened, as {@code catalog.schema.table}, or nothing if it was opened by its location. */
    public Optional<String> name() {
        return Optional.ofNullable(name);
    }

    /** Whether there is a table at the location now. */
    public boolean exists() {
        return log.findLatest() != null;
    }

    /** Adds rows in one commit. It conflicts only with a change of schema or partitioning that its files do not fit. */
    public WriteResult append(Iterable<?> rows) {
        return write(rows).run();
    }

    /** As {@link #append(Iterable)}, for rows that are pulled from a stream. The caller closes the stream. */
    public WriteResult append(Stream<?> rows) {
        return write(rows).run();
    }

    /** Adds the rows of one batch in one commit. */
    public WriteResult append(Batch rows) {
        return write(rows).run();
    }

    /** Adds the rows of an input, such as CSV or Parquet files, in one commit. */
    public WriteResult append(Input rows) {
        return write(rows).run();
    }

    /** Adds the rows of a scan in one commit. It conflicts as {@link #write(Scan)} does. */
    public WriteResult append(Scan rows) {
        return write(rows).run();
    }

    /** Starts a write with options. It appends unless told otherwise. */
    public WriteBuilder write(Iterable<?> rows) {
        return new WriteBuilder(this, (transaction, addsColumns) -> new JavaRows(rows, addsColumns));
    }

    /** As {@link #write(Iterable)}, for rows that are pulled from a stream. The caller closes it after the run. */
    public WriteBuilder write(Stream<?> rows) {
        return write(new Once<>(rows.iterator()));
    }

    /** Starts to write the rows of one batch. */
    public WriteBuilder write(Batch rows) {
        return write(List.of(rows));
    }

    /** Starts to write the rows of an input, such as CSV or Parquet files. */
    public WriteBuilder write(Input rows) {
        return new WriteBuilder(this, (transaction, addsColumns) -> rows);
    }

    /**
     * Starts to write the rows of a scan, of this table or another.
     *
     * <p>If the scan is of this table's {@link #snapshot}, the write is {@linkplain CommitBuilder#derivedFrom(Scan) derived
     * from it}, and throws {@link ConflictException} if another writer has changed what it read. A scan of {@link
     * #snapshotAt} is meant to be of the past, and so does not conflict.
     */
    public WriteBuilder write(Scan rows) {
        return new WriteBuilder(this, (transaction, addsColumns) -> rows.asSourceOf(transaction));
    }

    /** Starts to open an appender, which takes rows from many threads and commits them in the background. */
    public AppenderBuilder appender() {
        return new AppenderBuilder(this);
    }

    /** Starts to merge rows into the table. */
    public MergeBuilder merge(Iterable<?> rows) {
        // The rows may have columns that the table lacks, such as a marker for deletes.
        return merge(JavaRows.forMerge(rows));
    }

    /** As {@link #merge(Iterable)}, for rows that are pulled from a stream. The caller closes it after the run. */
    public MergeBuilder merge(Stream<?> rows) {
        return merge(new Once<>(rows.iterator()));
    }

    /** Starts to merge the rows of one batch. */
    public MergeBuilder merge(Batch rows) {
        return merge(List.of(rows));
    }

    /** Starts to merge the rows of an input, such as CSV or Parquet files. */
    public MergeBuilder merge(Input rows) {
        return new MergeBuilder(this, transaction -> rows);
    }

    /** Starts to merge the rows of a scan, of this table or another. It conflicts as {@link #write(Scan)} does. */
    public MergeBuilder merge(Scan rows) {
        return new MergeBuilder(this, rows::asSourceOf);
    }

    /** Starts to change rows, as in {@code update().set("price = price * ?", 1.1).where("country = 'NL'").run()}. */
    public UpdateBuilder update() {
        return new UpdateBuilder(this);
    }

    /** Deletes the rows that meet a condition, with a parameter for each {@code ?}. */
    public ChangeResult delete(String condition, @Nullable Object... parameters) {
        return deleteWhere(condition, parameters).run();
    }

    /** Deletes the rows for which a condition is true. */
    public ChangeResult delete(Expression condition) {
        return deleteWhere(condition).run();
    }

    /** Starts a delete with options. */
    public DeleteBuilder deleteWhere(String condition, @Nullable Object... parameters) {
        return deleteWhere(Sql.expression(condition, parameters));
    }

    /** Starts a delete with options. */
    public DeleteBuilder deleteWhere(Expression condition) {
        return new DeleteBuilder(this, condition);
    }

    /** The latest version. */
    public Snapshot snapshot() {
        return new Snapshot(this, log.latest(), true);
    }

    /** An earlier version. It is an error if log clean-up has removed it. */
    public Snapshot snapshotAt(long version) {
        return new Snapshot(this, log.at(version), false);
    }

    /** The version that was the latest at a time. */
    public Snapshot snapshotAt(Instant time) {
        return new Snapshot(this, log.at(time), false);
    }

    /** Starts to read the change data feed from this version on. The version after the latest has no changes yet. */
    public Changes changesFrom(long version) {
        return new Changes(this, version);
    }

    /** Starts to read the change data feed from the first commit at or after a time. */
    public Changes changesFrom(Instant time) {
        return Changes.since(this, time);
    }

    /** At most {@code limit} of the versions that are still in the log, newest first. */
    public List<HistoryEntry> history(int limit) {
        return log.history(limit);
    }

    /** Writes a checkpoint of the latest version, cleans up the log, and returns that version. Commits also do this by themselves. */
    public long checkpoint() {
        return log.checkpoint();
    }

    /**
     * Sets these properties, keeps the others, and returns the version that has them. It conflicts with another writer's
     * change of schema or properties.
     */
    public long setProperties(Map<String, String> properties) {
        return alter().setProperties(properties).run();
    }

    /** Starts to change the table's columns, constraints, properties or clustering. */
    public AlterBuilder alter() {
        return new AlterBuilder(this);
    }

    TableLog log() {
        return log;
    }

    /** The context that the table was opened with. */
    public SiltContext context() {
        return context;
    }

    @Override
    public String toString() {
        return name != null ? name : location();
    }

    boolean createsOnWrite() {
        return createsOnWrite;
    }
}
