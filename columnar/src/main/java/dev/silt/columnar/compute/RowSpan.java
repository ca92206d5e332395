package dev.silt.columnar.compute;

import java.util.List;

/** Consecutive rows, as slices of whole batches. {@code bytes} is their size in memory. */
public record RowSpan(List<Slice> slices, int rows, long bytes) {
    /** The rows of these slices. */
    public static RowSpan of(List<Slice> slices) {
        int rows = 0;
        long bytes = 0;
        for (Slice slice : slices) {
            rows += slice.size();
            bytes += slice.bytes();
        }
        return new RowSpan(slices, rows, bytes);
    }
}
