package dev.silt.table.log;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.ByteSink;
import dev.silt.table.model.Action;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.RemovedFile;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The partitions in a checkpoint, and which of them one replay can skip: those that its reader has no use for, and that no
 * later commit has touched. All their adds are live, so they are counted without a look at their paths. The totals of a
 * version can then be checked against its checksum, however little of it was read.
 */
final class CheckpointPartitions {
    private static final int MOST_REMEMBERED = 1 << 13;

    private final @Nullable Predicate<Map<String, @Nullable String>> wanted;
    private final Consumer<Map<String, @Nullable String>> onSkip;
    private final Map<Spelling, Partition> bySpelling = new HashMap<>();
    private final Map<Map<String, @Nullable String>, Boolean> verdicts = new HashMap<>();
    private final LongTable touched = new LongTable(0);
    private final ByteSink scratch = new ByteSink();
    private boolean touchedAll;
    private long files;
    private long bytes;

    /** Some partition values, and whether the checkpoint's files that have them are skipped. */
    record Partition(Map<String, @Nullable String> values, boolean isSkipped) {}

    /** The first bytes of an array, as a key. */
    private static final class Spelling {
        final byte[] bytes;
        final int length;

        Spelling(byte[] bytes, int length) {
            this.bytes = bytes;
            this.length = length;
        }

        @Override
        public int hashCode() {
            int hash = 0;
            for (int i = 0; i < length; i++) {
                hash = 31 * hash + bytes[i];
            }
            return hash;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Spelling that && Arrays.equals(bytes, 0, length, that.bytes, 0, that.length);
        }
    }

    /** Skips none. */
    CheckpointPartitions() {
        this(null, partition -> {});
    }

    CheckpointPartitions(
            @Nullable Predicate<Map<String, @Nullable String>> wanted, Consumer<Map<String, @Nullable String>> onSkip) {
        this.wanted = wanted;
        this.onSkip = onSkip;
    }

    boolean maySkip() {
        return wanted != null && !touchedAll;
    }

    /** Takes note of an action after the checkpoint. All of those must come before the checkpoint's first row. */
    void touch(Action action) {
        if (maySkip() && action instanceof DataFile file) {
            touched.add(LongTable.hash(file.partitionValues()));
        } else if (maySkip() && action instanceof RemovedFile file) {
            Map<String, @Nullable String> values = file.partitionValues();
            touchedAll = values == null || values.isEmpty();
            if (values != null) {
                touched.add(LongTable.hash(values));
            }
        }
    }

    /** Whether the reader may have a use for the files of a partition. */
    boolean isWanted(Map<String, @Nullable String> values) {
        if (wanted == null) {
            return true;
        }
        Boolean verdict = verdicts.get(values);
        if (verdict == null) {
            try {
                verdict = wanted.test(values);
            } catch (SiltException e) {
                // The reader meets the failure again if one of the files is live. Here the checkpoint would be blamed.
                verdict = true;
            }
            remember(verdicts, values, verdict);
        }
        return verdict;
    }

    /** The partition of an add that {@link CheckpointAdds#isDescribed}. */
    Partition of(CheckpointAdds adds, int row) {
        scratch.resize(0);
        adds.spellPartition(row, scratch);
        Partition partition = bySpelling.get(new Spelling(scratch.array(), scratch.size()));
        if (partition == null) {
            Map<String, @Nullable String> values = adds.partitionValues(row);
            partition = new Partition(values, skips(values));
            remember(bySpelling, new Spelling(scratch.toByteArray(), scratch.size()), partition);
        }
        return partition;
    }

    /** Counts all adds of a row group as skipped and returns true, unless one of them must be read. */
    boolean skipAll(List<CheckpointAdds> rowGroup) {
        long groupFiles = 0;
        long groupBytes = 0;
        for (CheckpointAdds adds : rowGroup) {
            for (int row = 0; row < adds.rows(); row++) {
                if (!adds.has(row)) {
                    continue;
                } else if (!adds.isDescribed(row) || !of(adds, row).isSkipped) {
                    return false;
                }
                groupFiles++;
                groupBytes += adds.size(row);
            }
        }
        files += groupFiles;
        bytes += groupBytes;
        return true;
    }

    /** The same for a section of Silt's own checkpoint. */
    boolean skipAll(CheckpointIndex.Section section) {
        for (Map<String, @Nullable String> values : section.partitions()) {
            if (!skips(values)) {
                return false;
            }
        }
        files += section.adds().files();
        bytes += section.adds().bytes();
        return true;
    }

    void countSkipped(long size) {
        files++;
        bytes += size;
    }

    /** The files that have been skipped. */
    Summary.Totals skipped() {
        return new Summary.Totals(files, bytes);
    }

    private boolean skips(Map<String, @Nullable String> values) {
        boolean skips = maySkip() && touched.find(LongTable.hash(values)) == LongTable.ABSENT && !isWanted(values);
        if (skips) {
            onSkip.accept(values);
        }
        return skips;
    }

    private static <K, V> void remember(Map<K, V> cache, K key, V value) {
        if (cache.size() == MOST_REMEMBERED) {
            cache.clear();
        }
        cache.put(key, value);
    }
}
