package dev.silt.table.log;

import dev.silt.table.storage.FileInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The size and a hash of the store's tag of each commit file from the last checkpoint to some version. A checksum keeps
 * them, so that the listing with which a table is opened shows whether one of those files has changed since.
 */
final class CommitFingerprints {
    static final CommitFingerprints NONE = new CommitFingerprints(new long[0]);

    private static final int MOST = 1000;
    private static final int TAG_BITS = 16;

    /** The largest prime of that many bits. */
    private static final int TAG_HASHES = 65_521;

    /** Oldest first. */
    private final long[] values;

    private CommitFingerprints(long[] values) {
        this.values = values;
    }

    /** The fingerprints of consecutive commits. */
    static CommitFingerprints of(List<FileInfo> commits) {
        List<FileInfo> newest = commits.subList(Math.max(0, commits.size() - MOST), commits.size());
        long[] values = new long[newest.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = fingerprint(newest.get(i));
        }
        return new CommitFingerprints(values);
    }

    static CommitFingerprints fromJson(List<?> numbers) {
        long[] values = new long[numbers.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = numbers.get(i) instanceof Long number ? number : 0;
        }
        return new CommitFingerprints(values);
    }

    List<Long> toJson() {
        List<Long> numbers = new ArrayList<>(values.length);
        for (long value : values) {
            numbers.add(value);
        }
        return numbers;
    }

    /** Adds the next commit's fingerprint, and drops those that a checkpoint of the given version covers. */
    CommitFingerprints plus(FileInfo commit, long checkpoint) {
        int kept = (int)
                Math.max(0, Math.min(Math.min(values.length, MOST - 1), LogFolder.version(commit) - checkpoint - 1));
        long[] more = Arrays.copyOfRange(values, values.length - kept, values.length + 1);
        more[kept] = fingerprint(commit);
        return new CommitFingerprints(more);
    }

    /**
     * Whether each of these commits, which end at the same version, looks as it did. One without a fingerprint must not
     * have been written after the last.
     *
     * @param copied whether the whole table was copied, which changes all tags and may change all times
     */
    boolean match(List<FileInfo> commits, boolean copied) {
        for (int back = 1; back <= commits.size(); back++) {
            FileInfo commit = commits.get(commits.size() - back);
            boolean same = back <= values.length
                    ? (values[values.length - back] ^ fingerprint(commit)) >>> (copied ? TAG_BITS : 0) == 0
                    : commit.size() > 0
                            && commit.modificationTime()
                                    <= commits.get(commits.size() - 1).modificationTime();
            if (!same) {
                return false;
            }
        }
        return true;
    }

    private static long fingerprint(FileInfo commit) {
        return (commit.size() << TAG_BITS) | Math.floorMod(commit.tag().hashCode(), TAG_HASHES);
    }
}
