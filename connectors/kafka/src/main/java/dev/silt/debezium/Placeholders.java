package dev.silt.debezium;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.VariantType;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes the placeholders that Debezium sends for large values that an update left unchanged, such as PostgreSQL's
 * TOAST values. Their form depends on the column's type.
 */
final class Placeholders {
    static final String TEXT = "__debezium_unavailable_value";

    private static final byte[] BYTES = TEXT.getBytes(StandardCharsets.UTF_8);
    private static final String BASE64 = Base64.getEncoder().encodeToString(BYTES);
    private static final String AS_UUID = UUID.nameUUIDFromBytes(BYTES).toString();
    private static final String HSTORE = "{\"" + TEXT + "\":\"" + TEXT + "\"}";

    private Placeholders() {}

    static boolean isText(String text) {
        return text.equals(TEXT) || text.equals(HSTORE);
    }

    /** Whether a value, as a message has it, is the placeholder of text or bytes, or of an array or map of those. */
    static boolean is(@Nullable Object value) {
        if (value instanceof CharSequence text) {
            return isText(text.toString()) || BASE64.contentEquals(text) || AS_UUID.contentEquals(text);
        } else if (value instanceof byte[] || value instanceof ByteBuffer) {
            return Arrays.equals(Conversions.bytes(value), BYTES);
        }
        Object items = value instanceof Map<?, ?> map ? map.values() : value;
        return items instanceof Collection<?> all
                && all.size() == 1
                && is(all.iterator().next());
    }

    /** The condition that a column holds the placeholder, or null if its type has none. */
    static @Nullable Expression in(Expression column, DataType type) {
        if (type instanceof StringType) {
            return column.in(List.of(TEXT, HSTORE));
        } else if (type instanceof BinaryType) {
            return column.equalTo(BYTES);
        } else if (type instanceof VariantType) {
            return column.cast(StringType.STRING).equalTo(TEXT);
        } else if (type instanceof MapType map
                && map.getKeyType() instanceof StringType
                && map.getValueType() instanceof StringType) {
            return Expressions.call("try_element_at", column, TEXT).equalTo(TEXT);
        }
        DataType element = type instanceof ArrayType array ? array.getElementType() : null;
        if (element instanceof StringType) {
            return isArray(column, TEXT).or(isArray(column, AS_UUID));
        } else if (element instanceof BinaryType) {
            return isArray(column, (Object) BYTES);
        } else if (element instanceof IntegerType || element instanceof LongType) {
            return isArray(column, TEXT.chars().boxed().toArray());
        }
        return null;
    }

    private static Expression isArray(Expression column, Object... elements) {
        return column.equalTo(Expressions.call("array", elements));
    }
}
