package dev.silt.sql.operator;

import dev.silt.columnar.eval.Evaluator;
import java.util.List;
import java.util.function.Supplier;

/** One aggregate of a grouping: how to compute its arguments from a batch, and what to do with them. */
public record Aggregate(List<Evaluator> arguments, Supplier<Accumulator> accumulator) {}
