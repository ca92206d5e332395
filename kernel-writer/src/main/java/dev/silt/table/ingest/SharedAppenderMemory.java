package dev.silt.table.ingest;

import dev.silt.columnar.memory.MemoryBudget;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Limits the rows held by all appenders of one memory budget to a third of it, so that an outage under many appenders
 * cannot fill the heap.
 */
final class SharedAppenderMemory {
    private static final Map<MemoryBudget, SharedAppenderMemory> BY_BUDGET = new WeakHashMap<>();

    private final long size;
    private final AtomicLong held = new AtomicLong();
    private final AtomicInteger appenders = new AtomicInteger();

    private SharedAppenderMemory(long size) {
        this.size = size;
    }

    /** Registers an appender, until it calls {@link #leave}. */
    static synchronized SharedAppenderMemory enter(MemoryBudget budget) {
        SharedAppenderMemory room = BY_BUDGET.computeIfAbsent(budget, key -> new SharedAppenderMemory(key.total() / 3));
        room.appenders.incrementAndGet();
        return room;
    }

    void leave() {
        appenders.decrementAndGet();
    }

    void hold(long moreBytes) {
        held.addAndGet(moreBytes);
    }

    /**
     * Whether an appender that holds this many bytes must block. One that holds less than an equal share never does, so
     * a stuck table cannot stall the others.
     */
    boolean isFullFor(long bytes) {
        return bytes > 0 && held.get() >= size && bytes >= size / appenders.get();
    }
}
