package dev.silt.columnar.vector;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Arrays of zeros that constant vectors share as their values, offsets, ids and validity. There is one for each power of
 * two, for as long as a vector uses it.
 */
final class Zeros<A> {
    static final Zeros<long[]> LONGS = new Zeros<>(long[]::new);
    static final Zeros<int[]> INTS = new Zeros<>(int[]::new);

    private final AtomicReferenceArray<@Nullable WeakReference<A>> arrays = new AtomicReferenceArray<>(Integer.SIZE);
    private final IntFunction<A> allocate;

    private Zeros(IntFunction<A> allocate) {
        this.allocate = allocate;
    }

    /** An array of at least this length. */
    A atLeast(int length) {
        A array = existing(length);
        if (array == null) {
            array = allocate.apply(Math.max(length, 1 << exponent(length)));
            // An array above the largest power of two has its exact length, so it cannot serve other callers.
            arrays.set(exponent(length), length > 1 << 30 ? null : new WeakReference<>(array));
        }
        return array;
    }

    /** What {@link #atLeast} would return without allocating, or null. */
    @Nullable
    A existing(int length) {
        WeakReference<A> reference = arrays.get(exponent(length));
        return reference == null ? null : reference.get();
    }

    private static int exponent(int length) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, length) - 1);
    }
}
