package dev.silt.compaction.maintain;

import dev.silt.compaction.Compaction;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.commit.Control;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.log.CommitStores;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Goes through the tables, and shares a time limit among them.
 *
 * <p>With a limit, the tables that need no compaction are done first. The others follow from the least work to the most,
 * each with an equal share of the time that is left, so what the small ones do not use goes to the large ones.
 */
final class MaintenanceRun {
    private final Control control;
    private final Consumer<MaintenanceResult> listener;
    private final Map<String, MaintenanceResult> results = new TreeMap<>();
    private final List<Waiting> waiting = new ArrayList<>();

    /**
     * A table that waits for its turn to compact. It is opened again then, since keeping many tables open would fill
     * the heap.
     */
    private record Waiting(String location, Supplier<DeltaTable> table, long bytes) {}

    MaintenanceRun(Control control, Consumer<MaintenanceResult> listener) {
        this.control = control;
        this.listener = listener;
    }

    /** Finds the distinct tables at some locations. A location that has none is reported with a result of its own. */
    Map<String, Supplier<DeltaTable>> find(List<String> locations, SiltContext context) {
        Map<String, Supplier<DeltaTable>> tables = new LinkedHashMap<>();
        for (String location : locations) {
            List<String> found = new ArrayList<>();
            TableMaintenance search = steps(location);
            search.attempt(() -> found.addAll(TableSearch.tablesAt(location, context)));
            found.forEach(table -> tables.put(table, () -> DeltaTable.open(table, context)));
            if (found.isEmpty()) {
                report(search);
            }
        }
        return tables;
    }

    /** Maintains tables, given by their locations, and returns all results in the order of their locations. */
    List<MaintenanceResult> run(Map<String, Supplier<DeltaTable>> tables) {
        List<String> locations = new ArrayList<>(tables.keySet());
        if (control.timeLimit() != null) {
            // With a random order, a time limit that is always too short does not always skip the same tables.
            Collections.shuffle(locations);
        }
        locations.forEach(location -> start(location, Objects.requireNonNull(tables.get(location))));
        waiting.sort(Comparator.comparingLong(Waiting::bytes));
        for (int i = 0; i < waiting.size(); i++) {
            Waiting next = waiting.get(i);
            Duration share = Objects.requireNonNull(control.timeLeft()).dividedBy(waiting.size() - i);
            TableMaintenance steps = steps(next.location);
            // Compaction gets four fifths of the table's time, which leaves the rest for the checkpoint and the vacuum.
            steps.attempt(() -> steps.run(next.table.get(), share.minus(share.dividedBy(5))));
            report(steps);
        }
        return List.copyOf(results.values());
    }

    private void start(String location, Supplier<DeltaTable> opener) {
        TableMaintenance steps = steps(location);
        int waitingBefore = waiting.size();
        steps.attempt(() -> {
            DeltaTable table = opener.get();
            long bytes = control.timeLimit() == null
                            || !CommitStores.of(Internals.log(table).storage()).allows(CommitStore.Maintenance.OPTIMIZE)
                    ? 0
                    : Compaction.of(table).dryRun().run().bytesRemoved();
            if (bytes > 0) {
                waiting.add(new Waiting(location, opener, bytes));
            } else {
                steps.run(table, control.timeLeft());
            }
        });
        if (waiting.size() == waitingBefore) {
            report(steps);
        }
    }

    private TableMaintenance steps(String location) {
        return new TableMaintenance(location, control);
    }

    private void report(TableMaintenance steps) {
        MaintenanceResult result = steps.result();
        results.put(result.location(), result);
        listener.accept(result);
    }
}
