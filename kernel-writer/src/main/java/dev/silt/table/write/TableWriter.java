package dev.silt.table.write;

import dev.silt.columnar.compute.Buckets;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.DataFile;
import dev.silt.table.storage.Storage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes batches into new data files of a table.
 *
 * <p>Each of the first partitions gets its own {@link PartitionBuffer}, for as many as the memory budget allows. All later ones
 * share one buffer that sorts by partition, so few files are ever open. If the table has a sort order and the first batch
 * interleaves its partitions, all rows take the shared buffer, which avoids copying them to split them.
 */
public final class TableWriter implements AutoCloseable {
    private static final int MAX_OWN_BUFFERS = 64;
    private static final long BYTES_PER_BUFFER = 12 << 20;

    /** A buffer of a wide table needs more, or its row groups would have only a few rows. */
    private static final long BUFFER_BYTES_PER_COLUMN = 32 << 10;

    /** Rows count as grouped by partition unless the partition changes needlessly more than once in this many rows. */
    private static final int ROWS_PER_EXTRA_RUN = 16;

    /**
     * The share of the budget for buffered rows. A sorted write gets less, since it needs the rest to build row groups.
     */
    private static final double STREAMING_SHARE = 0.8;

    private static final double SORTING_SHARE = 0.65;

    /** The share of the budget that a write may always hold, even if other operations have reserved the rest. */
    private static final double GUARANTEED_SHARE = 0.1;

    /** Writers that may be encoding or syncing while the next partition is sorted. */
    private static final int MAX_FINISHING = 8;

    private final WriteSpec spec;
    private final Resources resources;
    private final FileFactory factory;
    private final Storage storage;
    private final Partitioner partitioner;
    private final MemoryBudget.Reservation reservation;
    private final long budget;

    private final List<PartitionBuffer> buffers = new ArrayList<>();
    private final long[] lastUse;
    private final Deque<PartitionWriter> finishing = new ArrayDeque<>();
    private final List<DataFile> files = new ArrayList<>();
    private int ownBuffers;
    private long batches;

    public TableWriter(WriteSpec spec, Storage storage, Resources resources) {
        this.spec = spec;
        this.resources = resources;
        this.storage = storage;
        this.factory = new FileFactory(spec, storage);
        this.partitioner = new Partitioner(spec);
        this.reservation = resources.budget().reserve();
        this.budget = resources.budget().total();
        long bufferBytes = Math.max(
                BYTES_PER_BUFFER,
                BUFFER_BYTES_PER_COLUMN * factory.schema.leaves().size());
        this.ownBuffers = (int) Math.max(1, Math.min(MAX_OWN_BUFFERS, budget / bufferBytes));
        this.lastUse = new long[ownBuffers + 1];
    }

    /** Writes all of a source, which it does not close. On failure no file is left. */
    public static List<DataFile> write(BatchSource source, WriteSpec spec, Storage storage, Resources resources) {
        try (TableWriter writer = new TableWriter(spec, storage, resources)) {
            for (Batch batch = source.next(); batch != null; batch = source.next()) {
                writer.write(batch);
            }
            return writer.finish();
        }
    }

    /** Adds rows that have exactly the table's columns. */
    public void write(Batch batch) {
        write(batch, Map.of());
    }

    /**
     * Adds rows that come from a file with the partition values {@code origin}. A partition value that has not changed
     * keeps its text, because other engines may read that text differently: Spark reads a timestamp without a zone in
     * the zone of its session.
     */
    public void write(Batch batch, Map<String, @Nullable String> origin) {
        resources.workers().checkCancelled();
        if (batch.size() == 0) {
            return;
        }
        batches++;
        int[] partitions = partitioner.partitions(batch, origin);
        if (buffers.isEmpty() && !spec.order().isEmpty() && partitions != null && isMixed(partitions)) {
            ownBuffers = 0;
        }
        while (buffers.size() < Math.min(partitioner.count(), ownBuffers + 1)) {
            buffers.add(newBuffer(buffers.size()));
        }
        StructVector data = partitioner.data(batch);
        int last = batch.size() - 1;
        if (partitions == null || ownBuffers == 0 || Arrays.equals(partitions, 0, last, partitions, 1, last + 1)) {
            add(partitions == null ? 0 : Math.min(partitions[0], ownBuffers), data, partitions);
            keepToBudget();
            return;
        }
        for (int from = 0; from < batch.size(); from += Batch.TARGET_ROWS) {
            split(data, partitions, from, Math.min(batch.size(), from + Batch.TARGET_ROWS));
            keepToBudget();
        }
    }

    /** Stores the remaining rows, and hands the durable files to the caller. */
    public List<DataFile> finish() {
        for (int i = 0; i < buffers.size(); i++) {
            if (buffers.get(i).hasSpilled()) {
                buffers.subList(i, buffers.size()).forEach(PartitionBuffer::release);
            }
            buffers.get(i).finish(this::end);
        }
        awaitFinishing(0);
        List<DataFile> written = List.copyOf(files);
        files.clear();
        return written;
    }

    /** Frees memory and spill files, and deletes the files that were not handed over. */
    @Override
    public void close() {
        try (reservation) {
            buffers.forEach(PartitionBuffer::close);
            finishing.forEach(PartitionWriter::close);
        } finally {
            if (!files.isEmpty()) {
                FileFactory.discard(
                        storage, files.stream().map(DataFile::storagePath).toList());
            }
        }
    }

    /** Whether the rows interleave their partitions: they form many more runs than there are partitions. */
    private boolean isMixed(int[] partitions) {
        int runs = 1;
        for (int row = 1; row < partitions.length; row++) {
            runs += partitions[row] == partitions[row - 1] ? 0 : 1;
        }
        return runs > partitioner.count() + partitions.length / ROWS_PER_EXTRA_RUN;
    }

    private PartitionBuffer newBuffer(int partition) {
        boolean shared = partition == ownBuffers;
        if (spec.order().isEmpty() && !shared) {
            return new StreamingPartitionBuffer(open(partition, STREAMING_SHARE));
        }
        return new SortingPartitionBuffer(
                partitioner.dataSchema(),
                spec.order(),
                partition,
                shared,
                next -> open(next, 1 - SORTING_SHARE),
                (long) (budget * SORTING_SHARE),
                resources);
    }

    private PartitionWriter open(int partition, double share) {
        return factory.open(partitioner.values(partition), (long) (budget * share), resources.workers());
    }

    private void add(int buffer, StructVector rows, int @Nullable [] partitions) {
        lastUse[buffer] = batches;
        buffers.get(buffer).add(rows, buffer == ownBuffers ? partitions : null);
    }

    /** Sends rows to their buffers. */
    private void split(StructVector data, int[] partitions, int from, int to) {
        Buckets buckets = Buckets.of(partitions, from, to, ownBuffers);
        int[] used = IntStream.range(0, buffers.size())
                .filter(buffer -> buckets.size(buffer) > 0)
                .toArray();
        List<Vector> parts = resources
                .workers()
                .map(
                        used.length,
                        i -> Gather.rows(data, buckets.rows(), buckets.start(used[i]), buckets.start(used[i] + 1)));
        for (int i = 0; i < used.length; i++) {
            int buffer = used[i];
            add(
                    buffer,
                    (StructVector) parts.get(i),
                    buffer < ownBuffers
                            ? null
                            : Arrays.stream(buckets.rows(), buckets.start(buffer), to - from)
                                    .map(row -> partitions[row])
                                    .toArray());
        }
    }

    /** Releases buffers until their rows fit the budget. It prefers large ones, and those without recent rows. */
    private void keepToBudget() {
        double share = spec.order().isEmpty() && buffers.size() <= ownBuffers ? STREAMING_SHARE : SORTING_SHARE;
        // Count the upload buffer of each open file, except in a sorted write, which opens its files only at the end.
        long uploadBytes = spec.order().isEmpty() ? (long) buffers.size() * storage.writeBufferBytes() : 0;
        while (true) {
            long held = 0;
            int victim = 0;
            long highest = 0;
            for (int buffer = 0; buffer < buffers.size(); buffer++) {
                long bytes = buffers.get(buffer).heldBytes();
                long score = lastUse[buffer] < batches - 1 ? 4 * bytes : bytes;
                held += bytes;
                if (score > highest) {
                    highest = score;
                    victim = buffer;
                }
            }
            if (reservation.resize((long) (held / share) + uploadBytes) || held <= budget * GUARANTEED_SHARE) {
                return;
            }
            buffers.get(victim).release();
        }
    }

    /**
     * Lets a writer that has all its rows encode and upload in the background, and waits for older ones if memory is
     * short.
     */
    private void end(PartitionWriter writer) {
        PartitionWriter previous = finishing.peekLast();
        finishing.addLast(writer);
        if (previous != null) {
            previous.rows().endFile();
        }
        if (writer.rows().heldBytes() > resources.budget().available() / 2) {
            writer.rows().endFile();
        }
        // Small files take little memory, so as many may be in flight as the store takes concurrent requests.
        boolean small = writer.rows().storedBytes() + writer.rows().heldBytes() < budget / 4 / storage.requestsAtOnce();
        awaitFinishing(factory.affordableFiles(
                budget, small ? Math.max(MAX_FINISHING, storage.requestsAtOnce()) : MAX_FINISHING));
    }

    private void awaitFinishing(int keep) {
        if (keep == 0 && finishing.size() > 1) {
            finishing.getLast().rows().endFile();
        }
        while (finishing.size() > keep) {
            try (PartitionWriter writer = finishing.removeFirst()) {
                files.addAll(writer.finish());
            }
        }
    }
}
