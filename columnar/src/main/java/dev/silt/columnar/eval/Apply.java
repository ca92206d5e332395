package dev.silt.columnar.eval;

import dev.silt.columnar.compute.BatchTooLargeException;
import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Parts;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node that evaluates its arguments and passes their vectors to a {@link Kernel}. */
final class Apply extends Node {
    /** Computes the result for all rows at once. Null rows hold arbitrary values, which must raise no error. */
    @FunctionalInterface
    interface Kernel {
        Vector apply(Vector[] inputs);
    }

    private enum Shape {
        /** The kernel handles null arguments itself. */
        LENIENT,
        /** The result is null if any argument is. The kernel's inputs all have the same null rows. */
        STRICT,
        /**
         * Like {@link #STRICT}, but the result is never null otherwise, and never decreases as the one non-constant
         * argument increases. Pruning can therefore apply the function to a column's minimum and maximum.
         */
        MONOTONE
    }

    private final Kernel kernel;
    private final Shape shape;

    /** The index of the only non-constant argument of a strict or monotone function, or else -1. */
    private final int varying;

    private Apply(DataType type, List<Node> arguments, Shape shape, Kernel kernel) {
        super(type, arguments);
        this.kernel = kernel;
        this.shape = shape;
        int count = 0;
        int last = -1;
        for (int i = 0; i < arguments.size(); i++) {
            if (!(arguments.get(i) instanceof Constant)) {
                count++;
                last = i;
            }
        }
        this.varying = count == 1 && shape != Shape.LENIENT ? last : -1;
    }

    static Node lenient(DataType type, List<Node> arguments, Kernel kernel) {
        return new Apply(type, arguments, Shape.LENIENT, kernel).folded();
    }

    static Node strict(DataType type, List<Node> arguments, Kernel kernel) {
        return strict(type, arguments, false, kernel);
    }

    static Node strict(DataType type, List<Node> arguments, boolean monotone, Kernel kernel) {
        for (Node argument : arguments) {
            if (Constant.isNull(argument)) {
                return Constant.nullOf(type);
            }
        }
        return new Apply(type, arguments, monotone ? Shape.MONOTONE : Shape.STRICT, kernel).folded();
    }

    /** Returns the argument in which this node is monotone (non-decreasing), or null if there is none. */
    @Nullable
    Node monotoneIn() {
        return shape == Shape.MONOTONE && varying >= 0 ? arguments.get(varying) : null;
    }

    @Override
    Vector evaluate(Frame frame, long[] active) {
        if (varying >= 0) {
            return applyToVarying(arguments.get(varying).evaluate(frame, active).masked(active));
        }
        Vector[] inputs = new Vector[arguments.size()];
        long[] live = active;
        long computedBytes = 0;
        for (int i = 0; i < inputs.length; i++) {
            inputs[i] = arguments.get(i).evaluate(frame, live);
            computedBytes += arguments.get(i).isComputed() ? inputs[i].bytes(0, frame.size()) : 0;
            Parts.requireRoom(computedBytes, frame.size());
            if (frame.size() == 1 && i > 1) {
                requireRow("the arguments of one call take at least", computedBytes);
            }
            live = shape == Shape.LENIENT ? live : RowBitmaps.and(live, inputs[i].validity());
        }
        for (int i = 0; i < inputs.length; i++) {
            inputs[i] = inputs[i].masked(live);
        }
        return apply(inputs).masked(live);
    }

    /** Throws {@link EvaluationException} if a single row needs more bytes than the row size limit allows. */
    static void requireRow(String subject, long bytes) {
        if (bytes > HeapLimit.ROW_BYTES) {
            throw new EvaluationException(0, HeapLimit.problem(subject, bytes));
        }
    }

    /**
     * Checks for room first, since a kernel may expand constant or dictionary-encoded inputs into a value for each row.
     */
    private Vector apply(Vector[] inputs) {
        if (kind.isBytes() || kind.isNested()) {
            long bytes = 0;
            for (Vector input : inputs) {
                bytes += kind == Kind.STRUCT ? input.bytes(0, input.size()) : input.fullBytes(0, input.size());
            }
            Parts.requireRoom(bytes, inputs[0].size());
        }
        return kernel.apply(inputs);
    }

    private Vector applyToVarying(Vector input) {
        if (input instanceof BytesVector bytes) {
            BytesVector dictionary = bytes.dictionary();
            int[] ids = bytes.ids();
            if (dictionary != null && ids != null && dictionary.size() < input.size()) {
                Vector entries = applyOrNull(dictionary);
                if (entries instanceof BytesVector flat && flat.ids() == null && flat.validity() == null) {
                    return flat.select(input.size(), ids, input.validity());
                } else if (entries != null) {
                    Parts.requireRoom(Parts.gatheredBytes(entries, ids, input.size()), input.size());
                    return Gather.rows(entries, ids, 0, input.size()).masked(input.validity());
                }
            }
        }
        return applyWithConstants(input);
    }

    private Vector applyWithConstants(Vector input) {
        Vector[] inputs = new Vector[arguments.size()];
        for (int i = 0; i < inputs.length; i++) {
            inputs[i] = i == varying
                    ? input
                    : ((Constant) arguments.get(i)).repeat(input.size()).masked(input.validity());
        }
        return apply(inputs).masked(input.validity());
    }

    /**
     * Applies the kernel to dictionary entries or to min/max bounds, and returns null if that fails. The error is not
     * raised, because no actual row may hold the value that caused it.
     */
    private @Nullable Vector applyOrNull(@Nullable Vector input) {
        try {
            return input == null ? null : applyWithConstants(input);
        } catch (EvaluationException | BatchTooLargeException e) {
            return null;
        }
    }

    @Override
    Range estimate(Ranges ranges) {
        if (varying < 0) {
            return Range.UNKNOWN;
        }
        Range input = arguments.get(varying).range(ranges);
        if (!input.mayBeValue()) {
            return Range.NULL;
        }
        if (input.isSingle()) {
            Vector value = applyOrNull(input.min());
            return value == null
                    ? Range.UNKNOWN
                    : value.isNull(0) ? Range.NULL : new Range(value, value, true, input.mayBeNull(), false);
        }
        return shape == Shape.MONOTONE
                ? new Range(
                        applyOrNull(input.min()), applyOrNull(input.max()), true, input.mayBeNull(), input.mayHideNaN())
                : Range.UNKNOWN;
    }
}
