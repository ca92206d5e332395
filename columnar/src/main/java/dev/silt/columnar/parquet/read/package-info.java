/** Reads Parquet files into batches. {@link dev.silt.columnar.parquet.read.ParquetInput} hands them to a write. */
@NullMarked
package dev.silt.columnar.parquet.read;

import org.jspecify.annotations.NullMarked;
