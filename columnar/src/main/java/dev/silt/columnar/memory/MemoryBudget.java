package dev.silt.columnar.memory;

import java.util.concurrent.atomic.AtomicLong;

/**
 * A limit on the bytes that the operations sharing it hold at once. Reservations never fail or block: an operation that
 * learns that the budget is exceeded must spill or flush.
 */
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

        /**
         * Sets the holder's usage to {@code newBytes}, and returns whether all reservations still fit in the budget.
         */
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
