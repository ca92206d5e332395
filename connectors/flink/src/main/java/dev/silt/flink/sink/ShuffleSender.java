package dev.silt.flink.sink;

import dev.silt.columnar.compute.Buckets;
import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Dictionary;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Grouper;
import dev.silt.columnar.compute.JoinedSize;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Vector;
import dev.silt.flink.runtime.Step;
import dev.silt.table.log.LogEntry;
import dev.silt.table.model.TableMetadata;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Splits batches by table partition, and sends each part as a block of columns to one of that partition's writers. */
final class ShuffleSender implements Step<FittedRows> {
    /** Blocks of this size fit the CPU cache, and are still much larger than their header. */
    private static final long BLOCK_BYTES = 128 << 10;

    private final int writersPerPartition;
    private final Outbox out;
    private final List<FittedRows> held = new ArrayList<>();
    private final ByteSink buffer = new ByteSink();
    private JoinedSize heldSize = new JoinedSize();
    private int recentPartitions = 1;
    private int turn;

    ShuffleSender(int writersPerPartition, Outbox out) {
        this.writersPerPartition = writersPerPartition;
        this.out = out;
        this.turn = ThreadLocalRandom.current().nextInt(writersPerPartition);
    }

    /** Buffers rows. All rows between two flushes must have the same metadata. */
    @Override
    public void accept(FittedRows rows) {
        Slice slice = Slice.of(rows.batch().asStruct());
        if (heldSize.growth(slice) > slice.bytes() + Batch.TARGET_BYTES) {
            flush();
        }
        held.add(rows);
        heldSize.add(slice);
        if (heldSize.bytes() >= Math.min(Batch.TARGET_BYTES, recentPartitions * BLOCK_BYTES)) {
            flush();
        }
    }

    @Override
    public void flush() {
        if (held.isEmpty()) {
            return;
        }
        TableMetadata metadata = held.get(0).metadata();
        Batch batch = held.size() == 1
                ? held.get(0).batch()
                : Concat.batches(
                        metadata.schema(), held.stream().map(FittedRows::batch).toList());
        held.clear();
        heldSize = new JoinedSize();
        List<Vector> keys = metadata.partitionSchema().fieldNames().stream()
                .map(batch::column)
                .toList();
        // An overwrite may have taken the table's partitioning away since the job started.
        int[] partitions = keys.isEmpty()
                ? new int[batch.size()]
                : new Grouper(keys.stream().map(Vector::type).toList()).groups(keys);
        int last = Arrays.stream(partitions).max().orElse(0);
        Buckets buckets = Buckets.of(partitions, 0, partitions.length, last);
        byte[] header = new LogEntry(0, List.of(metadata)).toJson();
        for (int partition = 0; partition <= last; partition++) {
            int from = buckets.start(partition);
            Vector rows = last == 0
                    ? batch.asStruct()
                    : Gather.rows(batch.asStruct(), buckets.rows(), from, buckets.start(partition + 1));
            out.send(
                    firstWriter(keys, buckets.rows()[from]) + turn,
                    ShuffleReceiver.message(header, Slice.of(rows), buffer));
        }
        recentPartitions = last + 1;
        turn = (turn + 1) % writersPerPartition;
    }

    /**
     * Returns the address of a partition's first writer, which is the same in every process. Dates and integers are not
     * hashed, so that consecutive ones go to different writers without collisions.
     */
    private int firstWriter(List<Vector> keys, int row) {
        int hash = 0;
        for (Vector key : keys) {
            Object value = key.get(row);
            int own = value instanceof LocalDate day
                    ? (int) day.toEpochDay()
                    : value instanceof Integer || value instanceof Long
                            ? value.hashCode()
                            : (int) Dictionary.mix(
                                    ValueText.format(key.type(), value).hashCode());
            hash = 31 * hash + own;
        }
        return hash * writersPerPartition;
    }
}
