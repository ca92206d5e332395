package dev.silt.table.log;

import dev.silt.table.model.FileKey;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A hash table from a 64-bit hash to a fixed number of longs, in one array. It remembers something about each of millions
 * of files without an object for any. For one thread, or for many that only read.
 */
public final class LongHashTable {
    /** What {@link #find} returns for a key that is not in the table. */
    public static final int ABSENT = -1;

    private static final long FREE = 0;

    private final int stride;
    private long[] cells;
    private int slots = 16;
    private int size;

    /** An empty table with {@code width} values for each key. With none, it is a set. */
    public LongHashTable(int width) {
        stride = width + 1;
        cells = new long[slots * stride];
    }

    /** A well-mixed hash of a text, which goes on from the hash of what came before it, or from any number. */
    public static long hash(long before, @Nullable String text) {
        long hash = mix(before + 1);
        for (int i = 0; text != null && i < text.length(); i++) {
            hash = (Long.rotateLeft(hash, 29) ^ text.charAt(i)) * 0x9e3779b97f4a7c15L;
        }
        return mix(hash);
    }

    /** The hash of partition values, in any order. An empty value is null, and a null may be left out. */
    public static long hash(Map<String, @Nullable String> partition) {
        long hash = 0;
        for (Map.Entry<String, @Nullable String> value : partition.entrySet()) {
            if (value.getValue() != null && !value.getValue().isEmpty()) {
                hash += hash(hash(0, value.getKey()), value.getValue());
            }
        }
        return hash;
    }

    /** The hash of what makes two actions concern the same file. */
    static long hash(FileKey file) {
        return hash(hash(0, file.path()), file.deletionVectorId());
    }

    /** The number of keys. */
    public int size() {
        return size;
    }

    /** The slot of a key, which is valid until the table changes, or {@link #ABSENT}. */
    public int find(long key) {
        int slot = probe(key);
        return cells[slot * stride] == FREE ? ABSENT : slot;
    }

    /** Adds a key unless it is present, and returns its slot. */
    public int add(long key) {
        if (size >= slots / 4 * 3) {
            grow();
        }
        int slot = probe(key);
        if (cells[slot * stride] == FREE) {
            cells[slot * stride] = stored(key);
            size++;
        }
        return slot;
    }

    long get(int slot, int index) {
        return cells[slot * stride + 1 + index];
    }

    void set(int slot, int index, long value) {
        cells[slot * stride + 1 + index] = value;
    }

    void remove(int removed) {
        // Later keys move into the hole unless that would put them before their own slot, so that no search ends early.
        int hole = removed;
        for (int slot = next(hole); cells[slot * stride] != FREE; slot = next(slot)) {
            if (((slot - (int) cells[slot * stride]) & (slots - 1)) >= ((slot - hole) & (slots - 1))) {
                System.arraycopy(cells, slot * stride, cells, hole * stride, stride);
                hole = slot;
            }
        }
        cells[hole * stride] = FREE;
        size--;
    }

    private int probe(long key) {
        long wanted = stored(key);
        int slot = (int) wanted & (slots - 1);
        while (cells[slot * stride] != FREE && cells[slot * stride] != wanted) {
            slot = next(slot);
        }
        return slot;
    }

    private int next(int slot) {
        return (slot + 1) & (slots - 1);
    }

    private void grow() {
        long[] old = cells;
        slots *= 2;
        cells = new long[Math.multiplyExact(slots, stride)];
        for (int at = 0; at < old.length; at += stride) {
            if (old[at] != FREE) {
                System.arraycopy(old, at, cells, probe(old[at]) * stride, stride);
            }
        }
    }

    private static long stored(long key) {
        return key == FREE ? 1 : key;
    }

    private static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return mixed ^ (mixed >>> 31);
    }
}
