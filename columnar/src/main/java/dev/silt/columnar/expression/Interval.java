package dev.silt.columnar.expression;

import dev.silt.columnar.Internal;
import dev.silt.columnar.compute.Days;

/**
 * A constant span to add to a date or timestamp: months, then microseconds.
 *
 * @param timed whether it was given in units below a day, so that adding it to a date gives a timestamp
 */
@Internal
public record Interval(int months, long micros, boolean timed) implements Expression {
    public Interval {
        timed |= micros % Days.MICROS_PER_DAY != 0;
    }

    /** Returns the interval with the opposite sign, or throws {@link ArithmeticException} on overflow. */
    public Interval negated() {
        return new Interval(Math.negateExact(months), Math.negateExact(micros), timed);
    }

    @Override
    public String toString() {
        return SqlText.of(this, false);
    }
}
