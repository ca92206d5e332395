package dev.silt.columnar.compute;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies chosen rows, which may repeat and come in any order. A dictionary that all sources share is not copied. */
public final class Gather {
    private Gather() {}

    /** The rows {@code rows[from]} until {@code rows[to]}, with their origins. */
    public static Batch rows(Batch batch, int[] rows, int from, int to) {
        Batch.Origin origin = batch.origin();
        return new Batch(
                (StructVector) rows(batch.asStruct(), rows, from, to),
                origin == null ? null : row -> origin.describe(rows[from + row]));
    }

    /** The rows from {@code from} until {@code to}, with their origins. */
    public static Batch range(Batch batch, int from, int to) {
        if (from == 0 && to == batch.size()) {
            return batch;
        }
        Batch.Origin origin = batch.origin();
        return new Batch(
                (StructVector) Concat.of(batch.schema(), List.of(new Slice(batch.asStruct(), from, to))),
                origin == null ? null : row -> origin.describe(from + row));
    }

    /** The rows {@code rows[from]} until {@code rows[to]}. */
    public static Vector rows(Vector vector, int[] rows, int from, int to) {
        return rows(List.of(vector), Picks.of(rows, from, to));
    }

    /** Rows from one or more vectors of the same type. */
    public static Vector rows(List<Vector> sources, Picks picks) {
        Vector first = sources.get(0);
        long[] validity = validity(sources, picks);
        if (first instanceof LongVector) {
            return new LongVector(first.type(), picks.size(), longs(sources, picks), validity);
        }
        if (first instanceof BytesVector) {
            return bytes(sources.stream().map(BytesVector.class::cast).toArray(BytesVector[]::new), picks, validity);
        }
        if (first instanceof StructVector struct) {
            List<Vector> fields = new ArrayList<>();
            for (int i = 0; i < struct.fields().size(); i++) {
                int field = i;
                fields.add(rows(
                        sources.stream()
                                .map(source -> ((StructVector) source).field(field))
                                .toList(),
                        picks));
            }
            return new StructVector(struct.structType(), picks.size(), fields, validity);
        }
        return lists(sources, picks, validity);
    }

    /** Puts the values at {@code count} of {@code rows}, from {@code from} on, into {@code into} from {@code at}. */
    public static void longs(long[] values, int[] rows, int from, int count, long[] into, int at) {
        for (int i = 0; i < count; i++) {
            into[at + i] = values[rows[from + i]];
        }
    }

    /** The same for ints. */
    public static void ints(int[] values, int[] rows, int from, int count, int[] into, int at) {
        for (int i = 0; i < count; i++) {
            into[at + i] = values[rows[from + i]];
        }
    }

    /** Fills the start of an array with {@code count} numbers that rise from {@code first}. */
    public static void sequence(int first, int count, int[] into) {
        for (int i = 0; i < count; i++) {
            into[i] = first + i;
        }
    }

    /** The validity of the picked rows. */
    public static long @Nullable [] validity(List<Vector> sources, Picks picks) {
        long[][] bits = new long[sources.size()][];
        long[] allValid = null;
        boolean anyNull = false;
        int longest = 0;
        for (Vector source : sources) {
            anyNull |= source.validity() != null;
            longest = Math.max(longest, source.size());
        }
        if (!anyNull) {
            return null;
        }
        for (int i = 0; i < bits.length; i++) {
            long[] own = sources.get(i).validity();
            if (own == null) {
                allValid = allValid == null ? Bits.allSet(longest) : allValid;
                own = allValid;
            }
            bits[i] = own;
        }
        return bits(bits, picks.sources(), picks.rows());
    }

    private static long[] bits(long[][] bits, int[] sources, int[] rows) {
        long[] picked = Bits.allocate(rows.length);
        for (int word = 0; word < picked.length; word++) {
            long packed = 0;
            for (int i = word << 6, end = Math.min(rows.length, i + 64); i < end; i++) {
                packed |= (bits[sources[i]][rows[i] >>> 6] >>> rows[i] & 1) << i;
            }
            picked[word] = packed;
        }
        return picked;
    }

    private static long[] longs(List<Vector> vectors, Picks picks) {
        long[][] values = new long[vectors.size()][];
        for (int i = 0; i < values.length; i++) {
            values[i] = ((LongVector) vectors.get(i)).values();
        }
        int[] sources = picks.sources();
        int[] rows = picks.rows();
        long[] picked = new long[rows.length];
        for (int i = 0; i < picked.length; i++) {
            picked[i] = values[sources[i]][rows[i]];
        }
        return picked;
    }

    private static int[] ints(int[][] values, int[] sources, int[] rows) {
        int[] picked = new int[rows.length];
        for (int i = 0; i < picked.length; i++) {
            picked[i] = values[sources[i]][rows[i]];
        }
        return picked;
    }

    private static Vector bytes(BytesVector[] vectors, Picks picks, long @Nullable [] validity) {
        int[] sources = picks.sources();
        int[] rows = picks.rows();
        BytesVector shared = vectors[0].dictionary();
        if (shared != null && Arrays.stream(vectors).allMatch(vector -> vector.dictionary() == shared)) {
            int[][] ids = Arrays.stream(vectors).map(BytesVector::ids).toArray(int[][]::new);
            return shared.select(rows.length, ints(ids, sources, rows), validity);
        }
        int[] starts = new int[rows.length];
        int[][] sourceOffsets = Arrays.stream(vectors).map(BytesVector::offsets).toArray(int[][]::new);
        int[] offsets = spans(sourceOffsets, sources, entries(vectors, picks), starts);
        byte[] data = new byte[offsets[rows.length]];
        for (int i = 0; i < rows.length; i++) {
            System.arraycopy(vectors[sources[i]].data(), starts[i], data, offsets[i], offsets[i + 1] - offsets[i]);
        }
        return new BytesVector(vectors[0].type(), rows.length, offsets, data, validity);
    }

    private static Vector lists(List<Vector> vectors, Picks picks, long @Nullable [] validity) {
        int[][] sourceOffsets =
                vectors.stream().map(vector -> ((ListVector) vector).offsets()).toArray(int[][]::new);
        int[] sources = picks.sources();
        int[] rows = picks.rows();
        int[] starts = new int[rows.length];
        int[] offsets = spans(sourceOffsets, sources, rows, starts);
        int total = offsets[rows.length];
        Picks elements = new Picks(new int[total], new int[total]);
        for (int i = 0; i < rows.length; i++) {
            for (int target = offsets[i], element = starts[i]; target < offsets[i + 1]; target++) {
                elements.sources()[target] = sources[i];
                elements.rows()[target] = element++;
            }
        }
        Vector picked = rows(
                vectors.stream().map(vector -> ((ListVector) vector).elements()).toList(), elements);
        return new ListVector(vectors.get(0).type(), rows.length, offsets, picked, validity);
    }

    /** Each pick's index into its source's offsets. */
    private static int[] entries(BytesVector[] vectors, Picks picks) {
        if (Arrays.stream(vectors).allMatch(vector -> vector.ids() == null)) {
            return picks.rows();
        }
        int[] entries = picks.rows().clone();
        for (int i = 0; i < entries.length; i++) {
            int[] ids = vectors[picks.sources()[i]].ids();
            entries[i] = ids == null ? entries[i] : ids[entries[i]];
        }
        return entries;
    }

    /** Fills {@code starts} with where each pick begins in its source, and returns their offsets once packed together. */
    private static int[] spans(int[][] sourceOffsets, int[] sources, int[] entries, int[] starts) {
        int[] offsets = new int[entries.length + 1];
        for (int i = 0; i < entries.length; i++) {
            int[] source = sourceOffsets[sources[i]];
            starts[i] = source[entries[i]];
            offsets[i + 1] = source[entries[i] + 1] - starts[i];
        }
        accumulate(offsets);
        return offsets;
    }

    /** Turns lengths, which follow a leading zero, into offsets. Returns the last. */
    public static int accumulate(int[] lengths) {
        int end = 0;
        for (int i = 1; i < lengths.length; i++) {
            end = Math.addExact(end, lengths[i]);
            lengths[i] = end;
        }
        return end;
    }
}
