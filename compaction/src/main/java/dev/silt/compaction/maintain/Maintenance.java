package dev.silt.compaction.maintain;

import dev.silt.compaction.Compaction;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.OperationBuilder;
import dev.silt.table.SiltContext;
import dev.silt.table.commit.Control;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs routine maintenance on one or many tables: compaction or clustering, a checkpoint, log clean-up and a vacuum,
 * each according to the table's own properties. Other writers may work meanwhile, as with {@link Compaction} and
 * {@link Vacuum}.
 *
 * <p>A {@link #timeLimit} is shared among the tables. Reaching it throws nothing, and the remaining work is left for
 * the next run. Compaction and vacuum stop in time and keep what they have done, but a listing or a checkpoint that has
 * begun is finished.
 *
 * <pre>{@code Maintenance.at("s3://lake/silver").timeLimit(Duration.ofMinutes(10)).run();}</pre>
 */
public final class Maintenance extends OperationBuilder<Maintenance> {
    private final SiltContext context;
    private final Function<MaintenanceRun, Map<String, Supplier<DeltaTable>>> tables;
    private Consumer<MaintenanceResult> listener = result -> {};

    private Maintenance(SiltContext context, Function<MaintenanceRun, Map<String, Supplier<DeltaTable>>> tables) {
        this.context = context;
        this.tables = tables;
    }

    /** Starts the maintenance of open tables, each with its own context. Nothing happens before {@link #run}. */
    public static Maintenance of(DeltaTable... tables) {
        Map<String, Supplier<DeltaTable>> given = new LinkedHashMap<>();
        for (DeltaTable table : tables) {
            given.put(table.location(), () -> table);
        }
        return new Maintenance(tables.length == 0 ? SiltContext.defaults() : tables[0].context(), run -> given);
    }

    /**
     * Starts the maintenance of the tables at some paths or URIs. A location that is not a table is searched for tables
     * at any depth. The search skips symbolic links, and names that start with a dot or an underscore.
     */
    public static Maintenance at(String... locations) {
        return at(List.of(locations), SiltContext.defaults());
    }

    /** As {@link #at(String...)}, with a context's storage options, threads and memory. It also takes the names of tables and schemas in its catalogs. */
    public static Maintenance at(List<String> locations, SiltContext context) {
        List<String> given = List.copyOf(locations);
        return new Maintenance(context, run -> run.find(given, context));
    }

    /** Adds a listener that gets each table's result as soon as it is known, on the thread that calls {@link #run}. */
    public Maintenance onTable(Consumer<MaintenanceResult> newListener) {
        listener = listener.andThen(newListener);
        return this;
    }

    /**
     * Does the work, and returns a result for each table in the order of their locations. A table's failure is not thrown
     * and does not stop the others, so check each {@link MaintenanceResult#failure}.
     *
     * @throws CancellationException if it is cancelled
     */
    public List<MaintenanceResult> run() {
        Control control = Internals.start(this, "maintenance", context);
        MaintenanceRun run = new MaintenanceRun(control, listener);
        try {
            return run.run(tables.apply(run));
        } catch (CancellationException e) {
            throw control.explain(e, "What it had committed stays.");
        }
    }
}
