package dev.silt.columnar.memory;

import dev.silt.columnar.Limits;

/**
 * The limits that the heap's size puts on one row. The memory budget cannot cover this, because a row cannot be spilled
 * in parts: a few whole copies of it are held on its way from a reader to a writer.
 */
public final class HeapLimit {
    private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();
    private static final int ROWS_PER_HEAP = 8;
    private static final int MIB = 1 << 20;

    /** The most bytes that one row, and so one value, may take in this process. */
    public static final int ROW_BYTES = (int) Math.max(4 * MIB, Math.min(Limits.ROW_BYTES, HEAP_BYTES / ROWS_PER_HEAP));

    /** The overhead counted for each element of an array or map: its levels and its share of an encoder's buffers. */
    public static final int ELEMENT_BYTES = 16;

    /** A batch above this size is worked on alone. Nothing is read ahead while it is held. */
    public static final long LARGE_BATCH_BYTES = Math.max(6 * MIB, HEAP_BYTES / 32);

    /** A row above this size is moved on its own, and not as one of a batch. */
    public static final int LARGE_ROW_BYTES = MIB;

    private HeapLimit() {}

    /**
     * Throws {@link TooLargeException} if so many bytes are more than a row may take.
     *
     * @param subject the words before the size in the message, such as "the value takes"
     */
    public static void require(String subject, long bytes) {
        if (bytes > ROW_BYTES) {
            throw new TooLargeException(problem(subject, bytes));
        }
    }

    /** Builds the message, without a full stop, that says that something is too large and what heap it needs. */
    public static String problem(String subject, long bytes) {
        String size = subject + " " + mebibytes(bytes) + " MiB";
        if (bytes > Limits.ROW_BYTES) {
            return size + ", which is over the limit of 1 GiB";
        }
        // Multiply by 9 rather than 8, because some collectors report a maximum heap that is a ninth less than -Xmx.
        long needed = (mebibytes(bytes + 1) * (ROWS_PER_HEAP + 1) / 64 + 1) * 64;
        return size + ", but this Java heap allows " + ROW_BYTES / MIB + " MiB. That size needs a heap of " + needed
                + " MiB (-Xmx" + needed + "m)";
    }

    /** Throws {@link TooLargeException} if a new value of this length is too long for Silt or for this heap. */
    public static void requireValue(String subject, long bytes) {
        if (bytes > Limits.VALUE_BYTES) {
            throw new TooLargeException(subject + " " + mebibytes(bytes) + " MiB, which is over the limit of "
                    + Limits.VALUE_BYTES / MIB + " MiB");
        }
        require(subject, bytes);
    }

    private static long mebibytes(long bytes) {
        return (bytes - 1) / MIB + 1;
    }
}
