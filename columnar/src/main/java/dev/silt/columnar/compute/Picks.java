package dev.silt.columnar.compute;

import java.util.Arrays;

/** Rows chosen from several vectors: pick {@code i} is row {@code rows[i]} of vector {@code sources[i]}. */
public record Picks(int[] sources, int[] rows) {
    /** The rows {@code rows[from]} until {@code rows[to]} of a single vector. */
    public static Picks of(int[] rows, int from, int to) {
        return new Picks(new int[to - from], Arrays.copyOfRange(rows, from, to));
    }

    public int size() {
        return rows.length;
    }
}
