package dev.silt.bench.scale;

import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/**
 * What one run of some work took.
 *
 * @param heapBytes the most that was in use before it or after any collection during it, which includes old garbage
 */
record Cost(double seconds, long heapBytes) {
    private static final AtomicLong MOST_HEAP = new AtomicLong();

    static {
        List<String> heapPools = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .map(MemoryPoolMXBean::getName)
                .toList();
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector)
                    .addNotificationListener(
                            (event, unused) -> {
                                var after = GarbageCollectionNotificationInfo.from((CompositeData) event.getUserData())
                                        .getGcInfo()
                                        .getMemoryUsageAfterGc();
                                MOST_HEAP.accumulateAndGet(
                                        heapPools.stream()
                                                .map(after::get)
                                                .mapToLong(MemoryUsage::getUsed)
                                                .sum(),
                                        Math::max);
                            },
                            null,
                            null);
        }
    }

    static Cost of(Runnable work) {
        System.gc();
        MOST_HEAP.set(Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
        long started = System.nanoTime();
        work.run();
        return new Cost((System.nanoTime() - started) / 1e9, MOST_HEAP.get());
    }
}
