/**
 * Reads CSV and JSON into column batches, and writes batches as either. Start at {@link dev.silt.text.TextInput}.
 *
 * <p>A file is cut into {@code Chunk}s at record boundaries. In parallel, a {@code Syntax} parses each chunk into
 * {@code Cells}, which hold each column's text, and {@code Conversion} turns those into vectors. {@code InferredColumn} collects
 * the kinds of value in all chunks, and gives the inferred schema. {@code TextReading} and {@code Pass} drive these
 * steps.
 */
@NullMarked
package dev.silt.text;

import org.jspecify.annotations.NullMarked;
