package dev.silt.table.log;

import dev.silt.table.model.DataFile;
import org.jspecify.annotations.Nullable;

/**
 * The count, total size and combined hash of a set of data files. It compares two sets that are streamed in any order.
 */
final class FileDigest {
    private long files;
    private long bytes;
    private long hashes;

    /** A hash of all that decides a file's rows: its path, deletion vector, size and partition values. */
    static long hash(DataFile file) {
        long partition = LongHashTable.hash(file.partitionValues());
        return LongHashTable.hash(LongHashTable.hash(file.key()) + file.size() + partition, null);
    }

    void add(long size, long hash) {
        files++;
        bytes += size;
        hashes += hash;
    }

    void remove(long size, long hash) {
        files--;
        bytes -= size;
        hashes -= hash;
    }

    Summary.Totals totals() {
        return new Summary.Totals(files, bytes);
    }

    /** How another set differs from this one, as in "2 files of 9 bytes in place of ...", or null if it does not. */
    @Nullable
    String differenceOf(FileDigest other) {
        if (!other.totals().equals(totals())) {
            return other.totals() + " in place of " + totals();
        }
        return other.hashes == hashes ? null : "other files, deletion vectors or partition values";
    }
}
