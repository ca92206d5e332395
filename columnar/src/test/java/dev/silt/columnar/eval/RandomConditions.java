package dev.silt.columnar.eval;

import static dev.silt.columnar.expression.Expressions.call;
import static dev.silt.columnar.expression.Expressions.column;

import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.expression.Conversion;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Interval;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.StringType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Conditions on a batch whose constants are mostly values that it holds, since mistakes hide at the edges. */
record RandomConditions(RandomData data, Batch batch, List<String> names) {
    private static final List<String> OPERATORS = List.of("=", "!=", "<", "<=", ">", ">=", "<=>");

    Expression next(int depth) {
        return switch (depth == 0 ? -1 : data.random().nextInt(5)) {
            case 0 -> next(depth - 1).and(next(depth - 1));
            case 1 -> next(depth - 1).or(next(depth - 1));
            case 2 -> Expressions.not(next(depth - 1));
            default -> test(operand(pick(names)));
        };
    }

    private Expression test(Expression operand) {
        Evaluator evaluator = Evaluator.bind(operand, batch.schema());
        Object value = constant(evaluator);
        return switch (data.random().nextInt(8)) {
            case 0 -> operand.isNull();
            case 1 -> operand.in(Arrays.asList(value, constant(evaluator)));
            case 2 ->
                value instanceof String text
                        ? operand.like(text.substring(
                                        0, text.offsetByCodePoints(0, text.codePointCount(0, text.length()) / 2))
                                + "%")
                        : call("between", operand, value, constant(evaluator));
            default -> call(pick(OPERATORS), operand, value);
        };
    }

    private Object constant(Evaluator operand) {
        return data.random().nextInt(4) == 0
                ? data.value(operand.type())
                : operand.evaluate(batch).get(data.random().nextInt(batch.size()));
    }

    private Expression operand(String name) {
        Expression column = column(name);
        Kind kind = batch.column(name).kind();
        List<Expression> forms = new ArrayList<>(List.of(
                column,
                column,
                column,
                call("coalesce", column, data.value(batch.column(name).type()))));
        if (Cast.isTemporal(kind)) {
            forms.addAll(List.of(
                    Expressions.date(column),
                    call("year", column),
                    call("month", column),
                    call("hour", column),
                    call("date_trunc", "month", column),
                    column.plus(new Interval(1, 0, false)),
                    column.minus(Duration.ofHours(5))));
        } else if (Cast.isNumeric(kind)) {
            forms.addAll(List.of(
                    column.cast(DoubleType.DOUBLE),
                    column.cast(FloatType.FLOAT),
                    column.cast(StringType.STRING),
                    column.cast(DoubleType.DOUBLE).plus(1),
                    new Conversion(column, ByteType.BYTE, true)));
            forms.addAll(
                    kind == Kind.INT || kind == Kind.DECIMAL
                            ? List.of(column.plus(5L), call("-", 5L, column))
                            : List.of());
        } else if (kind == Kind.STRING) {
            forms.addAll(
                    List.of(call("substring", column, 1, 2), call("substring", column, 2, 2), call("upper", column)));
        }
        return pick(forms);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(data.random().nextInt(choices.size()));
    }
}
