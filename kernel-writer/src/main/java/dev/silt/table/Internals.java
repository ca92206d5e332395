package dev.silt.table;

import dev.silt.columnar.Internal;
import dev.silt.columnar.task.Resources;
import dev.silt.table.commit.Control;
import dev.silt.table.commit.Transaction;
import dev.silt.table.credentials.CredentialSource;
import dev.silt.table.ingest.AppenderSpec;
import dev.silt.table.ingest.UpsertRevision;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.names.CatalogRegistry;
import dev.silt.table.names.FullName;
import dev.silt.table.storage.Storage;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Gives Silt's other modules access to the package-private parts of the public API types. */
@Internal
public final class Internals {
    private Internals() {}

    /** A table on a given storage, which a write creates if it is missing. */
    public static DeltaTable table(Storage storage, SiltContext context) {
        return new DeltaTable(storage, context, true);
    }

    /** Resolves a location or a name without reading the log, which may be damaged. A name must be in its catalog. */
    public static DeltaTable unread(String locationOrName, SiltContext context) {
        return context.catalogs().table(locationOrName, false, false);
    }

    /** As {@link DeltaTable#open(String, SiltContext)}, for what is known to be a name. */
    public static DeltaTable open(FullName name, SiltContext context) {
        return context.catalogs().table(name, false, false).loaded();
    }

    /**
     * As {@link DeltaTable#at(String, SiltContext)}, for a name. With a location, the caller registers the name
     * afterwards.
     */
    public static DeltaTable at(FullName name, @Nullable String location, SiltContext context) {
        return location == null
                ? context.catalogs().table(name, true, true)
                : context.catalogs().unregistered(name, location);
    }

    /** A context's catalogs, for a connector that opens a table again on another machine. */
    public static CatalogRegistry catalogs(SiltContext context) {
        return context.registry();
    }

    public static SiltContext withCatalogs(SiltContext context, CatalogRegistry catalogs) {
        return context.with(catalogs);
    }

    /** The table's log, with its storage and clock. */
    public static TableLog log(DeltaTable table) {
        return table.log();
    }

    public static TableState state(Snapshot snapshot) {
        return snapshot.state();
    }

    /** A version of a table whose state has been loaded already. */
    public static Snapshot snapshot(DeltaTable table, TableState state) {
        return new Snapshot(table, state, false);
    }

    /** Makes an upserting appender rewrite its rows each time a commit is planned. */
    public static void revise(AppenderBuilder appender, UpsertRevision revision) {
        appender.revise(revision);
    }

    /** The threads, memory budget and spill folder for one operation. The caller closes them. */
    public static Resources resources(SiltContext context, BooleanSupplier cancelled) {
        return context.resources(cancelled);
    }

    /**
     * Starts the {@link Control} for one run of an operation. {@code name} completes the message "The ... was
     * cancelled".
     */
    public static Control start(OperationBuilder<?> builder, String name, DeltaTable table) {
        return builder.start(name, table.log());
    }

    /** As {@link #start(OperationBuilder, String, DeltaTable)}, for an operation on any number of tables. */
    public static Control start(OperationBuilder<?> builder, String name, SiltContext context) {
        return builder.start(name, context);
    }

    /** Makes an operation a step of an outer one: it stops when that one does, and reports its progress there. */
    public static <B extends OperationBuilder<B>> B within(Control outer, B builder) {
        return builder.within(outer);
    }

    /** Runs an operation in a transaction that has its builder's conditions. */
    public static <R> R run(
            CommitBuilder<?> builder, String name, DeltaTable table, BiFunction<Transaction, Resources, R> operation) {
        return builder.run(name, table, operation);
    }

    /** The options that have been set on an appender's builder. */
    public static AppenderSpec spec(AppenderBuilder appender) {
        return appender.spec();
    }

    /** A builder with the same options, which can be changed without touching the user's. */
    public static AppenderBuilder copy(AppenderBuilder appender) {
        return appender.copy();
    }

    /** For connectors whose other clients share the storage's settings. */
    public static Map<String, String> storageOptions(SiltContext context) {
        return context.storageOptions();
    }

    /** The context's source of credentials, for a connector that opens the table again on another machine. */
    public static @Nullable CredentialSource credentials(SiltContext context) {
        return context.credentials();
    }

    /**
     * Turns a write into a CREATE TABLE AS SELECT, which the history calls {@code name}. With {@code replace} it
     * overwrites an existing table's rows, schema and partitioning, and otherwise it fails if the table exists.
     */
    public static WriteBuilder define(WriteBuilder write, String name, boolean replace, @Nullable String description) {
        return write.define(name, replace, description);
    }
}
