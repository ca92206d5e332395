package dev.silt.text;

import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.Utf8;
import dev.silt.columnar.compute.Words;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A cache from the raw bytes of JSON keys to the fields of one object column. Each key remembers the one that last
 * followed it, which predicts the next key without a hash lookup.
 */
final class JsonKeys {
    /** A sentinel whose {@code next} predicts the first key of an object. */
    final Key start;

    private final Cells object;
    private @Nullable Key[] table = new Key[16];
    private int count;

    /** A key with its quotes, its colon and the white space around them. */
    static final class Key {
        final Cells field;
        final int length;

        @Nullable
        Key next;

        private final byte[] text;
        private final long head;
        private final long headMask;
        private final long tail;
        private final long tailMask;

        private Key(Cells field, byte[] text) {
            this.field = field;
            this.text = text;
            this.length = text.length;
            int headBytes = Math.min(length, Long.BYTES);
            int tailBytes = Math.min(length - headBytes, Long.BYTES);
            head = Words.head(text, 0, headBytes);
            tail = Words.head(text, headBytes, tailBytes);
            headMask = -1L >>> (Long.SIZE - Byte.SIZE * headBytes);
            tailMask = tailBytes == 0 ? 0 : -1L >>> (Long.SIZE - Byte.SIZE * tailBytes);
        }

        boolean isAt(byte[] json, int at) {
            long differing =
                    ((Words.get(json, at) ^ head) & headMask) | ((Words.get(json, at + Long.BYTES) ^ tail) & tailMask);
            return differing == 0 && (length <= 2 * Long.BYTES || restIsAt(json, at));
        }

        // The zero byte after the chunk's text causes a mismatch before this loop can run past the array.
        private boolean restIsAt(byte[] json, int at) {
            int done = 2 * Long.BYTES;
            while (done < length - Long.BYTES && Words.get(json, at + done) == Words.get(text, done)) {
                done += Long.BYTES;
            }
            return done >= length - Long.BYTES
                    && Words.get(json, at + length - Long.BYTES) == Words.get(text, length - Long.BYTES);
        }
    }

    JsonKeys(Cells object) {
        this.object = object;
        start = new Key(object, new byte[] {0});
    }

    /** The key that starts at {@code at}. Null if there is no valid key, or if it is a case for Jackson to handle. */
    @Nullable
    Key find(byte[] json, int at) {
        int quote = JsonValues.afterSpace(json, at);
        int name = json[quote] == '"' ? JsonValues.afterString(json, quote + 1) : -1;
        int colon = name < 0 ? at : JsonValues.afterSpace(json, name);
        if (name < 0 || json[colon] != ':') {
            return null;
        }
        int end = JsonValues.afterSpace(json, colon + 1);
        int slot = hash(json, at, end) & (table.length - 1);
        for (Key key = table[slot]; key != null; key = table[slot]) {
            if (key.length == end - at && key.isAt(json, at)) {
                return key;
            }
            slot = (slot + 1) & (table.length - 1);
        }
        return add(Arrays.copyOfRange(json, at, end), JsonValues.unescape(object.chunk, quote + 1, name - 1));
    }

    private @Nullable Key add(byte[] text, long name) {
        byte[] decoded = object.chunk.text;
        int most = object.isRoot() || object.declared != null ? Limits.COLUMNS : InferredColumn.NESTED_FIELDS;
        if (name == Cell.NULL
                || !Utf8.isValid(decoded, Cell.start(name), Cell.end(name))
                || Cell.text(name, decoded).isBlank()
                || object.fields().size() >= most
                || count >= 4 * most) {
            return null;
        }
        Key key = new Key(object.field(Cell.text(name, decoded)), text);
        if (++count > table.length / 2) {
            @Nullable Key[] old = table;
            table = new Key[4 * old.length];
            for (Key known : old) {
                if (known != null) {
                    put(known);
                }
            }
        }
        put(key);
        return key;
    }

    private void put(Key key) {
        int slot = hash(key.text, 0, key.length) & (table.length - 1);
        while (table[slot] != null) {
            slot = (slot + 1) & (table.length - 1);
        }
        table[slot] = key;
    }

    static int hash(byte[] text, int start, int end) {
        long hash = 0;
        for (int at = start; at < end; at += Long.BYTES) {
            hash = (hash ^ hash >>> 29 ^ Words.head(text, at, Math.min(Long.BYTES, end - at))) * 0x9e3779b97f4a7c15L;
        }
        return (int) (((hash ^ hash >>> 32) * 0x9e3779b97f4a7c15L) >>> 40);
    }
}
