package dev.silt.compaction.verify;

import dev.silt.table.model.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Counts faults and keeps the first, so that a table that has lost a million files can still be reported on. */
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
