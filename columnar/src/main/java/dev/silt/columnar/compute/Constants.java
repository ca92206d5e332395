package dev.silt.columnar.compute;

import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the columns that can be held as {@linkplain Vector#isConstant constants}. */
public final class Constants {
    private Constants() {}

    /** Returns the vector as a constant if all of its rows have one value, and otherwise unchanged. */
    public static Vector detect(Vector vector) {
        int size = vector.size();
        if (size < 2 || vector.isConstant() || vector.validity() != null) {
            return vector;
        }
        boolean repeats = vector instanceof LongVector longs
                ? Arrays.equals(longs.values(), 0, size - 1, longs.values(), 1, size)
                : vector instanceof BytesVector bytes && bytes.ids() == null && repeats(bytes);
        return repeats ? vector.repeated(size) : vector;
    }

    /** The constant that all rows of these slices have, or null if there is none. */
    public static @Nullable Vector shared(List<Slice> slices) {
        Vector shared = null;
        for (Slice slice : slices) {
            if (slice.size() > 0) {
                shared = shared == null ? slice.vector() : shared;
                if (!shared.isSameConstant(slice.vector())) {
                    return null;
                }
            }
        }
        return shared;
    }

    private static boolean repeats(BytesVector flat) {
        int[] offsets = flat.offsets();
        int start = offsets[0];
        int end = offsets[flat.size()];
        int length = offsets[1] - start;
        if (!Arrays.equals(flat.data(), start, end - length, flat.data(), start + length, end)) {
            return false;
        }
        int differing = 0;
        for (int row = 1; row < flat.size(); row++) {
            differing |= (offsets[row + 1] - offsets[row]) ^ length;
        }
        return differing == 0;
    }
}
