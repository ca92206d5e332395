package dev.silt.table;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.commitstore.CommitRefusedException;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.log.CatalogStorage;
import dev.silt.table.operations.create.CreateOperation;
import dev.silt.table.operations.definition.TableDefinition;
import io.delta.kernel.types.StructType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Creates an empty table. Get one from {@link DeltaTable#create(String, String)} or its overloads. A method that takes
 * a list of columns replaces the list of any earlier call.
 */
public final class CreateBuilder extends CommitBuilder<CreateBuilder> {
    private final String location;
    private final StructType schema;
    private final TableDefinition definition = new TableDefinition();
    private SiltContext context = SiltContext.defaults();
    private @Nullable CommitStore catalog;
    private boolean ifNotExists;

    CreateBuilder(String location, StructType schema) {
        this.location = location;
        this.schema = schema;
        definition.partitionBy(List.of());
    }

    /**
     * Sets the partition columns. The default is none. Each is a column's name, or defines a generated column such as
     * {@code dt = date(ts)}, in which case filters on {@code ts} also prune partitions.
     */
    public CreateBuilder partitionBy(String... columns) {
        definition.partitionBy(List.of(columns));
        return this;
    }

    /**
     * Sets the order in which each write sorts its rows within a partition. By default rows are not sorted. Each key is
     * a column's name, or SQL such as {@code ts DESC NULLS LAST}.
     */
    public CreateBuilder sortBy(String... keys) {
        definition.sortBy(List.of(keys));
        return this;
    }

    /** Sets up to four liquid clustering columns, which compaction uses. A clustered table cannot be partitioned. */
    public CreateBuilder clusterBy(String... columns) {
        definition.clusterBy(List.of(columns));
        return this;
    }

    /**
     * Sets a table property.
     *
     * @throws InvalidCallException if a {@code delta.} property is unknown or cannot be set
     * @throws UnsupportedFeatureException if the property belongs to a feature that Silt does not support
     */
    public CreateBuilder property(String key, String value) {
        definition.property(key, value);
        return this;
    }

    /**
     * Sets the table's storage options, catalogs, threads and memory budget. The default is
     * {@link SiltContext#defaults}.
     */
    public CreateBuilder context(SiltContext newContext) {
        context = newContext;
        return this;
    }

    /**
     * Makes the table catalog-managed, with its commits going through this store. The table gets the feature
     * {@code catalogManaged} and in-commit timestamps. By default the file system decides commits.
     */
    public CreateBuilder commitStore(CommitStore store) {
        catalog = store;
        return this;
    }

    /**
     * Makes {@link #run} return an existing table, unchanged, instead of failing. That table's partitioning must be the
     * one asked for. Its schema and properties are not compared.
     */
    public CreateBuilder ifNotExists() {
        ifNotExists = true;
        return this;
    }

    /**
     * Commits version 0 and returns the table. The folder must be new or empty.
     *
     * <p>If two writers create the same table at once, exactly one succeeds. The other sees an existing table.
     *
     * @throws InvalidCallException if the table exists and {@link #ifNotExists} was not called, the folder holds other
     *     files, or the schema, partitioning, sort order or properties are invalid
     * @throws UnknownOutcomeException if the store's reply to the commit was lost
     */
    public DeltaTable run() {
        if (catalog != null) {
            return create(new DeltaTable(new CatalogStorage(context.storage(location), catalog), context, false));
        }
        DeltaTable table = context.catalogs().table(location, true, false);
        try {
            return create(table);
        } catch (CommitRefusedException e) {
            // A catalog may give each creator its own location, so look up the winner's table by name.
            if (ifNotExists && context.catalogs().location(location).isPresent()) {
                return create(context.catalogs().table(location, false, false));
            }
            throw e;
        }
    }

    private DeltaTable create(DeltaTable table) {
        return run("creation", table, (transaction, resources) -> {
            if (!CreateOperation.run(definition, schema, transaction)) {
                if (!ifNotExists) {
                    throw new InvalidCallException(
                            table + " is a table already. Open it, or create it with ifNotExists.");
                }
                definition.requirePartitioning(table.log().latest().metadata(), table.location());
            }
            return table;
        });
    }
}
