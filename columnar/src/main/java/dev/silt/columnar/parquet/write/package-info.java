/**
 * Writes rows into Parquet files of a target size. Start at {@code ParquetWriter}, which cuts rows into stripes, row
 * groups and files. {@code RowGroupEncoder} encodes a stripe's columns in parallel, {@code ChunkDictionary} and
 * {@code PageValues} choose the encodings, and {@code FileAssembler} writes the bytes.
 */
@Internal
@NullMarked
package dev.silt.columnar.parquet.write;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
