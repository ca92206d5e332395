package dev.silt.table;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.rows.RecordSchema;
import dev.silt.columnar.rows.SingleUseIterable;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Input;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.UnknownOutcomeException;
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
 * A Delta table, and the starting point for every read and write. An instance is thread-safe and cheap to keep, and
 * each operation sees the table's latest version.
 *
 * <p>A location is a local path or a URI. If the context {@linkplain SiltContext#withCatalog(String, Map) has
 * catalogs}, a name such as {@code main.sales.orders} can be given instead. Put {@code ./} before a new folder whose
 * path looks like such a name.
 *
 * <p>The rows of a write are records, beans, maps from column name to value, or {@link Batch}es. With the matching
 * connector they can also be Jackson trees, Avro records or Protobuf messages. Silt reads them while it writes, so they
 * must not be modified until the write returns.
 *
 * <p>Commits are serializable, between threads and between processes. An operation that loses the race for a version
 * checks the winning commits and retries on top of them. Each operation documents the concurrent changes that make it
 * throw {@link ConflictException} instead.
 *
 * <p>Besides the exceptions that each method lists, any call that reads or writes the table may throw:
 *
 * <ul>
 *   <li>{@link StorageException} if the disk, object store or catalog fails or denies access, or a data file is gone,
 *       as after a vacuum of the version being read;
 *   <li>{@link DamagedTableException} if the log is incomplete, or a file of the table is unreadable or contradicts the
 *       others;
 *   <li>{@link UnsupportedFeatureException} if the table or an expression needs a feature that Silt does not support.
 * </ul>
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

    /**
     * Starts to create a table with one column for each component of a record, or each property of a bean.
     *
     * @throws InvalidCallException if the class has no properties, contains itself, or has a property with no Delta
     *     type
     */
    public static CreateBuilder create(String location, Class<?> rowType) {
        return create(location, RecordSchema.of(rowType));
    }

    /**
     * Starts to create a table from a schema such as {@code id BIGINT NOT NULL, ts TIMESTAMP}.
     *
     * @throws InvalidCallException if the text cannot be parsed
     */
    public static CreateBuilder create(String location, String ddl) {
        return create(location, Sql.schema(ddl));
    }

    /** Starts to create a table with these columns. */
    public static CreateBuilder create(String location, StructType schema) {
        return new CreateBuilder(location, schema);
    }

    /** Starts to convert a folder of Parquet files to a Delta table, in place. */
    public static ConvertBuilder convert(String location) {
        return new ConvertBuilder(location);
    }

    /**
     * Opens the existing table at a local path or a URI, with the {@linkplain SiltContext#defaults default context}.
     *
     * @throws TableNotFoundException if there is no table at the location
     * @throws InvalidCallException if the location is malformed, or no connector for its scheme is on the class path
     */
    public static DeltaTable open(String location) {
        return open(location, SiltContext.defaults());
    }

    /**
     * Opens the existing table in a local folder, with the {@linkplain SiltContext#defaults default context}.
     *
     * @throws TableNotFoundException if there is no table in the folder
     */
    public static DeltaTable open(Path folder) {
        return open(folder, SiltContext.defaults());
    }

    /**
     * Opens the existing table in a local folder, with a context's threads and memory budget.
     *
     * @throws TableNotFoundException if there is no table in the folder
     */
    public static DeltaTable open(Path folder, SiltContext context) {
        return open(folder.toAbsolutePath().toString(), context);
    }

    /**
     * Opens an existing table with a context's storage options, threads and memory budget.
     *
     * @param location a local path, a URI, or {@code catalog.schema.table} in one of the context's catalogs
     * @throws TableNotFoundException if there is no table at the location or of that name
     * @throws InvalidCallException if the location is malformed, names an unknown catalog, or has a scheme for which no
     *     connector is on the class path
     */
    public static DeltaTable open(String location, SiltContext context) {
        return context.catalogs().table(location, false, false).loaded();
    }

    /**
     * Opens an existing catalog-managed table, whose commits go through the given {@link CommitStore}.
     *
     * @throws TableNotFoundException if the catalog has no version of the table
     * @throws StorageException if the catalog cannot be reached
     */
    public static DeltaTable open(String location, SiltContext context, CommitStore catalog) {
        return new DeltaTable(new CatalogStorage(context.storage(location), catalog), context, false).loaded();
    }

    DeltaTable loaded() {
        log.latest();
        return this;
    }

    /**
     * Returns the table at a location, whether or not it exists yet, without reading its log. If it is missing, the
     * first append or write creates it, in the same commit as the rows.
     *
     * @throws InvalidCallException if the location is malformed, or no connector for its scheme is on the class path
     */
    public static DeltaTable at(String location) {
        return at(location, SiltContext.defaults());
    }

    /**
     * As {@link #at(String)}, with a context's storage options, threads and memory budget.
     *
     * @param location a local path, a URI, or {@code catalog.schema.table} in one of the context's catalogs
     */
    public static DeltaTable at(String location, SiltContext context) {
        return context.catalogs().table(location, true, true);
    }

    /** As {@link #at(String, SiltContext)}, for a table whose commits a catalog manages. */
    public static DeltaTable at(String location, SiltContext context, CommitStore catalog) {
        return new DeltaTable(new CatalogStorage(context.storage(location), catalog), context, true);
    }

    /** The table's folder, as an absolute local path or a URI. */
    public String location() {
        return log.storage().location();
    }

    /** The {@code catalog.schema.table} name by which the table was opened, or empty if it was opened by location. */
    public Optional<String> name() {
        return Optional.ofNullable(name);
    }

    /** Whether there is a table at the location now. */
    public boolean exists() {
        return log.findLatest() != null;
    }

    /**
     * Appends rows in one commit. Use {@link #write(Iterable)} for options such as schema evolution or an idempotent
     * write.
     *
     * <p>This is a blind append: rows that other writers add, delete or compact meanwhile never conflict with it, and
     * neither do new nullable columns.
     *
     * @throws BadInputException if the rows do not fit the table's schema or constraints
     * @throws ConflictException if a concurrent commit replaced the table, or changed its schema, partitioning or
     *     constraints so that the written files no longer fit
     * @throws UnknownOutcomeException if the store's reply to the commit was lost. After any other exception the table
     *     is unchanged.
     */
    public WriteResult append(Iterable<?> rows) {
        return write(rows).run();
    }

    /**
     * Appends the rows of a stream in one commit, as {@link #append(Iterable)} does. Silt consumes the stream as it
     * writes, so the rows need not fit in memory. The caller closes the stream.
     *
     * @throws BadInputException if the rows do not fit the table's schema or constraints
     * @throws ConflictException if a concurrent commit replaced the table, or changed its schema, partitioning or
     *     constraints so that the written files no longer fit
     * @throws UnknownOutcomeException if the store's reply to the commit was lost. After any other exception the table
     *     is unchanged.
     */
    public WriteResult append(Stream<?> rows) {
        return write(rows).run();
    }

    /**
     * Appends the rows of one column batch in one commit, as {@link #append(Iterable)} does.
     *
     * @throws BadInputException if the rows do not fit the table's schema or constraints
     * @throws ConflictException if a concurrent commit replaced the table, or changed its schema, partitioning or
     *     constraints so that the written files no longer fit
     * @throws UnknownOutcomeException if the store's reply to the commit was lost. After any other exception the table
     *     is unchanged.
     */
    public WriteResult append(Batch rows) {
        return write(rows).run();
    }

    /**
     * Appends the rows of an input, such as CSV or Parquet files, in one commit, as {@link #append(Iterable)} does.
     *
     * @throws BadInputException if the rows do not fit the table's schema or constraints
     * @throws ConflictException if a concurrent commit replaced the table, or changed its schema, partitioning or
     *     constraints so that the written files no longer fit
     * @throws UnknownOutcomeException if the store's reply to the commit was lost. After any other exception the table
     *     is unchanged.
     */
    public WriteResult append(Input rows) {
        return write(rows).run();
    }

    /**
     * Appends the rows of a scan, of this table or another, in one commit.
     *
     * @throws BadInputException if the rows do not fit the table's schema or constraints
     * @throws ConflictException as for {@link #append(Iterable)}, and also if the scan is of this table's
     *     {@link #snapshot} and a concurrent commit changed what it read; see {@link #write(Scan)}
     * @throws UnknownOutcomeException if the store's reply to the commit was lost. After any other exception the table
     *     is unchanged.
     */
    public WriteResult append(Scan rows) {
        return write(rows).run();
    }

    /** Starts a write, which appends unless the builder selects an overwrite. {@link WriteBuilder#run} commits it. */
    public WriteBuilder write(Iterable<?> rows) {
        return new WriteBuilder(this, (transaction, addsColumns) -> new JavaRows(rows, addsColumns));
    }

    /**
     * As {@link #write(Iterable)}, for a stream that Silt consumes as it writes. The caller closes the stream after
     * {@link WriteBuilder#run}.
     */
    public WriteBuilder write(Stream<?> rows) {
        return write(new SingleUseIterable<>(rows.iterator()));
    }

    /** As {@link #write(Iterable)}, for the rows of one column batch. */
    public WriteBuilder write(Batch rows) {
        return write(List.of(rows));
    }

    /** As {@link #write(Iterable)}, for the rows of an input such as CSV or Parquet files. */
    public WriteBuilder write(Input rows) {
        return new WriteBuilder(this, (transaction, addsColumns) -> rows);
    }

    /**
     * As {@link #write(Iterable)}, for the rows of a scan of this table or another.
     *
     * <p>If the scan is of this table's {@link #snapshot}, the write is {@linkplain CommitBuilder#derivedFrom(Scan)
     * derived from it}: {@link WriteBuilder#run} throws {@link ConflictException} if another writer has since changed
     * the rows that the scan read. A scan of {@link #snapshotAt} reads an old version on purpose, so later changes do
     * not conflict with it.
     */
    public WriteBuilder write(Scan rows) {
        return new WriteBuilder(this, (transaction, addsColumns) -> rows.asSourceOf(transaction));
    }

    /** Starts to open an appender, which takes rows from many threads and commits them in the background. */
    public AppenderBuilder appender() {
        return new AppenderBuilder(this);
    }

    /** Starts a MERGE with these rows as its source. {@link MergeBuilder#run} commits it. */
    public MergeBuilder merge(Iterable<?> rows) {
        // The rows may have columns that the table lacks, such as a marker for deletes.
        return merge(JavaRows.forMerge(rows));
    }

    /** As {@link #merge(Iterable)}, for the rows of a stream. The caller closes it after {@link MergeBuilder#run}. */
    public MergeBuilder merge(Stream<?> rows) {
        return merge(new SingleUseIterable<>(rows.iterator()));
    }

    /** As {@link #merge(Iterable)}, for the rows of one column batch. */
    public MergeBuilder merge(Batch rows) {
        return merge(List.of(rows));
    }

    /** As {@link #merge(Iterable)}, for the rows of an input such as CSV or Parquet files. */
    public MergeBuilder merge(Input rows) {
        return new MergeBuilder(this, transaction -> rows);
    }

    /**
     * As {@link #merge(Iterable)}, for the rows of a scan of this table or another. If the scan is of this table's
     * {@link #snapshot}, the merge conflicts with later changes to what it read, as {@link #write(Scan)} describes.
     */
    public MergeBuilder merge(Scan rows) {
        return new MergeBuilder(this, rows::asSourceOf);
    }

    /** Starts an UPDATE, as in {@code update().set("price = price * ?", 1.1).where("country = 'NL'").run()}. */
    public UpdateBuilder update() {
        return new UpdateBuilder(this);
    }

    /**
     * Deletes the rows that meet a SQL condition, in one commit, or in none if no row matches. Each {@code ?} takes the
     * next parameter.
     *
     * <p>If another writer commits first, the delete is planned again on the new version, so it also deletes the
     * matching rows that the other writer added.
     *
     * @throws InvalidCallException if the condition is malformed or names an unknown column, or the table has
     *     {@code delta.appendOnly}
     * @throws ConflictException if a concurrent commit replaced the table, added a constraint, or changed the schema or
     *     partitioning other than by adding nullable columns
     * @throws UnknownOutcomeException if the store's reply to the commit was lost. After any other exception the table
     *     is unchanged.
     */
    public ChangeResult delete(String condition, @Nullable Object... parameters) {
        return deleteWhere(condition, parameters).run();
    }

    /**
     * Deletes the rows for which a condition is true. It conflicts and fails as {@link #delete(String, Object...)}
     * does.
     */
    public ChangeResult delete(Expression condition) {
        return deleteWhere(condition).run();
    }

    /**
     * Starts a delete that takes options such as a time limit. Each {@code ?} in the SQL condition takes the next
     * parameter.
     *
     * @throws InvalidCallException if the SQL cannot be parsed, or the parameters do not match its {@code ?}
     *     placeholders
     */
    public DeleteBuilder deleteWhere(String condition, @Nullable Object... parameters) {
        return deleteWhere(Sql.expression(condition, parameters));
    }

    /** As {@link #deleteWhere(String, Object...)}, with the condition as an expression. */
    public DeleteBuilder deleteWhere(Expression condition) {
        return new DeleteBuilder(this, condition);
    }

    /**
     * Loads the latest version. The snapshot does not see later commits.
     *
     * @throws TableNotFoundException if the table does not exist
     */
    public Snapshot snapshot() {
        return new Snapshot(this, log.latest(), true);
    }

    /**
     * Loads a version by its number (time travel).
     *
     * @throws InvalidCallException if the version is negative, does not exist yet, or was removed by log clean-up
     */
    public Snapshot snapshotAt(long version) {
        return new Snapshot(this, log.at(version), false);
    }

    /**
     * Loads the version that was the latest at a point in time (time travel).
     *
     * @throws InvalidCallException if the time is in the future, or before the earliest version that is still in the
     *     log
     */
    public Snapshot snapshotAt(Instant time) {
        return new Snapshot(this, log.at(time), false);
    }

    /**
     * Starts to read the change data feed from this version, inclusive. The version after the latest is allowed, and
     * has no changes yet.
     *
     * @throws InvalidCallException if the version is negative
     */
    public Changes changesFrom(long version) {
        return new Changes(this, version);
    }

    /**
     * Starts to read the change data feed from the first commit at or after a time.
     *
     * @throws InvalidCallException if log clean-up may have removed commits that were made since that time
     */
    public Changes changesFrom(Instant time) {
        return Changes.since(this, time);
    }

    /**
     * Returns the newest {@code limit} versions that are still in the log, newest first.
     *
     * @throws TableNotFoundException if the table does not exist
     */
    public List<HistoryEntry> history(int limit) {
        return log.history(limit);
    }

    /**
     * Writes a checkpoint of the latest version, deletes expired log files, and returns that version. Commits do this
     * automatically at the checkpoint interval. It makes no commit, so it never conflicts with a writer.
     *
     * @throws TableNotFoundException if the table does not exist
     */
    public long checkpoint() {
        return log.checkpoint();
    }

    /**
     * Sets these table properties in one commit and keeps the others. If they have these values already, nothing is
     * committed.
     *
     * @return the version that has the properties
     * @throws InvalidCallException if a {@code delta.} property is unknown, cannot be set, or has an invalid value
     * @throws ConflictException if a concurrent commit replaced the table, or made a different change to its schema or
     *     properties
     * @throws UnknownOutcomeException if the store's reply to the commit was lost. After any other exception the table
     *     is unchanged.
     */
    public long setProperties(Map<String, String> properties) {
        return alter().setProperties(properties).run();
    }

    /** Starts an ALTER TABLE, which changes columns, constraints, properties or clustering. */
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
