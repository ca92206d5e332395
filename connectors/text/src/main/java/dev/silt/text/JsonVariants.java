package dev.silt.text;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Utf8;
import dev.silt.columnar.variant.VariantJson;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.parquet.variant.VariantBuilder;

/**
 * Encodes JSON values as variants straight from their bytes, without allocating for each key or value. It gives the
 * same variants as {@link VariantJson}, which takes over for anything that may be invalid. It is not thread-safe.
 */
final class JsonVariants {
    // A value's first byte has its basic type in the low two bits, and above them a primitive's type or a length.
    private static final int NULL = 0;
    private static final int TRUE = 1 << 2;
    private static final int FALSE = 2 << 2;
    private static final int INT8 = 3 << 2;
    private static final int DECIMAL4 = 8 << 2;
    private static final int DECIMAL8 = 9 << 2;
    private static final int LONG_STRING = 16 << 2;
    private static final int SHORT_STRING = 1;
    private static final int OBJECT = 2;
    private static final int ARRAY = 3;

    private static final int LONGEST_SHORT_STRING = 63;
    private static final int DECIMAL4_DIGITS = 9;
    private static final long PAST_DECIMAL4 = 1_000_000_000;
    private static final int DECIMAL8_DIGITS = 18;
    private static final int MOST_SORTED_BY_INSERTION = 32;

    private final Chunk chunk;
    private final int deepest;
    private final VariantKeys keys = new VariantKeys();
    private final ByteSink out = new ByteSink();
    private final ByteSink header = new ByteSink();

    /** The members of the objects and arrays that are open: a key's id in the high half, and the value's place in {@link #out}. */
    private long[] members = new long[64];

    private int memberCount;

    // The bytes of the string that was read last.
    private byte[] text = new byte[0];
    private int textStart;
    private int textEnd;

    /** {@code deepest} is the number of levels to which a value may be nested. */
    JsonVariants(Chunk chunk, int deepest) {
        this.chunk = chunk;
        this.deepest = deepest;
    }

    /** Adds the cell of the value that starts at {@code from}. Returns the place after it, or -1. */
    int add(Cells cells, byte[] json, int from) {
        keys.clear();
        out.resize(0);
        memberCount = 0;
        int end = value(json, JsonValues.afterSpace(json, from), 0);
        if (end < 0 || !Utf8.isValid(json, from, end)) {
            return -1;
        }
        header.resize(0);
        keys.writeMetadata(header);
        if (header.size() > Limits.VALUE_BYTES - out.size()) {
            return -1;
        }
        int start = chunk.used;
        chunk.append(header.array(), 0, header.size());
        chunk.append(out.array(), 0, out.size());
        cells.add(Cell.of(Cell.VARIANT, start, chunk.used - start));
        return end;
    }

    /** The number of bytes needed to store an unsigned value up to {@code largest}. */
    static int width(int largest) {
        return largest <= 0xff ? 1 : largest <= 0xffff ? 2 : largest <= 0xffffff ? 3 : 4;
    }

    private int value(byte[] json, int at, int depth) {
        return switch (json[at]) {
            case '"' -> string(json, at);
            case '{', '[' -> depth >= deepest ? -1 : nested(json, at, depth + 1);
            case 'n' -> word(json, at, "null", NULL);
            case 't' -> word(json, at, "true", TRUE);
            case 'f' -> word(json, at, "false", FALSE);
            default -> number(json, at);
        };
    }

    private int word(byte[] json, int at, String word, int type) {
        for (int i = 1; i < word.length(); i++) {
            if (json[at + i] != word.charAt(i)) {
                return -1;
            }
        }
        out.write(type);
        return at + word.length();
    }

    private int string(byte[] json, int quote) {
        int end = readText(json, quote);
        int length = textEnd - textStart;
        if (length <= LONGEST_SHORT_STRING) {
            out.write(length << 2 | SHORT_STRING);
        } else {
            out.writeFixed((long) length << Byte.SIZE | LONG_STRING, 1 + Integer.BYTES);
        }
        out.write(text, textStart, length);
        return end;
    }

    /** Sets {@link #text} to a string's content, which lasts until the chunk is added to. Returns the place after it, or -1. */
    private int readText(byte[] json, int quote) {
        text = json;
        textStart = quote + 1;
        textEnd = JsonValues.afterPlainText(json, textStart);
        if (json[textEnd] == '"') {
            return textEnd + 1;
        }
        int end = JsonValues.afterString(json, textEnd);
        int used = chunk.used;
        long cell = end < 0 ? Cell.NULL : JsonValues.unescape(chunk, textStart, end - 1);
        chunk.used = used;
        text = chunk.text;
        textStart = Cell.start(cell);
        textEnd = Cell.end(cell);
        return cell == Cell.NULL ? -1 : end;
    }

    private int number(byte[] json, int start) {
        int end = JsonValues.afterNumber(json, start);
        if (end < 0) {
            return -1;
        }
        int first = json[start] == '-' ? start + 1 : start;
        int scale = 0;
        long digits = 0;
        for (int at = first; at < end; at++) {
            if (json[at] == '.') {
                scale = end - at - 1;
            } else if (json[at] > '9' || digits >= PAST_DECIMAL4 * PAST_DECIMAL4 / 10) {
                return rareNumber(json, start, end);
            } else {
                digits = digits * 10 + (json[at] - '0');
            }
        }
        if (scale > DECIMAL8_DIGITS) {
            return rareNumber(json, start, end);
        }
        long value = first > start ? -digits : digits;
        if (scale == 0) {
            // The four integer types follow one another, each twice as wide as the last.
            int size = value == (byte) value ? 0 : value == (short) value ? 1 : value == (int) value ? 2 : 3;
            out.write(INT8 + (size << 2));
            out.writeFixed(value, 1 << size);
        } else {
            boolean narrow = scale <= DECIMAL4_DIGITS && digits < PAST_DECIMAL4;
            out.writeFixed(scale << Byte.SIZE | (narrow ? DECIMAL4 : DECIMAL8), 2);
            out.writeFixed(value, narrow ? Integer.BYTES : Long.BYTES);
        }
        return end;
    }

    /** Encodes a number that has an exponent, or more digits than a long holds. */
    private int rareNumber(byte[] json, int start, int end) {
        VariantBuilder builder = new VariantBuilder();
        try {
            String number = new String(json, start, end - start, StandardCharsets.US_ASCII);
            VariantJson.appendNumber(number, VariantJson.Rules.STRICT, builder);
        } catch (BadInputException e) {
            return -1;
        }
        ByteBuffer encoded = builder.encodedValue();
        out.append(encoded.remaining()).put(encoded);
        return end;
    }

    private int nested(byte[] json, int open, int depth) {
        boolean isObject = json[open] == '{';
        int close = isObject ? '}' : ']';
        int start = out.size();
        int first = memberCount;
        int at = JsonValues.afterSpace(json, open + 1);
        for (boolean more = json[at] != close; more; ) {
            at = member(json, at, isObject, depth);
            if (at < 0) {
                return -1;
            }
            at = JsonValues.afterSpace(json, at);
            more = json[at] == ',';
            at = more ? JsonValues.afterSpace(json, at + 1) : at;
        }
        if (json[at] != close || (isObject && !sortByKey(first))) {
            return -1;
        }
        insertHeader(isObject, start, first);
        memberCount = first;
        return at + 1;
    }

    private int member(byte[] json, int from, boolean hasKey, int depth) {
        int at = from;
        int id = 0;
        if (hasKey) {
            at = json[at] == '"' ? readText(json, at) : -1;
            id = at < 0 ? -1 : keys.idOf(text, textStart, textEnd);
            int colon = id < 0 ? -1 : JsonValues.afterSpace(json, at);
            if (colon < 0 || json[colon] != ':') {
                return -1;
            }
            at = JsonValues.afterSpace(json, colon + 1);
        }
        if (memberCount == members.length) {
            members = Arrays.copyOf(members, 2 * memberCount);
        }
        members[memberCount++] = (long) id << Integer.SIZE | out.size();
        return value(json, at, depth);
    }

    /** Puts an object's members in the order of their keys. False if it has a key twice. */
    private boolean sortByKey(int first) {
        if (memberCount - first > MOST_SORTED_BY_INSERTION) {
            long[] sorted = Arrays.stream(members, first, memberCount)
                    .boxed()
                    .sorted((left, right) -> keys.compare(id(left), id(right)))
                    .mapToLong(Long::longValue)
                    .toArray();
            System.arraycopy(sorted, 0, members, first, sorted.length);
        }
        for (int i = first + 1; i < memberCount; i++) {
            long member = members[i];
            int at = i;
            for (; at > first && keys.compare(id(members[at - 1]), id(member)) > 0; at--) {
                members[at] = members[at - 1];
            }
            members[at] = member;
            if (at > first && id(members[at - 1]) == id(member)) {
                return false;
            }
        }
        return true;
    }

    private static int id(long member) {
        return (int) (member >>> Integer.SIZE);
    }

    /** Puts the count, the keys' ids and the offsets before the members' values, which start at {@code start}. */
    private void insertHeader(boolean isObject, int start, int first) {
        int count = memberCount - first;
        int bytes = out.size() - start;
        int offsetWidth = width(bytes);
        int isLarge = count > 0xff ? 1 : 0;
        int largestId = 0;
        for (int i = first; i < memberCount; i++) {
            largestId = Math.max(largestId, id(members[i]));
        }
        int idWidth = width(largestId);
        header.resize(0);
        header.write((offsetWidth - 1) << 2
                | (isObject ? isLarge << 6 | (idWidth - 1) << 4 | OBJECT : isLarge << 4 | ARRAY));
        header.writeFixed(count, isLarge == 1 ? Integer.BYTES : 1);
        for (int i = first; isObject && i < memberCount; i++) {
            header.writeFixed(id(members[i]), idWidth);
        }
        for (int i = first; i < memberCount; i++) {
            header.writeFixed((int) members[i] - start, offsetWidth);
        }
        header.writeFixed(bytes, offsetWidth);
        byte[] data = out.reserve(header.size());
        System.arraycopy(data, start, data, start + header.size(), bytes);
        System.arraycopy(header.array(), 0, data, start, header.size());
        out.resize(out.size() + header.size());
    }
}
