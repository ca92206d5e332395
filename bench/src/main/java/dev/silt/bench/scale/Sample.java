package dev.silt.bench.scale;

import dev.silt.bench.shape.Payload;
import dev.silt.columnar.vector.Input;

/** A table to try the features on: its rows, and the partitions and commits that they are spread over. */
record Sample(String location, Payload payload, long rows, int partitions, int commits, long seed) {
    static final int ROWS_PER_CHANGE = 97;

    /** The rows of one commit. */
    Input rows(int commit) {
        long each = rows / commits;
        return (target, resources) -> payload.rows(commit * each, 1, each, partitions, seed);
    }

    /** A merge's source: keys from all over the table, and a tenth more that are new. */
    Input changes() {
        return (target, resources) ->
                payload.rows(0, ROWS_PER_CHANGE, rows * 11 / 10 / ROWS_PER_CHANGE + 1, partitions, seed + 1);
    }

    /** The version that has all the rows. Version 0 has none. */
    long loaded() {
        return commits;
    }
}
