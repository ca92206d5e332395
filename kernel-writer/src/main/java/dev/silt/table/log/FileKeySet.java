package dev.silt.table.log;

import dev.silt.table.model.FileKey;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A set of the keys of files. It holds the first few thousand as they are, and each further one as a hash of 96 bits, in
 * under 20 bytes. Among ten million keys, the chance that two have one hash is about one in 10^15.
 */
public final class FileKeySet {
    private static final int MOST_WHOLE_KEYS = 1 << 13;

    /** The hashes are spread over many tables, so that growing one never needs much heap at once. */
    private static final int TABLE_BITS = 8;

    private final Set<FileKey> whole = new HashSet<>();
    private Hashes @Nullable [] tables;

    /** Adds a key, and returns whether it is new. */
    public boolean add(FileKey key) {
        if (whole.size() < MOST_WHOLE_KEYS) {
            return whole.add(key);
        }
        if (tables == null) {
            tables = new Hashes[1 << TABLE_BITS];
            Arrays.setAll(tables, unused -> new Hashes(8));
        }
        return !whole.contains(key) && !findHash(tables, key, true);
    }

    /** Whether a key has been added. */
    public boolean contains(FileKey key) {
        return !whole.isEmpty() && (whole.contains(key) || (tables != null && findHash(tables, key, false)));
    }

    void clear() {
        whole.clear();
        tables = null;
    }

    /** Returns whether the key's hash was there. */
    private static boolean findHash(Hashes[] tables, FileKey key, boolean adds) {
        long first = LongHashTable.hash(key);
        long second = secondHash(secondHash(0, key.path()), Objects.requireNonNullElse(key.deletionVectorId(), ""));
        int table = (int) (second >>> -TABLE_BITS);
        // Zero marks a free slot.
        int rest = (int) (second >>> 24) | 1;
        Hashes hashes = tables[table];
        if (hashes.seconds[hashes.slot(first, rest)] != 0) {
            return true;
        }
        if (adds) {
            tables[table] = hashes.plus(first, rest);
        }
        return false;
    }

    /**
     * A second hash, with no constant in common with {@link LongHashTable#hash}, so that their collisions are independent.
     */
    private static long secondHash(long before, String text) {
        long hash = before + text.length();
        for (int i = 0; i < text.length(); i++) {
            hash = (Long.rotateLeft(hash, 23) + text.charAt(i)) * 0xd6e8feb86659fd93L;
        }
        return (hash ^ (hash >>> 32)) * 0xff51afd7ed558ccdL;
    }

    /** A table with open addressing. */
    private static final class Hashes {
        final long[] firsts;
        final int[] seconds;
        int size;

        Hashes(int slots) {
            firsts = new long[slots];
            seconds = new int[slots];
        }

        /** The slot that has a hash, or else the free one where it belongs. */
        int slot(long first, int second) {
            int slot = (int) (((first >>> 32) * firsts.length) >>> 32);
            while (seconds[slot] != 0 && (seconds[slot] != second || firsts[slot] != first)) {
                slot = slot + 1 == firsts.length ? 0 : slot + 1;
            }
            return slot;
        }

        /** Inserts a hash that is absent, and returns this table or a larger copy of it. */
        Hashes plus(long first, int second) {
            Hashes table = this;
            if (size >= firsts.length * 0.85) {
                table = new Hashes((int) (firsts.length * 1.4));
                for (int slot = 0; slot < firsts.length; slot++) {
                    if (seconds[slot] != 0) {
                        table.put(firsts[slot], seconds[slot]);
                    }
                }
            }
            table.put(first, second);
            return table;
        }

        private void put(long first, int second) {
            int slot = slot(first, second);
            firsts[slot] = first;
            seconds[slot] = second;
            size++;
        }
    }
}
