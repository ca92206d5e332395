package dev.silt.columnar.eval;

import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.compute.Parts;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.compute.Utf8;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.memory.TooLargeException;
import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import dev.silt.columnar.vector.VectorBuilder;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StringType;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds functions that are computed one row at a time, on boxed Java values. This is simpler and slower than a
 * vectorized {@link Apply.Kernel}, so it is for functions whose speed seldom matters.
 */
final class Rowwise {
    /**
     * Computes one row from non-null arguments. It reports a failure by throwing {@link ArithmeticException},
     * {@link IllegalArgumentException} or {@link DateTimeException}.
     */
    @FunctionalInterface
    interface Body {
        @Nullable
        Object apply(Object[] values);
    }

    private Rowwise() {}

    static Node of(String name, DataType type, List<Node> arguments, Body body) {
        return Apply.strict(type, arguments, kernel(name, type, arguments, body));
    }

    /**
     * As {@link #of}, for a body that never gives null and is non-decreasing in its first argument, so that filters on
     * it can prune.
     */
    static Node monotone(String name, DataType type, List<Node> arguments, Body body) {
        return Apply.strict(
                type, arguments, !(arguments.get(0) instanceof Constant), kernel(name, type, arguments, body));
    }

    /** As {@link #of}, but null where the body fails. */
    static Node orNull(String name, DataType type, List<Node> arguments, Body body) {
        return of(name, type, arguments, values -> {
            try {
                return body.apply(values);
            } catch (ArithmeticException | IllegalArgumentException | DateTimeException e) {
                return null;
            }
        });
    }

    /** The error for a row, which shows the call with that row's values. */
    static EvaluationException failure(String name, Vector[] inputs, int row, String reason) {
        List<String> values = new ArrayList<>();
        for (Vector input : inputs) {
            values.add(ValueText.quote(input, row));
        }
        boolean infix = values.size() == 2 && (!TypeNames.isWord(name) || name.equals("div"));
        return new EvaluationException(
                row,
                (infix ? String.join(" " + name + " ", values) : name + "(" + String.join(", ", values) + ")") + " "
                        + reason);
    }

    private static Apply.Kernel kernel(String name, DataType type, List<Node> arguments, Body body) {
        boolean isText = type instanceof StringType || type instanceof BinaryType;
        return inputs -> {
            int size = inputs[0].size();
            VectorBuilder result = VectorBuilder.of(type, size);
            Object[] values = new Object[inputs.length];
            for (int row = 0; row < size; row++) {
                if (inputs[0].isNull(row)) {
                    result.appendNull();
                    continue;
                }
                try {
                    for (int i = 0; i < values.length; i++) {
                        if (values[i] == null || !(arguments.get(i) instanceof Constant)) {
                            values[i] = javaValue(inputs[i], row);
                        }
                    }
                    Object value = body.apply(values);
                    if (isText && value != null) {
                        if (size == 1) {
                            // A single row may be very large, so release its arguments and do not copy its result.
                            Arrays.fill(values, "");
                            byte[] bytes = bytes(type, value);
                            return new BytesVector(type, 1, new int[] {0, bytes.length}, bytes, null);
                        }
                        byte[] bytes = bytes(type, value);
                        ((BytesBuilder) result).append(bytes, 0, bytes.length);
                    } else {
                        result.appendObject(value);
                    }
                } catch (ArithmeticException | IllegalArgumentException | DateTimeException e) {
                    throw failure(name, inputs, row, "fails: " + e.getMessage());
                } catch (TooLargeException e) {
                    throw failure(name, inputs, row, "fails: " + e.problem());
                }
                Parts.requireRoom(result, size);
            }
            return result.build();
        };
    }

    private static Object javaValue(Vector input, int row) {
        if (input instanceof BytesVector text
                && text.end(row) - text.start(row) > HeapLimit.ROW_BYTES / 2
                && text.kind() == Kind.STRING
                && Utf8.length(text.data(), text.start(row), text.end(row)) < text.end(row) - text.start(row)) {
            HeapLimit.require("as a Java string the text takes up to", 2L * (text.end(row) - text.start(row)));
        }
        return Objects.requireNonNull(input.get(row));
    }

    private static byte[] bytes(DataType type, Object value) {
        byte[] bytes = Values.toBytes(type, Values.requireWhole(value));
        requireResult(bytes.length);
        return bytes;
    }

    /** Throws if a value of this length would be too large. A body calls it before allocating its result. */
    static void requireResult(long bytes) {
        HeapLimit.requireValue("the result takes", bytes);
    }
}
