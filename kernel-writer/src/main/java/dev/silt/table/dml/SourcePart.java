package dev.silt.table.dml;

import dev.silt.columnar.vector.Batch;

/**
 * As many rows of a merge's source as memory holds.
 *
 * @param first the number of the first row in the whole source
 */
record SourcePart(Batch rows, KeyIndex index, int first) {}
