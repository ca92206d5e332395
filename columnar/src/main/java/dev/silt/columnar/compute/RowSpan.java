package dev.silt.columnar.compute;

import java.util.List;

/** Consecutive rows, as slices of whole batches. {@code bytes} is their size in memory. */
public record RowSpan(List<Slice> slices, int rows, long bytes) {}
