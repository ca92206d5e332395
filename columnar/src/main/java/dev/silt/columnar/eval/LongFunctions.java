package dev.silt.columnar.eval;

import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** Functions of one value that is held in a long, such as a date or the bits of a double. */
final class LongFunctions {
    private LongFunctions() {}

    /** Builds the node. The function reports an overflow by throwing {@link ArithmeticException}. */
    static Node of(DataType type, List<Node> argument, boolean monotone, LongUnaryOperator function) {
        return Apply.strict(type, argument, monotone, inputs -> {
            Vector input = inputs[0];
            long[] values = ((LongVector) input).values();
            long[] results = new long[input.size()];
            // Consecutive rows often have the same date, so the previous result is reused.
            int last = -1;
            int row = 0;
            try {
                for (; row < results.length; row++) {
                    if (!input.isNull(row)) {
                        results[row] = last >= 0 && values[row] == values[last]
                                ? results[last]
                                : function.applyAsLong(values[row]);
                        last = row;
                    }
                }
            } catch (ArithmeticException e) {
                throw new EvaluationException(
                        row,
                        "The result for " + ValueText.quote(input.type(), input.get(row)) + " overflows "
                                + TypeNames.withArticle(type));
            }
            return LongVector.of(type, results);
        });
    }
}
