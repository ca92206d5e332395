/**
 * Operations on whole vectors: casts ({@code Cast}), copying rows ({@code Gather}, {@code Concat}), hashing
 * ({@code Dictionary}, {@code Grouper}) and conversion to and from text ({@code ValueText}). {@code Order} defines how
 * values compare, NaN, -0.0 and UTF-8 included. Start at {@code Slice}, the range of rows that many of them take.
 */
@Internal
@NullMarked
package dev.silt.columnar.compute;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
