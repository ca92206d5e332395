package dev.silt.table.dml;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.JoinedSize;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.sort.Sorter;
import dev.silt.columnar.sort.SpilledRows;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.SparseOrigin;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The source of a merge, read once and kept so that the merge can plan again after a conflict. A source that exceeds
 * its share of the memory budget is sorted by key and spilled, and is then loaded one part at a time.
 */
final class MergeSource implements AutoCloseable {
    private static final int BUDGET_SHARES = 5;
    private static final long MOST_PART_BYTES = 1 << 30;
    private static final int INDEX_BYTES_PER_ROW = 24;
    private static final int BLOCKS_PER_PART = 16;
    private static final int BATCH_ROWS = 1 << 14;

    // The fields of a stored source row: the row, its number in the input, its join keys, and any sequence values.
    private static final int ROW = 0;
    private static final int NUMBER = 1;
    private static final int FIRST_KEY = 2;

    private final JoinCondition join;
    private final List<Evaluator> sequence;
    private final StructType table;
    private final Resources resources;
    private final StructType held;
    private final long partBytes;
    private final MemoryBudget.Reservation reservation;
    private final TreeMap<Long, Batch.Origin> origins = new TreeMap<>();
    private final MissingKeys missingKeys = new MissingKeys();
    private final List<Part> parts = new ArrayList<>();
    private final List<Slice> waiting = new ArrayList<>();
    private JoinedSize waitingSize = new JoinedSize();
    private long waitingBytes;
    private long endBytes;
    private @Nullable SpilledRows spilled;
    private int spilledBlocks;
    private @Nullable Slice undecided;
    private @Nullable SourcePart loaded;
    private long rowsRead;
    private int rowsKept;

    private record Part(List<Supplier<Slice>> blocks, int first, KeyRanges ranges, List<Vector> ends) {}

    MergeSource(
            StructType schema, JoinCondition join, List<Evaluator> sequence, StructType table, Resources resources) {
        this.join = join;
        this.sequence = sequence;
        this.table = table;
        this.resources = resources;
        StructType fields = new StructType().add("row", schema).add("number", LongType.LONG);
        for (DataType type : join.keyTypes()) {
            fields = fields.add("key" + fields.length(), type);
        }
        for (Evaluator column : sequence) {
            fields = fields.add("sequence" + fields.length(), column.type());
        }
        held = fields;
        partBytes = Math.min(MOST_PART_BYTES, resources.budget().total() / BUDGET_SHARES);
        reservation = resources.budget().reserve();
    }

    /**
     * Reads batches until there is none. With a sequence, only the latest row of each key is kept.
     *
     * @param notesMissingKeys whether to remember which rows left out which keys
     */
    void read(Supplier<@Nullable Batch> input, boolean notesMissingKeys) {
        List<SortKey> order = held.fieldNames().stream()
                .skip(FIRST_KEY)
                .map(name -> SortKey.ascending(ColumnPath.of(name)))
                .toList();
        try (Sorter sorter = new Sorter(held, order, resources.budget().total() / 2, resources)) {
            boolean sorting = !sequence.isEmpty();
            for (Batch batch = input.get(); batch != null; batch = input.get()) {
                resources.workers().checkCancelled();
                Batch.Origin origin = batch.origin();
                if (notesMissingKeys && origin != null) {
                    missingKeys.add(origin, rowsRead);
                }
                Slice rows = withKeys(batch);
                if (!sorting && !order.isEmpty() && waitingBytes + growth(rows) > partBytes) {
                    sorting = true;
                    waiting.forEach(sorter::add);
                    clearWaiting();
                }
                if (sorting) {
                    sorter.add(rows);
                } else {
                    keep(rows);
                }
                if (!reservation.resize(waitingBytes + sorter.heldBytes()) && sorter.heldBytes() > partBytes) {
                    sorter.spill();
                }
                if (sorter.hasSpilled() || spilled != null) {
                    origins.clear();
                }
            }
            if (sorting) {
                sorter.drain(sequence.isEmpty() ? this::keep : this::keepLatest);
            }
        }
        if (undecided != null) {
            keep(undecided);
        }
        reservation.resize(spilled == null ? waitingBytes : partBytes);
        endPart(spilled != null);
    }

    long rowsRead() {
        return rowsRead;
    }

    /** The columns and fields that some rows left out, if that was noted. */
    Set<ColumnPath> missingKeys() {
        return missingKeys.keys();
    }

    /** The number of parts, which is at least one. */
    int parts() {
        return parts.size();
    }

    KeyRanges ranges(int part) {
        return parts.get(part).ranges;
    }

    /** The number in the whole source of a part's first row. For one part past the last, the number of rows. */
    int first(int part) {
        return part == parts.size() ? rowsKept : parts.get(part).first;
    }

    /**
     * For each key column, its values in the first and last row of part 0, then of part 1, and so on. Several parts are
     * in key order.
     */
    List<Vector> ends() {
        return IntStream.range(0, join.keys.size())
                .mapToObj(key -> Concat.of(
                        held.at(FIRST_KEY + key).getDataType(),
                        parts.stream().map(part -> Slice.of(part.ends.get(key))).toList()))
                .toList();
    }

    SourcePart load(int number) {
        Part part = parts.get(number);
        if (loaded == null || loaded.first() != part.first) {
            loaded = null;
            StructVector all = joined(resources
                    .workers()
                    .map(part.blocks.size(), i -> part.blocks.get(i).get()));
            LongVector numbers = (LongVector) all.field(NUMBER);
            Batch.Origin origin = new SparseOrigin(row -> describe(numbers.getLong(row)), missingKeys.of(numbers));
            Batch rows = new Batch((StructVector) all.field(ROW), origin);
            loaded = new SourcePart(rows, new KeyIndex(keys(all), all.size(), matchable(all)), part.first);
        }
        return loaded;
    }

    /** Passes the source rows with these numbers to {@code out} in bounded groups, as row numbers within their part. */
    void forEachBatch(RoaringBitmap numbers, BiConsumer<SourcePart, int[]> out) {
        for (int part = 0; part < parts(); part++) {
            RoaringBitmap inPart =
                    RoaringBitmap.and(numbers, RoaringBitmap.bitmapOfRange(first(part), first(part + 1)));
            int[] rows = RoaringBitmap.addOffset(inPart, -first(part)).toArray();
            for (int from = 0; from < rows.length; from += BATCH_ROWS) {
                out.accept(load(part), Arrays.copyOfRange(rows, from, Math.min(rows.length, from + BATCH_ROWS)));
            }
        }
    }

    /** The numbers of all rows but these. */
    RoaringBitmap allBut(RoaringBitmap numbers) {
        return RoaringBitmap.flip(numbers, 0L, rowsKept);
    }

    @Override
    public void close() {
        reservation.close();
        if (spilled != null) {
            spilled.close();
        }
    }

    private Slice withKeys(Batch batch) {
        long first = rowsRead;
        rowsRead += batch.size();
        if (batch.origin() != null) {
            origins.put(first, batch.origin());
        }
        Batch placed = batch.withOrigin(row -> batch.origin() == null ? describe(first + row) : batch.describe(row));
        long[] numbers = new long[batch.size()];
        Arrays.setAll(numbers, row -> first + row);
        List<Vector> fields = new ArrayList<>(List.of(batch.asStruct(), LongVector.of(LongType.LONG, numbers)));
        fields.addAll(join.sourceKeys(placed));
        for (Evaluator column : sequence) {
            Vector values = column.evaluate(placed);
            if (values.validity() != null) {
                throw new BadRowException(
                        placed.describe(RowNumbers.where(values.size(), values::isNull)[0]),
                        column.columns().iterator().next().toString(),
                        "it is null, but the merge is sequenced by it");
            }
            fields.add(values);
        }
        return Slice.of(new StructVector(held, batch.size(), fields, null));
    }

    private String describe(long number) {
        Map.Entry<Long, Batch.Origin> origin =
                spilled == null && origins.containsKey(0L) ? origins.floorEntry(number) : null;
        return origin == null
                ? "source row " + (number + 1)
                : origin.getValue().describe((int) (number - origin.getKey()));
    }

    /**
     * Keeps the last of each key's sorted rows. The slice's final row is held back, since its key may continue in the
     * next.
     */
    private void keepLatest(Slice sorted) {
        StructVector rows = joined(undecided == null ? List.of(sorted) : List.of(undecided, sorted));
        List<Vector> keys = keys(rows);
        long[] matchable = matchable(rows);
        int[] latest = RowNumbers.where(
                rows.size() - 1,
                row -> (matchable != null && !Bits.get(matchable, row)) || !KeyIndex.equal(keys, row, keys, row + 1));
        keep(Slice.of(Gather.rows(rows, latest, 0, latest.length)));
        undecided = Slice.of(joined(List.of(new Slice(rows, rows.size() - 1, rows.size()))));
    }

    private void keep(Slice rows) {
        if (rows.size() > 1 && weight(rows) > partBytes / 4) {
            int middle = rows.from() + rows.size() / 2;
            keep(new Slice(rows.vector(), rows.from(), middle));
            keep(new Slice(rows.vector(), middle, rows.to()));
        } else if (rows.size() > 0) {
            if (waitingBytes > 0 && waitingBytes + growth(rows) > partBytes) {
                endPart(true);
            }
            waitingBytes += growth(rows);
            waiting.add(rows);
            waitingSize.add(rows);
        }
    }

    private void endPart(boolean spills) {
        List<Vector> keys = new ArrayList<>();
        for (int i = 0; i < join.keys.size(); i++) {
            int field = FIRST_KEY + i;
            keys.add(Concat.of(
                    held.at(field).getDataType(),
                    waiting.stream().map(rows -> rows.field(field)).toList()));
        }
        List<Supplier<Slice>> blocks;
        if (spills) {
            spilled = spilled == null
                    ? new SpilledRows(held, Math.max(1, partBytes / BLOCKS_PER_PART), resources)
                    : spilled;
            waiting.forEach(spilled::write);
            spilled.flush();
            List<Supplier<Slice>> all = spilled.blocks();
            blocks = List.copyOf(all.subList(spilledBlocks, all.size()));
            spilledBlocks = all.size();
        } else {
            Slice all = Slice.of(joined(waiting));
            blocks = List.of(() -> all);
        }
        List<Vector> ends = keys.stream()
                .map(key -> key.size() == 0 ? key : Gather.rows(key, new int[] {0, key.size() - 1}, 0, 2))
                .toList();
        for (Vector end : ends) {
            endBytes += spills ? end.bytes(0, end.size()) : 0;
        }
        if (endBytes > 2L * HeapLimit.ROW_BYTES) {
            throw new BadInputException("The merge's keys are too long: "
                    + HeapLimit.problem("those that must stay in memory take at least", endBytes / 2)
                    + ". Or merge on a digest of them, such as sha2(key, 256).");
        }
        parts.add(new Part(blocks, rowsKept, new KeyRanges(join, keys, table, resources), ends));
        long rows = rowsKept + waiting.stream().mapToLong(Slice::size).sum();
        if (rows > Integer.MAX_VALUE) {
            throw new BadInputException(
                    "The source has more than 2,147,483,647 rows, which is more than one merge takes. Split it.");
        }
        rowsKept = (int) rows;
        clearWaiting();
    }

    private void clearWaiting() {
        waiting.clear();
        waitingSize = new JoinedSize();
        waitingBytes = 0;
    }

    /** The bytes that these rows would add to the part that is being built. */
    private long growth(Slice rows) {
        return waitingSize.growth(rows) + (long) rows.size() * INDEX_BYTES_PER_ROW;
    }

    private StructVector joined(List<Slice> slices) {
        boolean whole = slices.size() == 1
                && slices.get(0).size() == slices.get(0).vector().size();
        return (StructVector) (whole ? slices.get(0).vector() : Concat.of(held, slices));
    }

    private List<Vector> keys(StructVector rows) {
        return rows.fields().subList(FIRST_KEY, FIRST_KEY + join.keys.size());
    }

    /** The rows without a null in a key that is compared by {@code =}, or null for all. */
    private long @Nullable [] matchable(StructVector rows) {
        long[] bits = null;
        for (int i = 0; i < join.keys.size(); i++) {
            bits = join.keys.get(i).nullSafe()
                    ? bits
                    : Bits.and(bits, rows.field(FIRST_KEY + i).validity(), rows.size());
        }
        return bits;
    }

    private static long weight(Slice rows) {
        return rows.bytes() + (long) rows.size() * INDEX_BYTES_PER_ROW;
    }
}
