package dev.silt.table.dml;

import dev.silt.columnar.vector.Batch;

/**
 * One part of a merge's source, loaded into memory and indexed by its join keys.
 *
 * @param first the number of the first row in the whole source
 */
record SourcePart(Batch rows, KeyIndex index, int first) {}
