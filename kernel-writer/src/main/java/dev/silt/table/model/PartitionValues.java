package dev.silt.table.model;

import dev.silt.columnar.Internal;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Partition values, as the Java values of {@code Vector.get}, to and from the log's text; and their folders. */
@Internal
public final class PartitionValues {
    private static final String NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__";
    private static final String ESCAPED = "\"#%'*/:=?\\{[]^<>|\u007f";
    private static final int FOLDER_NAME_BYTES = 240;
    private static final DateTimeFormatter MICROS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    private PartitionValues() {}

    /** The text for the log. Delta reads an empty value as null, so it is null here too. */
    public static @Nullable String toText(DataType type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        String text = switch (Kind.of(type)) {
            case DECIMAL, WIDE_DECIMAL -> ((BigDecimal) value).toPlainString();
            case TIMESTAMP ->
                MICROS.format(((Instant) value).atOffset(ZoneOffset.UTC)).replace(' ', 'T') + "Z";
            case TIMESTAMP_NTZ -> MICROS.format((LocalDateTime) value);
            case BINARY -> utf8((byte[]) value);
            case STRUCT, ARRAY, MAP -> throw nested(type);
            default -> value.toString();
        };
        return text.isEmpty() ? null : text;
    }

    /** The value of any writer's text. A timestamp without a zone is in UTC. */
    public static @Nullable Object fromText(DataType type, @Nullable String text) {
        if (text == null || text.isEmpty()) {
            return null;
        }
        try {
            return switch (Kind.of(type)) {
                case STRING -> text;
                case BINARY -> text.getBytes(StandardCharsets.UTF_8);
                case BOOLEAN -> bool(text);
                case BYTE -> Byte.valueOf(text);
                case SHORT -> Short.valueOf(text);
                case INT -> Integer.valueOf(text);
                case LONG -> Long.valueOf(text);
                case FLOAT -> Float.valueOf(javaFloat(text));
                case DOUBLE -> Double.valueOf(javaFloat(text));
                case DECIMAL, WIDE_DECIMAL -> new BigDecimal(text).setScale(((DecimalType) type).getScale());
                case DATE -> LocalDate.parse(text);
                case TIMESTAMP -> timestamp(text).toInstant();
                case TIMESTAMP_NTZ -> timestamp(text).toLocalDateTime();
                case STRUCT, ARRAY, MAP -> throw nested(type);
            };
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new SiltException("The partition value \"" + text + "\" in the log is not a valid " + type + ".", e);
        }
    }

    /**
     * The Hive-style folder of a partition with its final slash, such as {@code dt=2026-01-31/}, or "" without columns.
     * Readers take values from the log, so a name too long for a file system is cut.
     */
    public static String folder(List<String> columns, Map<String, @Nullable String> values) {
        StringBuilder folder = new StringBuilder();
        for (String column : columns) {
            String value = values.get(column);
            String name = escape(column) + "=" + (value == null || value.isEmpty() ? NULL_FOLDER : escape(value));
            name = name.substring(0, name.offsetByCodePoints(0, fittingCodePoints(name)));
            folder.append(name).append('/');
        }
        return folder.toString();
    }

    private static int fittingCodePoints(String name) {
        int count = 0;
        int bytes = 0;
        for (int point : name.codePoints().toArray()) {
            bytes += Character.toString(point).getBytes(StandardCharsets.UTF_8).length;
            if (bytes > FOLDER_NAME_BYTES) {
                break;
            }
            count++;
        }
        return count;
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next < ' ' || ESCAPED.indexOf(next) >= 0) {
                HexFormat.of().withUpperCase().toHexDigits(escaped.append('%'), (byte) next);
            } else {
                escaped.append(next);
            }
        }
        return escaped.toString();
    }

    private static String utf8(byte[] bytes) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new SiltException(
                    "A BINARY partition value must be valid UTF-8, because Delta keeps partition values as text.", e);
        }
    }

    private static Boolean bool(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException(text);
        }
        return Boolean.valueOf(text);
    }

    // Writers outside the JVM spell infinity "inf".
    private static String javaFloat(String text) {
        return text.endsWith("inf") ? text.replace("inf", "Infinity") : text;
    }

    private static OffsetDateTime timestamp(String text) {
        // A column that was widened from DATE keeps its old partition values.
        String iso = text.indexOf(':') < 0 ? text + "T00:00" : text.replace(' ', 'T');
        return DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, OffsetDateTime::from, LocalDateTime::from)
                        instanceof OffsetDateTime zoned
                ? zoned
                : LocalDateTime.parse(iso).atOffset(ZoneOffset.UTC);
    }

    private static SiltException nested(DataType type) {
        return new SiltException("A table cannot be partitioned by a column of type " + type + ".");
    }
}
