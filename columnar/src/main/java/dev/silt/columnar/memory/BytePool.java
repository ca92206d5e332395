package dev.silt.columnar.memory;

import java.util.ArrayList;
import java.util.List;

/**
 * A pool of large byte arrays, by size class. Without it, a buffer that lives as long as a column chunk would survive
 * several garbage collections, and such buffers would pile up in the old generation.
 */
public final class BytePool {
    /** Smaller arrays are not pooled, since allocating one is cheaper than keeping it. */
    private static final int LEAST_BYTES = 64 << 10;

    /** The largest pooled size. It is this high because some writers put a whole column chunk into one page. */
    private static final int MOST_BYTES = Runtime.getRuntime().maxMemory() < 1L << 30 ? 8 << 20 : 32 << 20;

    private static final long IDLE_BYTES_PER_CLASS =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 256);
    private static final List<Recycler<byte[]>> CLASSES = new ArrayList<>();

    static {
        for (int size = LEAST_BYTES; size <= MOST_BYTES; size = size(CLASSES.size())) {
            int length = size;
            CLASSES.add(new Recycler<>(() -> new byte[length], (int) (IDLE_BYTES_PER_CLASS / size) + 1));
        }
    }

    private BytePool() {}

    /** An array of at least this length, with any contents. */
    public static byte[] take(int length) {
        return length < LEAST_BYTES || length > MOST_BYTES
                ? new byte[length]
                : CLASSES.get(classOf(length)).take(true);
    }

    /** Returns an array to the pool. The caller must not use it again. */
    public static void give(byte[] array) {
        if (array.length >= LEAST_BYTES && array.length <= MOST_BYTES && size(classOf(array.length)) == array.length) {
            CLASSES.get(classOf(array.length)).give(array);
        }
    }

    /** Sizes go 1, 1.5, 2, 3, 4, 6 and so on times the least. */
    private static int size(int sizeClass) {
        return (LEAST_BYTES / 2 * (2 + sizeClass % 2)) << (sizeClass / 2);
    }

    private static int classOf(int length) {
        int sizeClass = 0;
        while (size(sizeClass) < length) {
            sizeClass++;
        }
        return sizeClass;
    }
}
