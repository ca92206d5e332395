package dev.silt.columnar.eval;

import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.IntegerType;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * A field of a date, such as its month, that does not decrease within a longer unit, such as a year. If a column's
 * minimum and maximum lie in the same longer unit, their fields bound the result, which allows pruning.
 */
final class CalendarField extends Node {
    private final Node date;
    private final CalendarUnit within;
    private final LongUnaryOperator field;

    private CalendarField(Node value, Node date, CalendarUnit within, LongUnaryOperator field) {
        super(value.type, List.of(value));
        this.date = date;
        this.within = within;
        this.field = field;
    }

    static Node of(List<Node> date, CalendarUnit within, LongUnaryOperator field) {
        Node value = LongFunctions.of(IntegerType.INTEGER, date, false, field);
        return value instanceof Apply ? new CalendarField(value, date.get(0), within, field) : value;
    }

    @Override
    Vector evaluate(Frame frame, long[] active) {
        return arguments.get(0).evaluate(frame, active);
    }

    @Override
    Range estimate(Ranges ranges) {
        Range dates = date.range(ranges);
        if (!dates.isSingle()
                && dates.min() instanceof LongVector first
                && dates.max() instanceof LongVector last
                && within.floorDays(first.getLong(0)) == within.floorDays(last.getLong(0))) {
            return new Range(at(first), at(last), true, dates.mayBeNull(), false);
        }
        return arguments.get(0).range(ranges);
    }

    private Vector at(LongVector day) {
        return LongVector.of(type, new long[] {field.applyAsLong(day.getLong(0))});
    }
}
