package dev.silt.columnar.eval;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A node of a bound expression tree. It can be evaluated on rows, or estimated from column statistics for pruning. */
abstract class Node {
    // Limits the size of the expanded tree. BETWEEN and the like use an operand twice, so nesting them doubles the work
    // at each level.
    private static final int MAX_STEPS = 2_000_000;

    final DataType type;
    final Kind kind;
    final List<Node> arguments;
    final Set<ColumnPath> columns;
    private final int steps;
    private final boolean random;

    Node(DataType type, List<Node> arguments) {
        this(type, arguments, columnsOf(arguments));
    }

    Node(DataType type, List<Node> arguments, Set<ColumnPath> columns) {
        this.type = type;
        this.kind = Kind.of(type);
        this.arguments = arguments;
        this.columns = columns;
        long total = 1;
        boolean anyRandom = false;
        for (Node argument : arguments) {
            total += argument.steps;
            anyRandom |= argument.isRandom();
        }
        if (total > MAX_STEPS) {
            throw new InvalidCallException(
                    "The expression takes more than " + MAX_STEPS + " steps for each row. Split it.");
        }
        this.steps = (int) total;
        this.random = anyRandom;
    }

    /** Whether it calls {@code uuid()}, and so has another value each time that it is evaluated. */
    boolean isRandom() {
        return random;
    }

    /** Whether it has the same value for all rows. */
    final boolean isFixed() {
        return columns.isEmpty() && !isRandom();
    }

    /**
     * Computes the values of the rows in the {@code active} bitmap. Other rows get arbitrary values and raise no error.
     */
    abstract Vector evaluate(Frame frame, long[] active);

    /** Evaluates a BOOLEAN node into bitmaps of the true and false rows among the {@code active} ones. */
    Truth test(Frame frame, long[] active) {
        LongVector vector = (LongVector) evaluate(frame, active);
        return Truth.of(LongRange.TRUE.matches(vector), RowBitmaps.and(active, vector.validity()));
    }

    /** Estimates the values that the node may take. {@link #range} calls it unless each column has a single value. */
    Range estimate(Ranges ranges) {
        return Range.UNKNOWN;
    }

    /** The arguments that are always evaluated, which leaves out the branches of a CASE. */
    List<Node> unconditionalArguments() {
        return arguments;
    }

    final Range range(Ranges ranges) {
        if (!ranges.areExact(this)) {
            return estimate(ranges);
        }
        try {
            return Range.exactly(evaluateRow(ranges.asRow()));
        } catch (EvaluationException e) {
            return Range.UNKNOWN;
        }
    }

    /**
     * Folds the node into a constant if it has the same value for all rows. If that fails the node is returned
     * unfolded, since it may be in a CASE branch that no row takes.
     */
    final Node folded() {
        try {
            if (!isFixed() || this instanceof Constant) {
                return this;
            }
            Vector value = evaluateRow(Frame.constant());
            return value.bytes(0, 1) < LargeConstant.LEAST_BYTES ? Constant.of(value) : new LargeConstant(this);
        } catch (EvaluationException e) {
            return this;
        }
    }

    /** Whether evaluating it allocates new values, as opposed to returning a column of the batch or a constant. */
    final boolean isComputed() {
        return !(this instanceof ColumnNode || this instanceof Constant);
    }

    final Vector evaluateRow(Frame row) {
        return evaluate(row, row.allRows());
    }

    private static Set<ColumnPath> columnsOf(List<Node> arguments) {
        Set<ColumnPath> columns = new LinkedHashSet<>();
        for (Node argument : arguments) {
            columns.addAll(argument.columns);
        }
        return Collections.unmodifiableSet(columns);
    }
}
