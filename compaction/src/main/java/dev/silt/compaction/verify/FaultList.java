package dev.silt.compaction.verify;

import dev.silt.table.model.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Counts all faults but keeps only the first 10,000, so that the report on a badly damaged table fits in memory. */
final class FaultList {
    private static final int MOST_KEPT = 10_000;

    private final Consumer<Fault> listener;
    private final List<Fault> kept = new ArrayList<>();
    private long count;

    FaultList(Consumer<Fault> listener) {
        this.listener = listener;
    }

    void add(Fault fault) {
        if (count++ < MOST_KEPT) {
            kept.add(fault);
        }
        listener.accept(fault);
    }

    long count() {
        return count;
    }

    List<Fault> kept() {
        return List.copyOf(kept);
    }
}
