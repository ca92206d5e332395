package dev.silt.table.dml;

import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes rows out of a vector and puts others in the places of some of them. Dictionaries survive it. */
final class Splice {
    private final int[] removed;
    private final int[] replaced;
    private final int size;

    private Splice(int rows, int[] removed, int[] replaced) {
        this.removed = removed;
        this.replaced = replaced;
        this.size = rows - removed.length + replaced.length;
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
        return new Splice(rows.size(), removed, replaced)
                .splice(rows, replacements == null || replaced.length == 0 ? rows : replacements);
    }

    private Vector splice(Vector old, Vector fresh) {
        if (old instanceof StructVector struct) {
            List<Vector> fields = new ArrayList<>();
            for (int i = 0; i < struct.fields().size(); i++) {
                fields.add(splice(struct.field(i), ((StructVector) fresh).field(i)));
            }
            return new StructVector(struct.structType(), size, fields, validity(old, fresh));
        }
        if (old instanceof BytesVector bytes && replaced.length > 0) {
            BytesVector dictionary = bytes.dictionary();
            if (dictionary != null && dictionary.size() <= 2 * old.size()) {
                return extend(bytes, dictionary, fresh);
            }
        }
        return Concat.of(old.type(), runs(old, fresh));
    }

    /** Adds the new values to the end of the dictionary, which spares copying and hashing the old rows' bytes. */
    private Vector extend(BytesVector old, BytesVector dictionary, Vector fresh) {
        int[] ids = new int[size];
        int[] oldIds = Objects.requireNonNull(old.ids());
        int at = 0;
        for (Slice run : runs(old, fresh)) {
            if (run.vector() == old) {
                System.arraycopy(oldIds, run.from(), ids, at, run.size());
                at += run.size();
            } else {
                for (int row = run.from(); row < run.to(); row++) {
                    ids[at++] = dictionary.size() + row;
                }
            }
        }
        return Concat.flat(
                        old.type(),
                        List.of(Slice.of(dictionary), Slice.of(fresh)),
                        dictionary.size() + fresh.size(),
                        null)
                .select(size, ids, validity(old, fresh));
    }

    private long @Nullable [] validity(Vector old, Vector fresh) {
        return old.validity() == null && fresh.validity() == null ? null : Concat.validity(runs(old, fresh), size);
    }

    private List<Slice> runs(Vector old, Vector fresh) {
        List<Slice> runs = new ArrayList<>();
        int from = 0;
        int used = 0;
        for (int i = 0; i < removed.length; ) {
            if (removed[i] > from) {
                runs.add(new Slice(old, from, removed[i]));
            }
            int first = used;
            for (from = removed[i]; i < removed.length && removed[i] == from; i++, from++) {
                used += used < replaced.length && replaced[used] == from ? 1 : 0;
            }
            if (used > first) {
                runs.add(new Slice(fresh, first, used));
            }
        }
        runs.add(new Slice(old, from, old.size()));
        return runs;
    }
}
