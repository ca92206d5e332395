/**
 * The exceptions that all of Silt throws, starting at {@link dev.silt.columnar.SiltException}, with the limits on input
 * and the {@link dev.silt.columnar.DeltaColumn} annotation. The packages below it hold column batches, expressions and
 * Parquet, and know nothing of the Delta log.
 */
@NullMarked
package dev.silt.columnar;

import org.jspecify.annotations.NullMarked;
