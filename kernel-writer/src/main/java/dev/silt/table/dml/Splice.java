package dev.silt.table.dml;

import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Picks;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes rows out of a vector and puts others in the places of some of them. Dictionaries survive it. */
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
     * The rows that stay, in order.
     *
     * @param removed ascending
     * @param replaced those of {@code removed} that get a row of {@code replacements} each, ascending
     */
    static Vector of(Vector rows, int[] removed, @Nullable Vector replacements, int[] replaced) {
        if (removed.length == 0) {
            return rows;
        }
        if (replacements == null || replaced.length == 0) {
            int[] kept = RowNumbers.except(rows.size(), removed);
            return Gather.rows(rows, kept, 0, kept.length);
        }
        int[] deleted = RowNumbers.pick(
                removed, RowNumbers.where(removed.length, i -> Arrays.binarySearch(replaced, removed[i]) < 0));
        return new Splice(RowNumbers.except(rows.size(), deleted), replaced).splice(rows, replacements);
    }

    private Vector splice(Vector old, Vector fresh) {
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

    /** Adds the new values to the end of the dictionary, which spares copying and hashing the old rows' bytes. */
    private Vector extend(BytesVector old, BytesVector dictionary, Vector fresh) {
        int[] ids = RowNumbers.pick(Objects.requireNonNull(old.ids()), kept);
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
