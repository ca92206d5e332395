package dev.silt.table;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.commitstore.CommitRefusedException;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.log.CatalogStorage;
import dev.silt.table.operations.create.CreateOperation;
import dev.silt.table.operations.definition.TableDefinition;
import io.delta.kernel.types.StructType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Creates an empty table. Of two writers that create one table at once, one wins and its table stays whole. A call
 * that takes a list of columns takes the whole list, in place of an earlier one.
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

    /** Each is a column, or a generated one such as {@code dt = date(ts)}, which a filter on {@code ts} then prunes. */
    public CreateBuilder partitionBy(String... columns) {
        definition.partitionBy(List.of(columns));
        return this;
    }

    /** The order of rows within each write and partition. Each is a column, or SQL such as {@code ts DESC NULLS LAST}. */
    public CreateBuilder sortBy(String... keys) {
        definition.sortBy(List.of(keys));
        return this;
    }

    /** Up to four columns by which compaction clusters the rows. A clustered table has no partitions. */
    public CreateBuilder clusterBy(String... columns) {
        definition.clusterBy(List.of(columns));
        return this;
    }

    /** Sets a table property. An unknown one that starts with {@code delta.} is refused. */
    public CreateBuilder property(String key, String value) {
        definition.property(key, value);
        return this;
    }

    /** The storage options, threads and memory for the table, in place of the defaults. */
    public CreateBuilder context(SiltContext newContext) {
        context = newContext;
        return this;
    }

    /** Has a catalog manage the table's commits. The table gets the feature {@code catalogManaged} and in-commit timestamps. */
    public CreateBuilder commitStore(CommitStore store) {
        catalog = store;
        return this;
    }

    /** Opens a table that is already there, unchanged. It is still an error if that one is partitioned otherwise. */
    public CreateBuilder ifNotExists() {
        ifNotExists = true;
        return this;
    }

    /** Commits version 0 and returns the table. The folder must be new or empty. */
    public DeltaTable run() {
        if (catalog != null) {
            return create(new DeltaTable(new CatalogStorage(context.storage(location), catalog), context, false));
        }
        DeltaTable table = context.catalogs().table(location, true, false);
        try {
            return create(table);
        } catch (CommitRefusedException e) {
            // A catalog gives each creator a place of its own, so the winner's table is elsewhere.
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
