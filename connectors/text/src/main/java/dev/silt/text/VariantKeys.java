package dev.silt.text;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Words;
import java.util.Arrays;

/** Builds a variant's metadata: the dictionary of its object keys, numbered in order of first appearance. */
final class VariantKeys {
    private static final int VERSION = 1;
    private static final int FIRST_SLOTS = 128;

    /** More collisions than this suggest crafted keys, which would take quadratic time. */
    private static final int MOST_PROBES = 64;

    private final ByteSink text = new ByteSink();
    private int[] offsets = new int[FIRST_SLOTS];

    /** Each key's first eight bytes, which decide most comparisons. */
    private long[] heads = new long[FIRST_SLOTS];

    /** A hash table of ids plus one, and 0 where a slot is free. */
    private int[] slots = new int[FIRST_SLOTS];

    private int count;

    void clear() {
        if (slots.length > FIRST_SLOTS && count < slots.length / 16) {
            slots = new int[FIRST_SLOTS];
        }
        Arrays.fill(slots, 0);
        text.resize(0);
        count = 0;
    }

    /**
     * The id of a key, which is added if it is new. It is -1 after too many collisions, and the caller then falls back.
     */
    int idOf(byte[] key, int start, int end) {
        long head = Words.bigEndian(key, start, end);
        int slot = JsonKeys.hash(key, start, end);
        for (int probe = 0; probe < MOST_PROBES; probe++, slot++) {
            int id = slots[slot & (slots.length - 1)] - 1;
            if (id < 0) {
                slots[slot & (slots.length - 1)] = count + 1;
                return add(key, start, end, head);
            }
            if (heads[id] == head && Arrays.equals(text.array(), offsets[id], offsets[id + 1], key, start, end)) {
                return id;
            }
        }
        return -1;
    }

    /** Orders two keys as Java orders strings, which is how Spark and parquet-java search an object. */
    int compare(int left, int right) {
        long one = heads[left];
        long other = heads[right];
        if (one != other && ((one | other) & 0x8080808080808080L) == 0) {
            return one < other ? -1 : 1;
        }
        byte[] keys = text.array();
        int at = Arrays.mismatch(keys, offsets[left], offsets[left + 1], keys, offsets[right], offsets[right + 1]);
        return at < 0 ? 0 : rank(left, at) - rank(right, at);
    }

    /** In UTF-16, the characters whose UTF-8 starts with EE or EF come after those of four bytes. */
    private int rank(int id, int at) {
        int value = offsets[id] + at < offsets[id + 1] ? text.array()[offsets[id] + at] & 0xff : -1;
        return value == 0xee || value == 0xef ? value + 0x100 : value;
    }

    void writeMetadata(ByteSink out) {
        int width = JsonVariants.width(Math.max(text.size(), count));
        out.write((width - 1) << 6 | VERSION);
        out.writeFixed(count, width);
        for (int id = 0; id <= count; id++) {
            out.writeFixed(offsets[id], width);
        }
        out.write(text.array(), 0, text.size());
    }

    private int add(byte[] key, int start, int end, long head) {
        if (count + 1 == offsets.length) {
            offsets = Arrays.copyOf(offsets, 2 * offsets.length);
            heads = Arrays.copyOf(heads, offsets.length);
        }
        text.write(key, start, end - start);
        heads[count] = head;
        offsets[++count] = text.size();
        if (count > slots.length / 4) {
            grow();
        }
        return count - 1;
    }

    private void grow() {
        slots = new int[4 * slots.length];
        for (int id = 0; id < count; id++) {
            int slot = JsonKeys.hash(text.array(), offsets[id], offsets[id + 1]);
            while (slots[slot & (slots.length - 1)] != 0) {
                slot++;
            }
            slots[slot & (slots.length - 1)] = id + 1;
        }
    }
}
