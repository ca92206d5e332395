package dev.silt.table.schema;

import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.compute.VariantCast;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.rows.Encoder;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Converts scalar values to a column's type without loss, and refuses the first value that would change. */
final class ScalarFitter implements Fitter {
    private final DataType type;
    private final Kind kind;
    private final ValueChecks checks = new ValueChecks();

    ScalarFitter(DataType type) {
        this.type = type;
        kind = Kind.of(type);
    }

    @Override
    public Vector fit(Vector unmasked, long @Nullable [] live) {
        Vector vector = unmasked.masked(live);
        if (vector.isConstant() && vector.size() > 1) {
            return fit(vector.repeated(1), null).repeated(vector.size());
        }
        Vector converted = vector.type().equals(type) ? vector : convert(vector);
        if (!kind.isNested()) {
            checks.check(converted);
        }
        return converted;
    }

    private Vector convert(Vector vector) {
        Kind from = vector.kind();
        if (vector instanceof LongVector longs && sharesBits(vector)) {
            return new LongVector(type, longs.size(), longs.values(), longs.validity());
        }
        if (vector instanceof BytesVector bytes && isText(from) && isText(kind)) {
            return retyped(bytes);
        }
        if (vector instanceof LongVector longs && Cast.isIntegral(from) && kind.isFloating()) {
            return floating(longs);
        }
        if (Cast.isNumeric(from) && Cast.isNumeric(kind)) {
            @Nullable Object[] values = new Object[vector.size()];
            Arrays.setAll(values, vector::get);
            return Encoder.encode(type, values, values.length);
        }
        // A column of strings may be JSON or plain text, and only the user knows which.
        if (kind == Kind.VARIANT && from != Kind.STRING && VariantCast.holds(vector.type())) {
            return VariantCast.toVariants(vector);
        }
        for (int row = 0; row < vector.size(); row++) {
            if (!vector.isNull(row)) {
                throw new BadValueException(
                        row,
                        ValueText.quote(vector.type(), vector.get(row)) + " is " + TypeNames.withArticle(vector.type())
                                + ", but the table has " + TypeNames.withArticle(type)
                                + (kind == Kind.VARIANT && from == Kind.STRING
                                        ? ". Convert it with parse_json, or CAST it to keep it a string"
                                        : ""));
            }
        }
        return Vector.repeat(type, null, vector.size());
    }

    // Narrowing may share the array too, because ValueChecks then refuses any value that is out of range.
    private boolean sharesBits(Vector vector) {
        Kind from = vector.kind();
        if (from == Kind.DECIMAL && kind == Kind.DECIMAL) {
            return ((DecimalType) vector.type()).getScale() == ((DecimalType) type).getScale();
        }
        return (Cast.isIntegral(from) && Cast.isIntegral(kind))
                || (from.isFloating() && kind.isFloating())
                || (isTime(from) && isTime(kind));
    }

    private BytesVector retyped(BytesVector bytes) {
        BytesVector dictionary = bytes.dictionary();
        int[] ids = bytes.ids();
        return dictionary == null || ids == null
                ? new BytesVector(type, bytes.size(), bytes.offsets(), bytes.data(), bytes.validity())
                : retyped(dictionary).select(bytes.size(), ids, bytes.validity());
    }

    private Vector floating(LongVector wholes) {
        long[] values = wholes.values();
        long[] bits = new long[wholes.size()];
        for (int row = 0; row < bits.length; row++) {
            double value = (double) values[row];
            // The largest long rounds up to a double that converts back to it.
            if (((long) value != values[row] || values[row] == Long.MAX_VALUE) && !wholes.isNull(row)) {
                throw BadValueException.inexact(row, values[row], type);
            }
            bits[row] = Double.doubleToRawLongBits(value);
        }
        return new LongVector(type, bits.length, bits, wholes.validity());
    }

    private static boolean isText(Kind kind) {
        return kind == Kind.STRING || kind == Kind.BINARY;
    }

    private static boolean isTime(Kind kind) {
        return kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMP_NTZ;
    }
}
