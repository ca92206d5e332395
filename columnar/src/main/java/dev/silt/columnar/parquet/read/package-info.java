/**
 * Reads Parquet files into batches. {@link dev.silt.columnar.parquet.read.ParquetInput} makes them the input of a
 * write, and is the only class here for users.
 *
 * <p>To follow the code, start at {@code ParquetFile}, which parses the footer. {@code RowGroupReader} prunes and reads
 * a row group, with a {@code ChunkReader} for each column, and {@code ReadAhead} reads many files in parallel.
 */
@NullMarked
package dev.silt.columnar.parquet.read;

import org.jspecify.annotations.NullMarked;
