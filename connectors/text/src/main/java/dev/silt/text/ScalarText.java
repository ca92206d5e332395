package dev.silt.text;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.DateTimeText;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DecimalType;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Objects;
import java.util.stream.LongStream;

/** Formats scalar values as text, without loss. The common types allocate nothing per value. */
final class ScalarText {
    private static final int LONGEST_LONG = "-9223372036854775808".length();

    // Java writes the doubles between these without an exponent.
    private static final double LEAST_PLAIN = 1e-3;
    private static final double PAST_PLAIN = 1e7;
    private static final int PLAIN_SCALE = 8;

    private static final long[] POWERS =
            LongStream.iterate(1, power -> power * 10).limit(19).toArray();

    private ScalarText() {}

    static String of(Vector vector, int row) {
        ByteSink text = new ByteSink();
        write(vector, row, text);
        return text.toString();
    }

    static void write(Vector vector, int row, ByteSink out) {
        long value = vector instanceof LongVector longs ? longs.getLong(row) : 0;
        switch (vector.kind()) {
            case BYTE, SHORT, INT, LONG -> writeWhole(value, out);
            case FLOAT -> write(NumberOutput.toString((float) Double.longBitsToDouble(value), true), out);
            case DOUBLE -> writeDouble(Double.longBitsToDouble(value), out);
            case DECIMAL -> writeDecimal(value, ((DecimalType) vector.type()).getScale(), out);
            case DATE -> DateTimeText.writeDate(value, out);
            case TIMESTAMP -> {
                DateTimeText.writeTimestamp(value, 'T', out);
                out.write('Z');
            }
            case TIMESTAMP_NTZ -> DateTimeText.writeTimestamp(value, 'T', out);
            case BINARY ->
                write(Base64.getEncoder().encodeToString((byte[]) Objects.requireNonNull(vector.get(row))), out);
            default -> write(ValueText.format(vector.type(), vector.get(row)), out);
        }
    }

    private static void write(String text, ByteSink out) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.write(bytes, 0, bytes.length);
    }

    private static void writeWhole(long value, ByteSink out) {
        out.resize(NumberOutput.outputLong(value, out.reserve(LONGEST_LONG), out.size()));
    }

    /** No two decimals of up to 15 digits round to the same double, so one that round-trips is the shortest form. */
    private static void writeDouble(double value, ByteSink out) {
        double size = Math.abs(value);
        double scaled = Math.rint(value * (double) POWERS[PLAIN_SCALE]);
        if (size >= LEAST_PLAIN && size < PAST_PLAIN && scaled / (double) POWERS[PLAIN_SCALE] == value) {
            long digits = (long) scaled;
            int scale = PLAIN_SCALE;
            for (; scale > 1 && digits % 10 == 0; digits /= 10) {
                scale--;
            }
            writeDecimal(digits, scale, out);
        } else {
            write(NumberOutput.toString(value, true), out);
        }
    }

    private static void writeDecimal(long unscaled, int scale, ByteSink out) {
        if (unscaled < 0) {
            out.write('-');
        }
        writeWhole(Math.abs(unscaled) / POWERS[scale], out);
        if (scale > 0) {
            out.write('.');
            out.writeDigits(Math.abs(unscaled), scale);
        }
    }
}
