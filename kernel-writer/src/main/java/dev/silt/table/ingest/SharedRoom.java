package dev.silt.table.ingest;

import dev.silt.columnar.memory.MemoryBudget;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The memory of all appenders with one budget, so that an outage under a thousand of them cannot fill the heap. */
final class SharedRoom {
    private static final Map<MemoryBudget, SharedRoom> BY_BUDGET = new WeakHashMap<>();

    private final long size;
    private final AtomicLong held = new AtomicLong();
    private final AtomicInteger appenders = new AtomicInteger();

    private SharedRoom(long size) {
        this.size = size;
    }

    /** Counts an appender in, until it {@linkplain #leave leaves}. */
    static synchronized SharedRoom enter(MemoryBudget budget) {
        SharedRoom room = BY_BUDGET.computeIfAbsent(budget, key -> new SharedRoom(key.total() / 3));
        room.appenders.incrementAndGet();
        return room;
    }

    void leave() {
        appenders.decrementAndGet();
    }

    void hold(long moreBytes) {
        held.addAndGet(moreBytes);
    }

    /** Whether an appender that holds this much must wait. One below an even share goes on, so a stuck table stalls no other. */
    boolean isFullFor(long bytes) {
        return bytes > 0 && held.get() >= size && bytes >= size / appenders.get();
    }
}
