/**
 * Evaluates expressions with the semantics of Spark's ANSI mode.
 *
 * <p>Start at {@code Evaluator}, which runs an expression on batches, and {@code Pruner}, which tests a condition
 * against min/max statistics. Both use {@code Binder} to turn the expression into a tree of {@code Node}s. Functions
 * are bound in the class for their kind, such as {@code TextFunctions} or {@code DateFunctions}.
 */
@Internal
@NullMarked
package dev.silt.columnar.eval;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.NullMarked;
