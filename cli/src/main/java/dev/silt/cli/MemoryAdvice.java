package dev.silt.cli;

import org.jspecify.annotations.Nullable;

/** Says what to do about an {@link OutOfMemoryError}, which depends on the memory that ran out. */
final class MemoryAdvice {
    private static final long STEP_MIB = 256;

    private MemoryAdvice() {}

    /** The advice for an error with this message, in a heap of so many bytes. */
    static String of(@Nullable String reason, long heapBytes) {
        if (reason != null && !reason.contains("heap space") && !reason.contains("GC overhead")) {
            return "Java ran short of something other than its heap (" + reason + "), so a larger heap will not help."
                    + " Use fewer --threads, or raise the limits of the process or its container.";
        }
        // Do not suggest a lower --memory. It would free little, since what can spill already stays within the budget.
        long heapMib = heapBytes >> 20;
        long largerMib = (2 * heapMib + STEP_MIB - 1) / STEP_MIB * STEP_MIB;
        return "Java's heap of " + heapMib + " MiB ran out. Give it more, as in JAVA_OPTS=-Xmx" + largerMib
                + "m, and leave --memory at its default.";
    }
}
