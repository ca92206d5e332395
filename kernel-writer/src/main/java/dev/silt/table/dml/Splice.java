package dev.silt.table.dml;

import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.JoinedSize;
import dev.silt.columnar.compute.Picks;
import dev.silt.columnar.compute.RowSpan;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Removes rows from a vector and replaces some of them with new rows, keeping dictionary encoding where it can. */
final class Splice {
    /** The old rows that stay or are replaced. */
    private final int[] kept;

    /** Where each replacement goes in the result. */
    private final int[] places;

    /** The result, from the old rows as source 0 and the replacements as source 1. */
    private final Picks picks;

    private Splice(int[] kept, int[] replaced) {
        this.kept = kept;
        places = new int[replaced.length];
        picks = Picks.of(kept, 0, kept.length);
        for (int i = 0; i < places.length; i++) {
            places[i] = Arrays.binarySearch(kept, replaced[i]);
            picks.sources()[places[i]] = 1;
            picks.rows()[places[i]] = i;
        }
    }

    /**
     * The rows that stay, in order. Where the replacements would turn many constant columns into full ones, the rows come
     * in pieces, each of which is made only when it is asked for.
     *
     * @param removed ascending
     * @param replaced those of {@code removed} that get a row of {@code replacements} each, ascending
     */
    static Iterable<Slice> of(Vector rows, int[] removed, @Nullable Vector replacements, int[] replaced) {
        if (replacements != null) {
            List<Slice> both = List.of(Slice.of(rows), Slice.of(replacements));
            long bytes = JoinedSize.of(both);
            if (bytes > RowSpan.of(both).bytes() + Batch.TARGET_BYTES) {
                int step = (int) (1 + (long) rows.size() * Batch.TARGET_BYTES / bytes);
                return () -> IntStream.iterate(0, from -> from < rows.size(), from -> from + step)
                        .mapToObj(from -> piece(
                                new Slice(rows, from, Math.min(rows.size(), from + step)),
                                removed,
                                replacements,
                                replaced))
                        .iterator();
            }
        }
        return List.of(Slice.of(whole(rows, removed, replacements, replaced)));
    }

    private static Slice piece(Slice rows, int[] removed, Vector replacements, int[] replaced) {
        int[] removedHere = RowNumbers.within(removed, rows.from(), rows.to());
        if (removedHere.length == 0) {
            return rows;
        }
        Slice fresh = new Slice(
                replacements, RowNumbers.countBelow(replaced, rows.from()), RowNumbers.countBelow(replaced, rows.to()));
        return Slice.of(
                whole(copy(rows), removedHere, copy(fresh), RowNumbers.within(replaced, rows.from(), rows.to())));
    }

    private static Vector copy(Slice rows) {
        return Concat.of(rows.vector().type(), List.of(rows));
    }

    private static Vector whole(Vector rows, int[] removed, @Nullable Vector replacements, int[] replaced) {
        if (removed.length == 0) {
            return rows;
        }
        if (replacements == null || replaced.length == 0) {
            int[] kept = RowNumbers.except(rows.size(), removed);
            return Gather.rows(rows, kept, 0, kept.length);
        }
        int[] deleted = Gather.ints(
                removed, RowNumbers.where(removed.length, i -> Arrays.binarySearch(replaced, removed[i]) < 0));
        return new Splice(RowNumbers.except(rows.size(), deleted), replaced).splice(rows, replacements);
    }

    private Vector splice(Vector old, Vector fresh) {
        if (old.isSameConstant(fresh)) {
            return old.repeated(kept.length);
        }
        if (old instanceof StructVector struct) {
            List<Vector> fields = new ArrayList<>();
            for (int i = 0; i < struct.fields().size(); i++) {
                fields.add(splice(struct.field(i), ((StructVector) fresh).field(i)));
            }
            return new StructVector(struct.structType(), kept.length, fields, validity(old, fresh));
        }
        if (old instanceof LongVector longs) {
            long[] values = kept.length == old.size() ? longs.values().clone() : keptValues(longs.values());
            for (int i = 0; i < places.length; i++) {
                values[places[i]] = ((LongVector) fresh).getLong(i);
            }
            return new LongVector(old.type(), kept.length, values, validity(old, fresh));
        }
        if (old instanceof BytesVector bytes) {
            BytesVector dictionary = bytes.dictionary();
            if (dictionary != null && dictionary.size() <= 2 * old.size()) {
                return extend(bytes, dictionary, fresh);
            }
        }
        return Gather.rows(List.of(old, fresh), picks);
    }

    private long[] keptValues(long[] values) {
        long[] picked = new long[kept.length];
        Gather.longs(values, kept, 0, kept.length, picked, 0);
        return picked;
    }

    /** Appends the new values to the dictionary, which avoids copying and hashing the old rows' bytes. */
    private Vector extend(BytesVector old, BytesVector dictionary, Vector fresh) {
        int[] ids = Gather.ints(Objects.requireNonNull(old.ids()), kept);
        for (int i = 0; i < places.length; i++) {
            ids[places[i]] = dictionary.size() + i;
        }
        return Concat.flat(
                        old.type(),
                        List.of(Slice.of(dictionary), Slice.of(fresh)),
                        dictionary.size() + fresh.size(),
                        null)
                .select(kept.length, ids, validity(old, fresh));
    }

    private long @Nullable [] validity(Vector old, Vector fresh) {
        if (kept.length < old.size() || (old.validity() == null && fresh.validity() == null)) {
            return Gather.validity(List.of(old, fresh), picks);
        }
        long[] bits = old.validity() == null
                ? Bits.allSet(old.size())
                : old.validity().clone();
        for (int i = 0; i < places.length; i++) {
            if (fresh.isNull(i)) {
                Bits.clear(bits, places[i]);
            } else {
                Bits.set(bits, places[i]);
            }
        }
        return bits;
    }
}
