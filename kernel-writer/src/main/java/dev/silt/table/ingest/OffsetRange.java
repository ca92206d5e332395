package dev.silt.table.ingest;

import dev.silt.columnar.InvalidCallException;

/**
 * The part of a source that some rows came from. A table stores each source's next offset as the version of the
 * application whose id is the source's name.
 *
 * @param from the offset that the table must have for the source: the end of the range before, or 0 for the first
 * @param to the offset at which to go on reading
 */
public record OffsetRange(String source, long from, long to) {
    /**
     * Checks the range.
     *
     * @throws InvalidCallException if the source's name is empty, {@code from} is negative, or {@code to} is not
     *     greater than {@code from}
     */
    public OffsetRange {
        if (source.isEmpty()) {
            throw new InvalidCallException("The name of a source cannot be empty.");
        }
        if (from < 0 || to <= from) {
            throw new InvalidCallException("The offsets of \"" + source + "\" must rise from 0 or more, not go from "
                    + from + " to " + to + ".");
        }
    }
}
