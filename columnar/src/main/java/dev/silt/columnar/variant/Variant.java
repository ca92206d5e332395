package dev.silt.columnar.variant;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One value of a VARIANT column: an object, an array or a single value, in Parquet's variant encoding. It is immutable.
 *
 * <p>A variant can hold JSON's {@code null}, which differs from a column that is NULL. Methods that look inside a variant
 * throw {@link BadInputException} if a damaged file gave it bytes that are not in the encoding.
 */
public final class Variant implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The metadata, and after it the value. */
    final byte[] bytes;

    Variant(byte[] bytes) {
        this.bytes = bytes;
    }

    /**
     * Parses JSON text, as SQL's {@code parse_json} does.
     *
     * @throws BadInputException if the text is not exactly one JSON value, or an object in it has a key twice
     */
    public static Variant parse(String json) {
        return new Variant(VariantJson.parse(json, VariantJson.Rules.STRICT));
    }

    /**
     * Converts a Java value: null, a boolean, number, string, byte array, UUID, enum or {@code java.time} value, another
     * variant, or a collection, array or map of those. A string stays a string; use {@link #parse} for JSON.
     *
     * @throws BadInputException if the value holds something else, or a map with a key that is not a string
     */
    public static Variant of(@Nullable Object value) {
        return new Variant(JavaVariants.encode(value, unknown -> null));
    }

    /**
     * Copies the two byte arrays of a variant that another library encoded.
     *
     * @throws BadInputException if they are not in Parquet's variant encoding
     */
    public static Variant ofEncoded(byte[] metadata, byte[] value) {
        int length = VariantBytes.metadataLength(metadata, 0, metadata.length);
        byte[] bytes = Arrays.copyOf(metadata, length + value.length);
        System.arraycopy(value, 0, bytes, length, value.length);
        VariantBytes.read(bytes, JavaVariants::decode);
        return new Variant(bytes);
    }

    /**
     * Returns the value at a path such as {@code $.items[0].name}, or null if there is none. Keys are case-sensitive.
     *
     * @throws InvalidCallException if the text is not a valid path
     */
    public @Nullable Variant get(String path) {
        VariantPath steps = VariantPath.parse(path);
        return VariantBytes.read(bytes, whole -> {
            var part = steps.find(whole);
            return part == null ? null : new Variant(VariantBytes.copyOf(part));
        });
    }

    /** Returns compact JSON, as SQL's {@code to_json} does: keys sorted, times as text, and binary values in Base64. */
    public String toJson() {
        return VariantBytes.read(bytes, VariantJson::format);
    }

    /**
     * Converts the value to a Map, List, Boolean, Long, Float, Double, BigDecimal, String, byte array, UUID, LocalDate,
     * LocalTime, Instant or LocalDateTime. JSON's {@code null} gives null.
     */
    public @Nullable Object toJava() {
        return VariantBytes.read(bytes, JavaVariants::decode);
    }

    /** A copy of the encoding's {@code metadata} field, which holds the keys of all objects. */
    public byte[] metadata() {
        return Arrays.copyOf(bytes, VariantBytes.metadataLength(bytes, 0, bytes.length));
    }

    /** A copy of the encoding's {@code value} field. */
    public byte[] value() {
        return Arrays.copyOfRange(bytes, VariantBytes.metadataLength(bytes, 0, bytes.length), bytes.length);
    }

    /** Whether both hold the same values, whatever the order of their keys and the widths of their integers. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Variant that && Arrays.equals(canonical(), that.canonical());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(canonical());
    }

    /** The same as {@link #toJson}. */
    @Override
    public String toString() {
        return toJson();
    }

    private byte[] canonical() {
        return VariantBytes.read(bytes, VariantBytes::copyOf);
    }
}
