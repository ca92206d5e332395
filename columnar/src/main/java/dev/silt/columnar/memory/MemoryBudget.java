package dev.silt.columnar.memory;

import java.util.concurrent.atomic.AtomicLong;

/** The bytes that all operations sharing it may hold at once. An operation that is refused more must spill or flush. */
public final class MemoryBudget {
    private final long total;
    private final AtomicLong reserved = new AtomicLong();

    public MemoryBudget(long total) {
        if (total <= 0) {
            throw new IllegalArgumentException("The memory budget must be positive, not " + total + ".");
        }
        this.total = total;
    }

    /** Two fifths of the largest heap, which leaves room for the caller's own data and for the collector. */
    public static MemoryBudget shareOfHeap() {
        return new MemoryBudget(Runtime.getRuntime().maxMemory() / 5 * 2);
    }

    public long total() {
        return total;
    }

    public long available() {
        return Math.max(0, total - reserved.get());
    }

    /** Starts an empty reservation. */
    public Reservation reserve() {
        return new Reservation();
    }

    /** One holder's part of the budget. Not thread-safe. */
    public final class Reservation implements AutoCloseable {
        private long bytes;

        private Reservation() {}

        public long bytes() {
            return bytes;
        }

        /** Records that the holder now has this many bytes, and tells whether the budget still holds. */
        public boolean resize(long newBytes) {
            long all = reserved.addAndGet(newBytes - bytes);
            bytes = newBytes;
            return all <= total;
        }

        @Override
        public void close() {
            resize(0);
        }
    }
}
