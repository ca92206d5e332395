package dev.silt.columnar.rows;

import dev.silt.columnar.Limits;
import dev.silt.columnar.variant.VariantBytes;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the bytes that a Java value will take in a batch, so that batches can be sized before they are converted.
 */
public final class SizeEstimate {
    private SizeEstimate() {}

    public static long of(@Nullable Object value) {
        return of(value, 0);
    }

    static BadValueException tooDeep() {
        return new BadValueException(
                0, "values are nested over " + Limits.NESTING_DEPTH + " levels deep, or contain themselves");
    }

    /** Estimates the bytes of a value that is nested {@code depth} levels inside its row. */
    public static long of(@Nullable Object value, int depth) {
        if (value == null
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof Instant
                || value instanceof LocalDate) {
            return Long.BYTES;
        }
        if (value instanceof String text) {
            return Integer.BYTES + (long) text.length();
        }
        if (depth > Limits.NESTING_DEPTH) {
            throw tooDeep();
        }
        if (value instanceof Entries row) {
            long bytes = Long.BYTES;
            for (int i = 0; i < row.size(); i++) {
                bytes += of(row.value(i), depth + 1);
            }
            return bytes;
        }
        if (value instanceof byte[] bytes) {
            return bytes.length;
        }
        if (value instanceof ByteBuffer buffer) {
            return buffer.remaining();
        }
        if (value instanceof Object[] array) {
            return ofAll(Arrays.asList(array), depth);
        }
        return value instanceof Record ? RowClass.of(value.getClass()).weigh(value, depth) : ofOther(value, depth);
    }

    private static long ofOther(Object value, int depth) {
        if (value instanceof Collection<?> collection) {
            return ofAll(collection, depth);
        }
        if (value instanceof Map<?, ?> map) {
            long bytes = Long.BYTES;
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                bytes += of(entry.getKey(), depth + 1) + of(entry.getValue(), depth + 1);
            }
            return bytes;
        }
        if (JavaTypes.isVariant(value.getClass())) {
            return VariantBytes.unwrap(value).length;
        }
        RowType type = RowFormats.rowType(value);
        if (type != null) {
            return type.weigh(value, depth);
        }
        Object plain;
        try {
            plain = RowFormats.plain(value, null);
        } catch (BadValueException forTheEncoderToPlace) {
            return Long.BYTES;
        }
        if (plain != value) {
            return of(plain, depth);
        }
        return value.getClass().isArray() ? (long) Array.getLength(value) * Long.BYTES : Long.BYTES;
    }

    private static long ofAll(Collection<?> values, int depth) {
        long bytes = Integer.BYTES;
        for (Object value : values) {
            bytes += of(value, depth + 1);
        }
        return bytes;
    }
}
