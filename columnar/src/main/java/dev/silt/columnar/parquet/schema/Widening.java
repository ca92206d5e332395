package dev.silt.columnar.parquet.schema;

import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;

/** The rules for which types in a file can be read as which others without loss. */
public final class Widening {
    private Widening() {}

    /** Returns whether a vector of {@code from} is already a valid vector of {@code to}, with no conversion. */
    public static boolean keepsBits(DataType from, DataType to) {
        Kind source = Kind.of(from);
        Kind target = Kind.of(to);
        if (from instanceof DecimalType narrow && to instanceof DecimalType wide) {
            return source == target && narrow.getScale() == wide.getScale() && allows(from, to);
        }
        return source == target
                || (digits(source) > 0 && digits(source) < digits(target))
                || (source == Kind.FLOAT && target == Kind.DOUBLE)
                || both(source, target, Kind.STRING, Kind.BINARY)
                || both(source, target, Kind.TIMESTAMP, Kind.TIMESTAMP_NTZ);
    }

    /** Returns whether {@code from} can be read as {@code to}. Neither type may be nested. */
    public static boolean allows(DataType from, DataType to) {
        Kind source = Kind.of(from);
        if (to instanceof DecimalType wide) {
            int whole = wide.getPrecision() - wide.getScale();
            return from instanceof DecimalType narrow
                    ? wide.getScale() >= narrow.getScale() && whole >= narrow.getPrecision() - narrow.getScale()
                    : digits(source) > 0 && whole >= digits(source);
        }
        Kind target = Kind.of(to);
        return keepsBits(from, to)
                || (target == Kind.DOUBLE && digits(source) > 0 && source != Kind.LONG)
                || (source == Kind.DATE && target == Kind.TIMESTAMP_NTZ);
    }

    private static boolean both(Kind source, Kind target, Kind one, Kind other) {
        return (source == one && target == other) || (source == other && target == one);
    }

    /** The digits of an integer kind, and 0 for any other. */
    private static int digits(Kind kind) {
        return switch (kind) {
            case BYTE -> 3;
            case SHORT -> 5;
            case INT -> 10;
            case LONG -> 19;
            default -> 0;
        };
    }
}
