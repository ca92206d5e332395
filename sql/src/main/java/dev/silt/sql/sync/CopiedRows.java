package dev.silt.sql.sync;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.LongVector;
import dev.silt.sql.operator.MappedRows;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.util.function.Supplier;

/**
 * Drops most of the rows that commits only copied from one file to another, so that they need not be sorted.
 *
 * <p>A first pass adds the hash of each added row to one of a fixed number of buckets, and subtracts that of each
 * removed row. A bucket that ends at zero has only rows that cancel. The second pass keeps the rows of the other
 * buckets.
 */
final class CopiedRows {
    private static final int MOST_BUCKETS = 1 << 20;

    private final RowHashes hashes = new RowHashes();
    private final long[] buckets;

    private CopiedRows(long bytes) {
        buckets = new long[Integer.highestOneBit((int) Math.max(1, Math.min(MOST_BUCKETS, bytes / Long.BYTES)))];
    }

    /**
     * The rows of a source of changes, without most of those that are both removed and added.
     *
     * @param changes is opened twice, and gives the change type as the last column
     * @param fileBytes the size of the files that it reads, so that a small change gets few buckets
     */
    static BatchSource without(Supplier<BatchSource> changes, long fileBytes, Resources resources) {
        CopiedRows copied =
                new CopiedRows(Math.min(fileBytes, resources.budget().total() / 16));
        StructType signed = new StructType().add("hash", LongType.LONG).add("sign", LongType.LONG);
        try (BatchSource rows = new MappedRows(
                changes.get(),
                signed,
                batch -> Batch.of(signed, copied.hashes.ofChanges(batch), NetChanges.signs(batch)),
                true,
                resources)) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                copied.add((LongVector) batch.column(0), (LongVector) batch.column(1));
            }
        }
        BatchSource again = changes.get();
        return new MappedRows(again, again.schema(), copied::unmatched, true, resources);
    }

    private void add(LongVector rowHashes, LongVector signs) {
        for (int row = 0; row < rowHashes.size(); row++) {
            long hash = rowHashes.getLong(row);
            buckets[bucket(hash)] += signs.getLong(row) * hash;
        }
    }

    private Batch unmatched(Batch batch) {
        LongVector rowHashes = hashes.ofChanges(batch);
        int[] kept = new int[batch.size()];
        int count = 0;
        for (int row = 0; row < kept.length; row++) {
            if (buckets[bucket(rowHashes.getLong(row))] != 0) {
                kept[count++] = row;
            }
        }
        return Gather.rows(batch, kept, 0, count);
    }

    // The sum over one bucket still tells rows apart, by the bits of their hashes that do not choose the bucket.
    private int bucket(long hash) {
        return (int) (hash >>> 40) & (buckets.length - 1);
    }
}
