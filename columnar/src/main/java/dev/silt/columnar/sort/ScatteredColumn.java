package dev.silt.columnar.sort;

import dev.silt.columnar.compute.BytesDictionary;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Picks;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One column of the rows being sorted, left in the slices in which it arrived.
 *
 * <p>Strings that repeat are first given one dictionary. They then sort by rank and move as ids, and the writer hashes
 * each distinct value once.
 */
final class ScatteredColumn {
    /** The rows, or bytes of distinct values, after which a column that has seen hardly any value twice is taken to be unique. */
    private static final int PROBE_ROWS = 1 << 13;

    private static final int PROBE_BYTES = 1 << 20;

    private static final int MAX_DICTIONARY_BYTES = 16 << 20;

    private final List<Slice> slices;
    private final int rows;
    private final List<ScatteredColumn> fields = new ArrayList<>();
    private List<PackedColumns> packs = List.of();
    private boolean probed;
    private @Nullable Vector withDictionary;

    ScatteredColumn(List<Slice> slices, int rows) {
        this.slices = slices;
        this.rows = rows;
        if (slices.get(0).vector() instanceof StructVector struct) {
            for (int i = 0; i < struct.fields().size(); i++) {
                int field = i;
                fields.add(new ScatteredColumn(
                        slices.stream().map(slice -> slice.field(field)).toList(), rows));
            }
        }
    }

    ScatteredColumn field(ColumnPath path) {
        ScatteredColumn column = this;
        for (String name : path.names()) {
            column = column.fields.get(((StructType) column.type()).indexOf(name));
        }
        return column;
    }

    /** Whether the rows are in this key's order as they stand. It stops at the first that is not. */
    boolean isInOrder(SortKey key) {
        Slice previous = null;
        for (Slice slice : slices) {
            Vector vector = slice.vector();
            if (previous != null && key.compare(previous.vector(), previous.to() - 1, vector, slice.from()) > 0) {
                return false;
            }
            int row = slice.from() + 1;
            if (vector instanceof LongVector longs
                    && vector.validity() == null
                    && !vector.kind().isFloating()
                    && !key.descending()) {
                row = risingUntil(longs.values(), row, slice.to());
            }
            for (; row < slice.to(); row++) {
                if (key.compare(vector, row - 1, vector, row) > 0) {
                    return false;
                }
            }
            previous = slice;
        }
        return true;
    }

    private static int risingUntil(long[] values, int from, int to) {
        int row = from;
        while (row < to && values[row - 1] <= values[row]) {
            row++;
        }
        return row;
    }

    /** All rows as one vector. */
    Vector joined() {
        Vector encoded = encoded();
        return encoded == null ? Concat.of(type(), slices) : encoded;
    }

    /** Makes {@link #gather} faster for the fields of a large struct, in up to half as much memory again. */
    void packNarrowFields(Workers workers) {
        packs = PackedColumns.of(
                workers.map(fields.size(), field -> fields.get(field).asNarrow(field)).stream()
                        .flatMap(Optional::stream)
                        .toList());
    }

    private Optional<PackedColumns.Narrow> asNarrow(int field) {
        return slices.get(0).vector() instanceof LongVector
                ? Optional.of(PackedColumns.Narrow.ofLongs(field, slices))
                : Optional.ofNullable(encoded()).map(ids -> PackedColumns.Narrow.ofIds(field, (BytesVector) ids));
    }

    /**
     * Gathers rows, the fields of a struct in parallel.
     *
     * @param scattered the rows by slice
     * @param numbered the same rows by their number among all
     */
    Vector gather(Picks scattered, Picks numbered, Workers workers) {
        Vector encoded = encoded();
        if (encoded != null) {
            return Gather.rows(List.of(encoded), numbered);
        }
        if (type() instanceof StructType struct) {
            return new StructVector(
                    struct,
                    scattered.size(),
                    gatherFields(scattered, numbered, workers),
                    Gather.validity(sources(), scattered));
        }
        return Gather.rows(sources(), scattered);
    }

    private List<Vector> gatherFields(Picks scattered, Picks numbered, Workers workers) {
        Vector[] gathered = new Vector[fields.size()];
        List<Integer> single =
                new ArrayList<>(IntStream.range(0, fields.size()).boxed().toList());
        packs.forEach(pack -> single.removeAll(pack.fields()));
        workers.forEach(single.size() + packs.size(), task -> {
            if (task < single.size()) {
                gathered[single.get(task)] = fields.get(single.get(task)).gather(scattered, numbered, workers);
                return;
            }
            PackedColumns pack = packs.get(task - single.size());
            Iterator<Vector> values = pack.gather(numbered.rows()).iterator();
            for (int field : pack.fields()) {
                gathered[field] =
                        values.next().masked(Gather.validity(fields.get(field).sources(), scattered));
            }
        });
        return List.of(gathered);
    }

    private List<Vector> sources() {
        return slices.stream().map(Slice::vector).toList();
    }

    private DataType type() {
        return slices.get(0).vector().type();
    }

    private @Nullable Vector encoded() {
        if (!probed) {
            probed = true;
            withDictionary = Kind.of(type()).isBytes() ? withOneDictionary() : null;
        }
        return withDictionary;
    }

    private @Nullable Vector withOneDictionary() {
        BytesDictionary dictionary = new BytesDictionary();
        int[] ids = new int[Math.min(rows, PROBE_ROWS)];
        long mostBytes = Math.min(
                MAX_DICTIONARY_BYTES,
                PROBE_BYTES + slices.stream().mapToLong(Slice::bytes).sum() / 8);
        boolean repeats = false;
        int done = 0;
        for (Slice slice : slices) {
            long stepRows = 1 + (long) PROBE_BYTES * slice.size() / Math.max(1, slice.bytes());
            for (int from = slice.from(); from < slice.to(); ) {
                int count = (int) Math.min(
                        Math.min(slice.to() - from, stepRows), done < PROBE_ROWS ? PROBE_ROWS - done : PROBE_ROWS);
                ids = done + count > ids.length ? Arrays.copyOf(ids, rows) : ids;
                dictionary.intern(new Slice(slice.vector(), from, from + count), ids, done);
                from += count;
                done += count;
                boolean probeEnds = !repeats && (done == PROBE_ROWS || dictionary.valueBytes() >= PROBE_BYTES);
                if (dictionary.size() > rows / 4 + 1
                        || dictionary.valueBytes() > mostBytes
                        || (probeEnds && looksUnique(dictionary, done))) {
                    return null;
                }
                repeats |= probeEnds;
            }
        }
        return dictionary.entries(type(), dictionary.size()).select(rows, ids, Concat.validity(slices, rows));
    }

    /** Among n draws from d values, about n * n / 2d repeat. */
    private boolean looksUnique(BytesDictionary dictionary, int draws) {
        return (double) (draws - dictionary.size()) * rows / 2 < (double) draws * draws;
    }
}
