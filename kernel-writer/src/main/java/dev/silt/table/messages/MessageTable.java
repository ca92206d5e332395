package dev.silt.table.messages;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.CreateBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.WriteBuilder;
import dev.silt.table.commit.SourceOffsets;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.log.CatalogStorage;
import dev.silt.table.log.TableState;
import dev.silt.table.schema.SchemaEvolution;
import dev.silt.table.schema.SchemaRules;
import io.delta.kernel.types.StructType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table that may be missing until the first rows come. Until then, it holds the offsets of its sources in memory. */
public final class MessageTable {
    private final DeltaTable table;
    private final Map<String, OffsetRange> held = new LinkedHashMap<>();
    private boolean exists;

    MessageTable(DeltaTable table) {
        this.table = table;
        if (latest() == null && Internals.log(table).storage() instanceof CatalogStorage) {
            throw new InvalidCallException(
                    "There is no table at " + table.location() + ". Create it through its catalog first.");
        }
    }

    /**
     * The latest version, or null while the table is missing. When the table first appears, the offsets held in memory
     * are committed to it.
     */
    @Nullable
    TableState latest() {
        if (!exists) {
            TableState found = Internals.log(table).findLatest();
            exists = found != null;
            if (found == null || held.isEmpty()) {
                return found;
            }
            // If they are refused, another consumer has stored offsets, and every later range is checked against those.
            AppenderFutures.isStored(move(List.copyOf(held.values())));
            held.clear();
        }
        return Internals.log(table).latest();
    }

    long offset(String source) {
        TableState state = latest();
        if (state == null) {
            OffsetRange range = held.get(source);
            return range == null ? 0 : range.to();
        }
        SourceOffsets.requireLasting(state.metadata(), table.location());
        return state.appVersion(source).orElse(0);
    }

    /** Moves offsets without rows: all in one commit, or none. The version is -1 while the table is missing. */
    CompletableFuture<Long> move(List<OffsetRange> ranges) {
        if (exists) {
            WriteBuilder write = table.write(List.of());
            ranges.forEach(write::offsets);
            return AppenderFutures.of(() -> write.run().version());
        }
        for (OffsetRange range : ranges) {
            held.merge(range.source(), range, (first, next) -> new OffsetRange(next.source(), first.from(), next.to()));
        }
        return CompletableFuture.completedFuture(-1L);
    }

    /** Creates the table with auto-compaction, unless another consumer has done so. */
    void create(StructType schema, Consumer<CreateBuilder> definition) {
        CreateBuilder create = DeltaTable.create(table.location(), schema)
                .property("delta.autoOptimize.autoCompact", "true")
                .context(table.context());
        definition.accept(create);
        create.ifNotExists().run();
    }

    /** Adds those of the columns that a table lacks. */
    public static void addColumns(DeltaTable table, StructType columns) {
        StructType present = table.snapshot().schema();
        if (columns.fieldNames().stream().anyMatch(name -> SchemaRules.indexOf(present, name) < 0)) {
            StructType all = SchemaEvolution.merge(present, columns);
            table.write((target, context) -> BatchSource.of(all, List.of()))
                    .mergeSchema()
                    .run();
        }
    }
}
