package dev.silt.sql.operator;

import dev.silt.columnar.eval.Evaluator;
import java.util.List;
import java.util.function.Supplier;

/** One aggregate of a grouping: the evaluators of its arguments, and a factory for its accumulator. */
public record Aggregate(List<Evaluator> arguments, Supplier<Accumulator> accumulator) {}
