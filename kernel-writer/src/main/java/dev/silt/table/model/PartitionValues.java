package dev.silt.table.model;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.Internal;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.files.PartitionFolders;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StringType;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Converts partition values between the Java values of {@code Vector.get} and the log's text, and names their folders.
 */
@Internal
public final class PartitionValues {
    public static final String NULL_FOLDER = PartitionFolders.NULL_VALUE;
    private static final String ESCAPED = "\"#%'*/:=?\\{[]^<>|\u007f";
    private static final int FOLDER_NAME_BYTES = 240;

    /** A formatter is slow to load, so it is kept in a class that only timestamp partitions use. */
    private static final class Micros {
        static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);
    }

    private PartitionValues() {}

    /** The text for the log. Delta reads an empty value as null, so it is null here too. */
    public static @Nullable String toText(DataType type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        String text = switch (Kind.of(type)) {
            case TIMESTAMP ->
                Micros.FORMAT.format(((Instant) value).atOffset(ZoneOffset.UTC)).replace(' ', 'T') + "Z";
            case TIMESTAMP_NTZ -> Micros.FORMAT.format((LocalDateTime) value);
            case BINARY -> utf8((byte[]) value);
            case STRUCT, ARRAY, MAP ->
                throw new InvalidCallException("A table cannot be partitioned by a column of type " + type + ".");
            default -> ValueText.format(type, value);
        };
        return text.isEmpty() ? null : text;
    }

    /** Parses a partition value as any engine writes it. A timestamp without a zone is in UTC. */
    public static @Nullable Object fromText(DataType type, @Nullable String text) {
        if (text == null || text.isEmpty()) {
            return null;
        }
        Object value = ValueText.parse(type, text);
        if (value == null) {
            throw new DamagedTableException("The partition value " + ValueText.quote(StringType.STRING, text)
                    + " in the log is not a valid " + type + ".");
        }
        return value;
    }

    /** Rewrites a partition value in the form of {@link #toText}, so that equal values have equal texts. */
    public static @Nullable String normalized(DataType type, @Nullable String text) {
        return toText(type, fromText(type, text));
    }

    /**
     * The Hive-style folder of a partition with its final slash, such as {@code dt=2026-01-31/}, or "" without columns.
     * Readers take values from the log, so a name too long for a file system is truncated.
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
            throw new BadInputException(
                    "A BINARY partition value must be valid UTF-8, because Delta keeps partition values as text.", e);
        }
    }
}
