package dev.silt.columnar.eval;

import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.compute.Parts;
import dev.silt.columnar.compute.Utf8;
import dev.silt.columnar.memory.TooLargeException;
import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.StringType;
import java.util.List;

/** The string functions that work on bytes, without making a string for each row. They take binary values too. */
final class TextKernels {
    private TextKernels() {}

    static Node length(Node value, boolean inCharacters) {
        boolean decode = inCharacters && value.kind == Kind.STRING;
        return Apply.strict(IntegerType.INTEGER, List.of(value), inputs -> {
            BytesVector text = (BytesVector) inputs[0];
            long[] lengths = new long[text.size()];
            for (int row = 0; row < lengths.length; row++) {
                lengths[row] = decode
                        ? Utf8.length(text.data(), text.start(row), text.end(row))
                        : text.end(row) - text.start(row);
            }
            return LongVector.of(IntegerType.INTEGER, lengths);
        });
    }

    static Node substring(Node value, Node position, Node length) {
        boolean prefix = position instanceof Constant constant
                && constant.value() instanceof Integer first
                && (first == 0 || first == 1);
        return Apply.strict(
                value.type,
                List.of(value, position, length),
                prefix && length instanceof Constant,
                inputs -> substring(
                        (BytesVector) inputs[0], ((LongVector) inputs[1]).values(), ((LongVector) inputs[2]).values()));
    }

    private static Vector substring(BytesVector text, long[] positions, long[] lengths) {
        boolean decode = text.kind() == Kind.STRING;
        byte[] data = text.data();
        BytesBuilder result = new BytesBuilder(text.type(), text.size());
        for (int row = 0; row < text.size(); row++) {
            int start = text.start(row);
            int end = text.isNull(row) ? start : text.end(row);
            long position = (int) positions[row];
            long first = position >= 0
                    ? Math.max(0, position - 1)
                    : position + (decode ? Utf8.length(data, start, end) : end - start);
            long count = Math.max(0, (int) lengths[row] + Math.min(0, first));
            int from = decode ? Utf8.skip(data, start, end, first) : (int) Math.min(end, start + Math.max(0, first));
            int to = decode ? Utf8.skip(data, from, end, count) : (int) Math.min(end, from + count);
            result.append(data, from, to - from);
            Parts.requireRoom(result, text.size());
        }
        return result.build();
    }

    static Node concat(List<Node> values) {
        return Apply.strict(values.get(0).type, values, inputs -> join(inputs, false));
    }

    /** Binds {@code concat_ws}. The first value is the separator, and other values that are null are left out. */
    static Node join(List<Node> values) {
        return Apply.lenient(
                StringType.STRING, values, inputs -> join(inputs, true).masked(inputs[0].validity()));
    }

    private static Vector join(Vector[] inputs, boolean separated) {
        BytesBuilder result = new BytesBuilder(inputs[0].type(), inputs[0].size());
        for (int row = 0; row < inputs[0].size(); row++) {
            result.reserve(joinedLength(inputs, separated, row));
            int length = 0;
            boolean first = true;
            for (int i = separated ? 1 : 0; i < inputs.length; i++) {
                if (!inputs[i].isNull(row)) {
                    length = separated && !first ? copy((BytesVector) inputs[0], row, result, length) : length;
                    length = copy((BytesVector) inputs[i], row, result, length);
                    first = false;
                }
            }
            result.endValue(length);
            Parts.requireRoom(result, inputs[0].size());
        }
        return result.build();
    }

    private static int joinedLength(Vector[] inputs, boolean separated, int row) {
        long separator = separated ? length(inputs[0], row) : 0;
        long length = -separator;
        for (int i = separated ? 1 : 0; i < inputs.length; i++) {
            length += inputs[i].isNull(row) ? 0 : separator + length(inputs[i], row);
        }
        try {
            Rowwise.requireResult(length);
        } catch (TooLargeException e) {
            throw new EvaluationException(row, "The texts cannot be joined: " + e.problem());
        }
        return (int) Math.max(0, length);
    }

    private static int length(Vector text, int row) {
        return text.isNull(row) ? 0 : ((BytesVector) text).end(row) - ((BytesVector) text).start(row);
    }

    /**
     * Appends {@code part} to the unfinished value, which has {@code written} bytes so far, and returns its new length.
     */
    private static int copy(BytesVector part, int row, BytesBuilder result, int written) {
        int length = length(part, row);
        System.arraycopy(
                part.data(), part.start(row), result.reserve(written + length), result.position() + written, length);
        return written + length;
    }
}
