package dev.silt.table.scan;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.compute.DateTimeText;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Values;
import dev.silt.table.model.DataFile;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.StructField;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Parses one file's {@code stats} into bounds that are safe for pruning, allowing for how other writers round and
 * truncate.
 */
public final class LogStatistics {
    private static final int DOUBLE_DIGITS = 15;

    private static final String ROWS_FIRST = "{\"numRecords\":";
    private static final int MOST_COUNT_DIGITS = 18;

    private final DataFile file;
    private final boolean bySilt;
    private @Nullable Map<?, ?> parsed;

    public LogStatistics(DataFile file) {
        this.file = file;
        bySilt = isBySilt(file);
    }

    /** The rows in the file, deleted ones included, or {@link Bounds#UNKNOWN_COUNT}. */
    public long rows() {
        // Writers put numRecords first, so read it directly. Counting a million files then parses no bounds.
        String text = file.statistics();
        if (parsed == null && text != null && text.startsWith(ROWS_FIRST) && text.endsWith("}")) {
            int start = ROWS_FIRST.length();
            int end = start;
            while (text.charAt(end) >= '0' && text.charAt(end) <= '9') {
                end++;
            }
            if (end > start && end - start <= MOST_COUNT_DIGITS && ",}".indexOf(text.charAt(end)) >= 0) {
                return Long.parseLong(text, start, end, 10);
            }
        }
        return count(json().get("numRecords"));
    }

    /** The bounds of {@code field}, whose path in the file is {@code names}. */
    public Bounds bounds(List<String> names, StructField field) {
        DataType type = field.getDataType();
        // Writers disagree on whether an empty list, or one that holds a null, counts as null.
        if (Kind.of(type).isNested()) {
            return Bounds.UNKNOWN;
        }
        long nulls = count(find("nullCount", names));
        return new Bounds(
                bound(field, find("minValues", names), false),
                bound(field, find("maxValues", names), true),
                rows() >= 0 && nulls > rows() ? Bounds.UNKNOWN_COUNT : nulls,
                rows(),
                Kind.of(type).isFloating() && !bySilt);
    }

    private Map<?, ?> json() {
        if (parsed == null) {
            parsed = file.parseStatistics();
        }
        return parsed;
    }

    private @Nullable Object find(String section, List<String> names) {
        Object value = json().get(section);
        for (String name : names) {
            value = value instanceof Map<?, ?> struct ? struct.get(name) : null;
        }
        return value;
    }

    private @Nullable Object bound(StructField field, @Nullable Object stored, boolean upper) {
        DataType type = field.getDataType();
        if (stored == null || stored instanceof Map || stored instanceof List) {
            return null;
        }
        String text = stored.toString();
        return switch (Kind.of(type)) {
            case BINARY, VARIANT -> null;
            case STRING ->
                !(stored instanceof String) || !Values.isWhole(text)
                        ? null
                        : upper && !bySilt ? aboveExtensions(text) : text;
            case FLOAT, DOUBLE -> floating(field, text, upper);
            case DECIMAL, WIDE_DECIMAL -> decimal((DecimalType) type, text, upper);
            case TIMESTAMP, TIMESTAMP_NTZ -> timestamp(type, text, upper);
            default -> ValueText.parse(type, text);
        };
    }

    /**
     * A string greater than all that start with {@code prefix}, or null if there is none. It is needed because another
     * writer's maximum may have been truncated without rounding up, or padded with U+FFFD, which is not the highest
     * character.
     */
    public static @Nullable String aboveExtensions(String prefix) {
        for (int end = prefix.length(); end > 0; ) {
            int last = prefix.codePointBefore(end);
            end -= Character.charCount(last);
            boolean nearSurrogates = last >= Character.MIN_SURROGATE - 1 && last <= Character.MAX_SURROGATE;
            if (!nearSurrogates && last != 0xfffd && last != Character.MAX_CODE_POINT) {
                return prefix.substring(0, end) + Character.toString(last + 1);
            }
        }
        return null;
    }

    private static @Nullable Object floating(StructField field, String text, boolean upper) {
        if (!(ValueText.parse(field.getDataType(), text) instanceof Number number)
                || Double.isNaN(number.doubleValue())) {
            return null;
        }
        if (number instanceof Double value && field.getMetadata().contains("delta.typeChanges")) {
            // The bound may date from before the column was widened from FLOAT, when 0.1 meant 0.10000000149.
            double asFloat = Float.parseFloat(value.toString());
            return upper ? Math.max(value, asFloat) : Math.min(value, asFloat);
        }
        return number;
    }

    private @Nullable Object decimal(DecimalType type, String text, boolean upper) {
        RoundingMode outwards = upper ? RoundingMode.CEILING : RoundingMode.FLOOR;
        BigDecimal value = ValueText.parseDecimal(type, text, outwards);
        if (value == null || bySilt || value.precision() <= DOUBLE_DIGITS) {
            return value;
        }
        // Some writers convert decimals through a double, so widen the bound by the possible error.
        BigDecimal error = value.abs().movePointLeft(DOUBLE_DIGITS);
        return ValueText.parseDecimal(type, (upper ? value.add(error) : value.subtract(error)).toString(), outwards);
    }

    private static @Nullable Object timestamp(DataType type, String text, boolean upper) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        long micros = DateTimeText.parseTimestamp(bytes, 0, bytes.length);
        if (micros == DateTimeText.INVALID || micros > Long.MAX_VALUE - 1000) {
            return null;
        }
        // Writers floor timestamps to milliseconds.
        return Values.fromLong(type, upper ? micros + 999 : micros);
    }

    private static long count(@Nullable Object value) {
        return value instanceof Long count && count >= 0 ? count : Bounds.UNKNOWN_COUNT;
    }

    /**
     * Whether Silt wrote the file, judging by its name. If so, its statistics and sort order can be trusted without
     * widening.
     */
    public static boolean isBySilt(DataFile file) {
        return file.path().startsWith("silt-", file.path().lastIndexOf('/') + 1);
    }
}
