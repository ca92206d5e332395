package dev.silt.columnar.variant;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.Internal;
import dev.silt.columnar.Limits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.DateTimeException;
import java.util.function.Function;
import org.apache.parquet.variant.Variant;
import org.apache.parquet.variant.VariantArrayBuilder;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantObjectBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Reads and builds the form in which a vector holds a variant: its metadata followed by its value, in one byte string.
 * The metadata's length can be read from its header, so code that sorts, spills or copies rows treats a variant as
 * plain bytes. parquet-java reads and builds the contents.
 */
@Internal
public final class VariantBytes {
    private static final int VERSION = 1;

    /** The header byte of DECIMAL4. The type ids of DECIMAL8 and DECIMAL16 follow it. */
    private static final int DECIMAL4 = 8 << 2;

    private static final int BINARY = 15 << 2;
    private static final int LONG_STRING = 16 << 2;

    private VariantBytes() {}

    /** The {@link dev.silt.columnar.variant.Variant} that has these bytes, which it does not copy. */
    public static Object wrap(byte[] bytes) {
        return new dev.silt.columnar.variant.Variant(bytes);
    }

    /** The bytes of a {@link dev.silt.columnar.variant.Variant}, not copied. */
    public static byte[] unwrap(Object variant) {
        return ((dev.silt.columnar.variant.Variant) variant).bytes;
    }

    /** The length of the metadata that starts at {@code start}. Throws {@link BadInputException} if there is none. */
    public static int metadataLength(byte[] data, int start, int end) {
        if (start == end || (data[start] & 0x0f) != VERSION) {
            throw damaged("its metadata is not of version " + VERSION, null);
        }
        // A header byte, the number of keys, one offset more than keys, and the keys' text.
        int width = (data[start] >> 6 & 3) + 1;
        long keys = unsigned(data, start + 1L, width, end);
        long text = start + 1L + (keys + 2) * width;
        long length = text + unsigned(data, text - width, width, end) - start;
        if (length > end - start) {
            throw cutShort();
        }
        return (int) length;
    }

    /** Passes a variant to {@code reader}. Throws {@link BadInputException} if the reader comes upon damaged bytes. */
    public static <T extends @Nullable Object> T read(byte[] data, int start, int end, Function<Variant, T> reader) {
        int value = start + metadataLength(data, start, end);
        try {
            return reader.apply(new Variant(data, value, end - value, data, start, value - start));
        } catch (IllegalArgumentException
                | IllegalStateException
                | IndexOutOfBoundsException
                | BufferUnderflowException
                | UnsupportedOperationException
                | DateTimeException e) {
            throw damaged(String.valueOf(e.getMessage()), e);
        }
    }

    static <T extends @Nullable Object> T read(byte[] bytes, Function<Variant, T> reader) {
        return read(bytes, 0, bytes.length, reader);
    }

    /** The bytes of the value that has been built. Throws {@link BadInputException} if they are over the limit. */
    public static byte[] of(VariantBuilder builder) {
        Variant built = builder.build();
        ByteBuffer metadata = built.getMetadataBuffer();
        ByteBuffer value = built.getValueBuffer();
        if (metadata.remaining() > Limits.VALUE_BYTES - value.remaining()) {
            throw new BadInputException("A variant is over the limit of " + (Limits.VALUE_BYTES >> 20) + " MiB.");
        }
        return ByteBuffer.allocate(metadata.remaining() + value.remaining())
                .put(metadata)
                .put(value)
                .array();
    }

    /**
     * Encodes part of a variant as a variant of its own, with only the keys that it uses. Equal values give equal
     * bytes.
     */
    public static byte[] copyOf(Variant part) {
        VariantBuilder builder = new VariantBuilder();
        append(part, builder, 0);
        return of(builder);
    }

    static void append(Variant part, VariantBuilder builder, int depth) {
        switch (part.getType()) {
            case OBJECT -> {
                VariantObjectBuilder object = builder.startObject();
                for (int i = 0; i < part.numObjectElements(); i++) {
                    Variant.ObjectField field = part.getFieldAtIndex(i);
                    object.appendKey(field.key);
                    append(field.value, object, deeper(depth));
                }
                builder.endObject();
            }
            case ARRAY -> {
                VariantArrayBuilder array = builder.startArray();
                for (int i = 0; i < part.numArrayElements(); i++) {
                    append(part.getElementAtIndex(i), array, deeper(depth));
                }
                builder.endArray();
            }
            case BYTE, SHORT, INT, LONG -> appendWhole(part.getLong(), builder);
            case DECIMAL4, DECIMAL8, DECIMAL16 -> appendDecimal(part.getDecimal(), builder);
            case STRING -> builder.appendString(part.getString());
            default -> appendEncoded(part.getValueBuffer(), builder);
        }
    }

    /**
     * Appends an encoded value from a file. parquet-java allocates the size that a value claims before it checks it, so
     * this throws {@link IllegalArgumentException} first if that is more than the buffer holds.
     */
    public static void appendEncoded(ByteBuffer value, VariantBuilder builder) {
        if (claimedBytes(value) > value.remaining()) {
            throw new IllegalArgumentException("a value is cut short");
        }
        builder.appendEncodedValue(value);
    }

    /** The size that an object, array, long string or binary value gives for its contents, and otherwise 0. */
    private static long claimedBytes(ByteBuffer value) {
        int header = value.get(value.position()) & 0xff;
        if (header == BINARY || header == LONG_STRING) {
            return unsigned(value, 1, Integer.BYTES);
        }
        boolean isObject = (header & 3) == 2;
        if (!isObject && (header & 3) != 3) {
            return 0;
        }
        // The header, the number of elements, an object's key ids, and the offsets. The last offset is the size.
        int countWidth = (header >> (isObject ? 6 : 4) & 1) == 0 ? 1 : Integer.BYTES;
        int idWidth = isObject ? (header >> 4 & 3) + 1 : 0;
        int offsetWidth = (header >> 2 & 3) + 1;
        return unsigned(value, 1 + countWidth + unsigned(value, 1, countWidth) * (idWidth + offsetWidth), offsetWidth);
    }

    /** Appends an integer in as few bytes as hold it. */
    static void appendWhole(long value, VariantBuilder builder) {
        if (value == (byte) value) {
            builder.appendByte((byte) value);
        } else if (value == (short) value) {
            builder.appendShort((short) value);
        } else if (value == (int) value) {
            builder.appendInt((int) value);
        } else {
            builder.appendLong(value);
        }
    }

    /**
     * Appends a decimal in the narrowest type that holds its digits, counting leading zeros after the point.
     * parquet-java does not count those, so Spark refuses to read a value such as 0.0000000001 as it writes it.
     */
    public static void appendDecimal(BigDecimal decimal, VariantBuilder builder) {
        int scale = Math.max(0, decimal.scale());
        long digits = Math.max(0, (long) decimal.precision() - decimal.scale()) + scale;
        if (digits > Limits.DECIMAL_DIGITS) {
            throw new BadInputException("The number " + decimal + " has more than the " + Limits.DECIMAL_DIGITS
                    + " digits that a variant holds.");
        }
        int size = digits <= 9 ? 0 : digits <= 18 ? 1 : 2;
        BigInteger unscaled = decimal.setScale(scale).unscaledValue();
        builder.appendEncodedValue(ByteBuffer.allocate(2 + 2 * Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((byte) (DECIMAL4 + (size << 2)))
                .put((byte) scale)
                .putLong(unscaled.longValue())
                .putLong(unscaled.shiftRight(Long.SIZE).longValue())
                .flip()
                .limit(2 + (Integer.BYTES << size)));
    }

    /**
     * Returns {@code depth + 1}, or throws {@link BadInputException} past the nesting limit, which also stops cycles.
     */
    static int deeper(int depth) {
        if (depth == Limits.VARIANT_DEPTH) {
            throw new BadInputException("A variant is nested over the limit of " + Limits.VARIANT_DEPTH + " levels.");
        }
        return depth + 1;
    }

    private static long unsigned(byte[] data, long at, int width, int end) {
        if (at + width > end) {
            throw cutShort();
        }
        long value = 0;
        for (int i = 0; i < width; i++) {
            value |= (data[(int) at + i] & 0xffL) << (Byte.SIZE * i);
        }
        return value;
    }

    /** The little-endian number at an offset from the buffer's position. */
    private static long unsigned(ByteBuffer value, long offset, int width) {
        if (offset + width > value.remaining()) {
            throw new IllegalArgumentException("a value is cut short");
        }
        long number = 0;
        for (int i = 0; i < width; i++) {
            number |= (value.get(value.position() + (int) offset + i) & 0xffL) << (Byte.SIZE * i);
        }
        return number;
    }

    private static BadInputException cutShort() {
        return damaged("its metadata is cut short", null);
    }

    private static BadInputException damaged(String reason, @Nullable RuntimeException cause) {
        return new BadInputException("A variant is not in Parquet's variant encoding: " + reason + ".", cause);
    }
}
