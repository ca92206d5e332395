/**
 * CSV and JSON to column batches ({@link dev.silt.text.TextInput}) and back.
 *
 * <p>A file is cut into {@code Chunk}s at record boundaries. In parallel, a {@code Syntax} turns each chunk into
 * {@code Cells}, which hold each column's text, and those become vectors. What the cells of all chunks have in common
 * is a {@code Shape}, which gives the inferred schema.
 */
@NullMarked
package dev.silt.text;

import org.jspecify.annotations.NullMarked;
