package dev.silt.arrow;

import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.rows.Encoder;
import dev.silt.columnar.rows.ForeignTypes;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Copies a range of an Arrow vector that is not nested: the usual types in bulk, and the rest through Java values. */
final class ArrowScalars {
    private static final long MILLIS_PER_DAY = 86_400_000;

    private final FieldVector vector;
    private final DataType type;
    private final int from;
    private final int size;
    private final long[] validity;

    ArrowScalars(FieldVector vector, DataType type, int from, int size, long[] validity) {
        this.vector = vector;
        this.type = type;
        this.from = from;
        this.size = size;
        this.validity = validity;
    }

    /** Returns a view of {@code count} values of {@code width} bytes each, starting at the index {@code from}. */
    static ByteBuffer view(ArrowBuf buffer, int from, int count, int width) {
        return buffer.nioBuffer((long) from * width, Math.multiplyExact(count, width))
                .order(ByteOrder.nativeOrder());
    }

    static long[] bits(ArrowBuf buffer, int from, int size) {
        int skipped = from % Byte.SIZE;
        BitSet bits = BitSet.valueOf(view(buffer, from / Byte.SIZE, (skipped + size + 7) / Byte.SIZE, 1));
        return Arrays.copyOf(bits.get(skipped, skipped + size).toLongArray(), Bits.words(size));
    }

    /** Makes offsets start at 0, and returns where they started. */
    static int rebase(int[] offsets) {
        int start = offsets[0];
        for (int i = 0; i < offsets.length; i++) {
            offsets[i] -= start;
        }
        return start;
    }

    Vector copy() {
        ArrowType arrow = vector.getField().getType();
        if (vector instanceof BaseVariableWidthVector) {
            return bytes();
        } else if (vector instanceof VariableWidthFieldVector large) {
            BytesBuilder builder = new BytesBuilder(type, size);
            for (int i = 0; i < size; i++) {
                byte[] value = Bits.get(validity, i) ? large.get(from + i) : new byte[0];
                builder.append(value, 0, value.length);
            }
            return builder.build().masked(validity);
        } else if (arrow instanceof ArrowType.Timestamp timestamp) {
            return longs(micros(integers(), timestamp.getUnit()));
        } else if (arrow instanceof ArrowType.Duration duration) {
            return longs(micros(integers(), duration.getUnit()));
        } else if (arrow instanceof ArrowType.Time time) {
            long[] counts = integers();
            return objects(i -> ForeignTypes.timeOfDay(Duration.of(counts[i], unit(time.getUnit()))));
        } else if (arrow instanceof ArrowType.Date date && date.getUnit() == DateUnit.MILLISECOND) {
            return longs(Arrays.stream(integers())
                    .map(millis -> Math.floorDiv(millis, MILLIS_PER_DAY))
                    .toArray());
        }
        return number(arrow);
    }

    private Vector number(ArrowType arrow) {
        if (vector instanceof UInt8Vector unsigned) {
            return objects(i -> unsigned.getObjectNoOverflow(from + i));
        } else if (vector instanceof Float2Vector half) {
            return objects(i -> half.getValueAsFloat(from + i));
        } else if (vector instanceof Float4Vector) {
            return longs(floats());
        } else if (vector instanceof BitVector) {
            long[] flags = bits(vector.getDataBuffer(), from, size);
            long[] values = new long[size];
            Arrays.setAll(values, i -> flags[i >>> 6] >>> i & 1);
            return longs(values);
        } else if (arrow instanceof ArrowType.Decimal || arrow instanceof ArrowType.FixedSizeBinary) {
            Vector decimals = vector instanceof DecimalVector decimal ? decimals(decimal) : null;
            return decimals != null ? decimals : objects(i -> vector.getObject(from + i));
        }
        long[] values = integers();
        if (arrow instanceof ArrowType.Int integer && !integer.getIsSigned()) {
            long mask = (1L << integer.getBitWidth()) - 1;
            Arrays.setAll(values, i -> values[i] & mask);
        }
        return longs(values);
    }

    private Vector bytes() {
        int[] offsets = new int[size + 1];
        view(vector.getOffsetBuffer(), from, size + 1, Integer.BYTES)
                .asIntBuffer()
                .get(offsets);
        int start = rebase(offsets);
        byte[] data = new byte[offsets[size]];
        vector.getDataBuffer().getBytes(start, data);
        return new BytesVector(type, size, offsets, data, validity);
    }

    /** Reads the values as signed integers of the vector's width. For doubles, that gives their bits. */
    private long[] integers() {
        int width = ((BaseFixedWidthVector) vector).getTypeWidth();
        ByteBuffer data = view(vector.getDataBuffer(), from, size, width);
        long[] values = new long[size];
        switch (width) {
            case Long.BYTES -> data.asLongBuffer().get(values);
            case Integer.BYTES -> widenInts(data, values);
            case Short.BYTES -> Arrays.setAll(values, i -> data.getShort(i * Short.BYTES));
            default -> Arrays.setAll(values, data::get);
        }
        return values;
    }

    private static void widenInts(ByteBuffer data, long[] values) {
        for (int i = 0; i < values.length; i++) {
            values[i] = data.getInt(i * Integer.BYTES);
        }
    }

    private long[] floats() {
        ByteBuffer data = view(vector.getDataBuffer(), from, size, Float.BYTES);
        long[] bits = new long[size];
        for (int i = 0; i < size; i++) {
            bits[i] = Double.doubleToRawLongBits(data.getFloat(i * Float.BYTES));
        }
        return bits;
    }

    /**
     * Copies decimals as longs. Returns null if the scale differs from the column's, or a value does not fit in a long.
     */
    private @Nullable Vector decimals(DecimalVector decimals) {
        if (Kind.of(type) != Kind.DECIMAL
                || decimals.getScale() != ((DecimalType) type).getScale()
                || !ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN)) {
            return null;
        }
        LongBuffer halves = view(vector.getDataBuffer(), from, size, DecimalVector.TYPE_WIDTH)
                .asLongBuffer();
        long[] unscaled = new long[size];
        for (int i = 0; i < size; i++) {
            unscaled[i] = halves.get(2 * i);
            if (halves.get(2 * i + 1) != unscaled[i] >> 63 && Bits.get(validity, i)) {
                return null;
            }
        }
        return longs(unscaled);
    }

    private long[] micros(long[] counts, TimeUnit unit) {
        long factor = unit == TimeUnit.SECOND ? 1_000_000 : 1000;
        for (int i = 0; unit != TimeUnit.MICROSECOND && i < size; i++) {
            if (unit == TimeUnit.NANOSECOND) {
                counts[i] = Math.floorDiv(counts[i], factor);
            } else if (counts[i] * factor / factor == counts[i] || !Bits.get(validity, i)) {
                counts[i] *= factor;
            } else {
                throw BadValueException.inexact(i, Duration.of(counts[i], unit(unit)), type);
            }
        }
        return counts;
    }

    private static ChronoUnit unit(TimeUnit unit) {
        return switch (unit) {
            case SECOND -> ChronoUnit.SECONDS;
            case MILLISECOND -> ChronoUnit.MILLIS;
            case MICROSECOND -> ChronoUnit.MICROS;
            case NANOSECOND -> ChronoUnit.NANOS;
        };
    }

    private Vector longs(long[] values) {
        return new LongVector(type, size, values, validity);
    }

    private Vector objects(IntFunction<Object> value) {
        @Nullable Object[] values = new Object[size];
        for (int i = 0; i < size; i++) {
            try {
                values[i] = Bits.get(validity, i) ? value.apply(i) : null;
            } catch (BadValueException e) {
                throw e.inRow(i);
            }
        }
        return Encoder.encode(type, values, size);
    }
}
