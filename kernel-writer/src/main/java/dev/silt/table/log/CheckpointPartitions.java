package dev.silt.table.log;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.Action;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.RemovedFile;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Partition pruning for one replay of a checkpoint. A partition is skipped if the reader's filter excludes it and no
 * commit after the checkpoint changes it. All its adds are then live, so their number and size are counted without
 * reading their paths. That lets a version's totals be checked against its checksum, however little of it was read.
 */
final class CheckpointPartitions {
    private static final int MOST_REMEMBERED = 1 << 15;

    private final @Nullable Predicate<Map<String, @Nullable String>> wanted;
    private final Consumer<Map<String, @Nullable String>> onSkip;
    private final Map<Map<String, @Nullable String>, Boolean> verdicts = new HashMap<>();
    private final LongHashTable touched = new LongHashTable(0);
    private @Nullable PartitionIds ids;
    private @Nullable Partition[] byId = new Partition[0];
    private boolean touchedAll;
    private long files;
    private long bytes;

    /** Some partition values, and whether the checkpoint's files that have them are skipped. */
    record Partition(Map<String, @Nullable String> values, boolean isSkipped) {}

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

    /** Records an action of a commit after the checkpoint. All of those must come before the checkpoint's first row. */
    void touch(Action action) {
        if (maySkip() && action instanceof DataFile file) {
            touched.add(LongHashTable.hash(file.partitionValues()));
        } else if (maySkip() && action instanceof RemovedFile file) {
            Map<String, @Nullable String> values = file.partitionValues();
            touchedAll = values == null || values.isEmpty();
            if (values != null) {
                touched.add(LongHashTable.hash(values));
            }
        }
    }

    /** Whether the reader may need the files of a partition. */
    boolean isWanted(Map<String, @Nullable String> values) {
        if (wanted == null) {
            return true;
        }
        Boolean verdict = verdicts.get(values);
        if (verdict == null) {
            try {
                verdict = wanted.test(values);
            } catch (SiltException e) {
                // Thrown from here, the failure would be taken for damage to the checkpoint. The reader meets it again
                // if one of the partition's files is live.
                verdict = true;
            }
            if (verdicts.size() == MOST_REMEMBERED) {
                verdicts.clear();
            }
            verdicts.put(values, verdict);
        }
        return verdict;
    }

    /** The partition of each row, or null where a row has no add or its add lacks the partition values or the size. */
    @Nullable
    Partition[] of(CheckpointAdds adds) {
        if (ids == null || ids.limit() > MOST_REMEMBERED) {
            ids = new PartitionIds();
            byId = new Partition[0];
        }
        int[] rowIds = ids.of(adds.partitionValues());
        if (byId.length < ids.limit()) {
            byId = Arrays.copyOf(byId, 2 * ids.limit());
        }
        @Nullable Partition[] partitions = new Partition[rowIds.length];
        BitSet rows = adds.described();
        for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
            Partition known = byId[rowIds[row]];
            partitions[row] = known != null ? known : addPartition(rowIds[row], adds.partitionValues(row));
        }
        return partitions;
    }

    private Partition addPartition(int id, Map<String, @Nullable String> values) {
        Partition partition = new Partition(values, skips(values));
        byId[id] = partition;
        return partition;
    }

    /** The rows of a batch that hold an action and are not skipped. It counts the adds that are. */
    BitSet select(Batch batch) {
        BitSet selected = new BitSet();
        for (int i = 0; i < batch.schema().length(); i++) {
            Vector actions = batch.column(i);
            if (!actions.isAllNull()) {
                BitSet rows = CheckpointAdds.validRows(actions);
                if (batch.schema().at(i).getName().equals("add")) {
                    CheckpointAdds adds = new CheckpointAdds((StructVector) actions);
                    skip(adds, of(adds), rows);
                }
                selected.or(rows);
            }
        }
        return selected;
    }

    private void skip(CheckpointAdds adds, @Nullable Partition[] partitions, BitSet rows) {
        for (int row = 0; row < partitions.length; row++) {
            Partition partition = partitions[row];
            if (partition != null && partition.isSkipped) {
                files++;
                bytes += adds.size(row);
                rows.clear(row);
            }
        }
    }

    /** If all partitions of an index's section are skipped, counts its adds and returns true. */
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

    /** The files that have been skipped. */
    Summary.Totals skipped() {
        return new Summary.Totals(files, bytes);
    }

    private boolean skips(Map<String, @Nullable String> values) {
        boolean skips =
                maySkip() && touched.find(LongHashTable.hash(values)) == LongHashTable.ABSENT && !isWanted(values);
        if (skips) {
            onSkip.accept(values);
        }
        return skips;
    }
}
