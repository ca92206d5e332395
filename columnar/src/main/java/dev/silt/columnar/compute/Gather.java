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
    private static final int COPY_BLOCK = 512;

    /** With this many sources or fewer, their data is assumed to be in the CPU cache and is not prefetched. */
    private static final int CACHED_SOURCES = 2;

    private static final int LEAST_SHARED_BYTES = 64 << 10;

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
        return vector.isConstant() ? vector.repeated(to - from) : rows(List.of(vector), Picks.of(rows, from, to));
    }

    /** Rows from one or more vectors of the same type. */
    public static Vector rows(List<Vector> sources, Picks picks) {
        Vector first = sources.get(0);
        return isOneConstant(sources) ? first.repeated(picks.size()) : rows(sources, picks, validity(sources, picks));
    }

    private static boolean isOneConstant(List<Vector> sources) {
        for (Vector source : sources) {
            if (!source.isSameConstant(sources.get(0))) {
                return false;
            }
        }
        return true;
    }

    /** Gathers rows from several vectors, for a caller that already has the validity of the picked rows. */
    public static Vector rows(List<Vector> sources, Picks picks, long @Nullable [] validity) {
        Vector first = sources.get(0);
        if (first instanceof LongVector) {
            return new LongVector(first.type(), picks.size(), longs(sources, picks), validity);
        }
        if (first instanceof BytesVector) {
            return bytes(sources.toArray(new BytesVector[0]), picks, validity);
        }
        if (first instanceof StructVector struct) {
            List<Vector> fields = new ArrayList<>();
            for (int i = 0; i < struct.fields().size(); i++) {
                List<Vector> fieldSources = new ArrayList<>(sources.size());
                for (Vector source : sources) {
                    fieldSources.add(((StructVector) source).field(i));
                }
                fields.add(rows(fieldSources, picks));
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

    /** Returns the values at {@code rows}. */
    public static int[] ints(int[] values, int[] rows) {
        int[] picked = new int[rows.length];
        ints(values, rows, 0, picked.length, picked, 0);
        return picked;
    }

    /** Puts {@code count} longs from {@code from}, which must fit in ints, into {@code into} from {@code at}. */
    public static void narrow(long[] values, int from, int count, int[] into, int at) {
        for (int i = 0; i < count; i++) {
            into[at + i] = (int) values[from + i];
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
        long[] first = sources.get(0).validity();
        if (sources.size() == 1) {
            return first == null ? null : bits(first, picks.rows(), 0, picks.size());
        }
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
        long[] picked = Bits.allocate(picks.size());
        for (int word = 0; word < picked.length; word++) {
            int from = word << 6;
            picked[word] = word(bits, picks.sources(), picks.rows(), from, Math.min(picks.size(), from + Long.SIZE));
        }
        return picked;
    }

    /** The bits at {@code rows[from]} until {@code rows[to]}. */
    public static long[] bits(long[] bits, int[] rows, int from, int to) {
        long[] picked = Bits.allocate(to - from);
        for (int word = 0; word < picked.length; word++) {
            int start = from + (word << 6);
            picked[word] = word(bits, rows, start, Math.min(Long.SIZE, to - start));
        }
        return picked;
    }

    private static long word(long[] bits, int[] rows, int from, int count) {
        long packed = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[from + i];
            packed |= (bits[row >>> 6] >>> row & 1) << i;
        }
        return packed;
    }

    private static long word(long[][] bits, int[] sources, int[] rows, int from, int to) {
        long packed = 0;
        for (int i = from; i < to; i++) {
            packed |= (bits[sources[i]][rows[i] >>> 6] >>> rows[i] & 1) << i;
        }
        return packed;
    }

    private static long[] longs(List<Vector> vectors, Picks picks) {
        long[][] values = new long[vectors.size()][];
        for (int i = 0; i < values.length; i++) {
            values[i] = ((LongVector) vectors.get(i)).values();
        }
        long[] picked = new long[picks.size()];
        if (values.length == 1) {
            longs(values[0], picks.rows(), 0, picked.length, picked, 0);
        } else {
            longs(values, picks.sources(), picks.rows(), picked);
        }
        return picked;
    }

    private static void longs(long[][] values, int[] sources, int[] rows, long[] picked) {
        for (int i = 0; i < picked.length; i++) {
            picked[i] = values[sources[i]][rows[i]];
        }
    }

    private static Vector bytes(BytesVector[] vectors, Picks picks, long @Nullable [] validity) {
        BytesVector shared = sharedDictionary(Arrays.asList(vectors));
        int[][] ids = new int[vectors.length][];
        int[][] sourceOffsets = new int[vectors.length][];
        byte[][] sourceData = new byte[vectors.length][];
        boolean anyIds = false;
        for (int i = 0; i < vectors.length; i++) {
            // An all-null vector has no ids, but its offsets are all zero, which is a valid id in any dictionary.
            ids[i] = shared != null && vectors[i].isAllNull() ? vectors[i].offsets() : vectors[i].ids();
            anyIds |= ids[i] != null;
            sourceOffsets[i] = vectors[i].offsets();
            sourceData[i] = vectors[i].data();
        }
        int[] entries = anyIds ? entries(ids, picks.sources(), picks.rows()) : picks.rows();
        if (shared != null) {
            return shared.select(entries.length, entries, validity);
        }
        int[] starts = new int[entries.length];
        int[] offsets = spans(sourceOffsets, picks.sources(), entries, validity, starts);
        if (entries.length > 0
                && mayShare(sourceData[picks.sources()[0]], offsets[entries.length], entries.length)
                && Arrays.equals(starts, 0, starts.length, offsets, 0, starts.length)
                && Arrays.stream(picks.sources(), 0, entries.length).allMatch(source -> source == picks.sources()[0])) {
            return new BytesVector(
                    vectors[0].type(), entries.length, offsets, sourceData[picks.sources()[0]], validity);
        }
        byte[] data = new byte[offsets[entries.length]];
        for (int from = 0; from < starts.length; from += COPY_BLOCK) {
            int to = Math.min(starts.length, from + COPY_BLOCK);
            if (vectors.length > CACHED_SOURCES && offsets[to] > offsets[from]) {
                // The result is overwritten by the copy below. Storing it only keeps the JIT from removing the reads.
                data[offsets[from]] = touch(sourceData, picks.sources(), starts, offsets, from, to);
            }
            copy(sourceData, picks.sources(), starts, offsets, from, to, data);
        }
        return new BytesVector(vectors[0].type(), entries.length, offsets, data, validity);
    }

    /** The dictionary that all vectors with a value have, or null if there is none. */
    static @Nullable BytesVector sharedDictionary(List<BytesVector> vectors) {
        BytesVector shared = null;
        for (BytesVector vector : vectors) {
            if (!vector.isAllNull()) {
                shared = shared == null ? vector.dictionary() : shared;
                if (shared == null || shared != vector.dictionary()) {
                    return null;
                }
            }
        }
        return shared;
    }

    /**
     * Returns whether to share {@code data} rather than copy it: the values at its start are large and fill most of it.
     */
    static boolean mayShare(byte[] data, int bytes, int values) {
        return bytes / values >= LEAST_SHARED_BYTES && bytes >= data.length - data.length / 4;
    }

    /**
     * Prefetches each value's first and last byte. These cache misses overlap, whereas those of the copies would not.
     */
    private static byte touch(byte[][] sourceData, int[] sources, int[] starts, int[] offsets, int from, int to) {
        int seen = 0;
        for (int i = from; i < to; i++) {
            byte[] data = sourceData[sources[i]];
            int length = offsets[i + 1] - offsets[i];
            if (length > 0) {
                seen ^= data[starts[i]] ^ data[starts[i] + length - 1];
            }
        }
        return (byte) seen;
    }

    /** Copies the values, with one copy for each run that is contiguous in one source. */
    private static void copy(
            byte[][] sourceData, int[] sources, int[] starts, int[] offsets, int from, int to, byte[] into) {
        for (int i = from + 1, first = from; i <= to; i++) {
            int length = offsets[i] - offsets[first];
            if (i == to || starts[i] != starts[first] + length || sources[i] != sources[first]) {
                System.arraycopy(sourceData[sources[first]], starts[first], into, offsets[first], length);
                first = i;
            }
        }
    }

    private static Vector lists(List<Vector> vectors, Picks picks, long @Nullable [] validity) {
        int[][] sourceOffsets = new int[vectors.size()][];
        List<Vector> elements = new ArrayList<>(vectors.size());
        for (int i = 0; i < sourceOffsets.length; i++) {
            sourceOffsets[i] = ((ListVector) vectors.get(i)).offsets();
            elements.add(((ListVector) vectors.get(i)).elements());
        }
        int[] starts = new int[picks.size()];
        int[] offsets = spans(sourceOffsets, picks.sources(), picks.rows(), null, starts);
        Vector picked = rows(elements, elements(picks.sources(), starts, offsets));
        return new ListVector(vectors.get(0).type(), picks.size(), offsets, picked, validity);
    }

    private static Picks elements(int[] sources, int[] starts, int[] offsets) {
        int[] elementSources = new int[offsets[starts.length]];
        int[] elementRows = new int[elementSources.length];
        for (int i = 0; i < starts.length; i++) {
            for (int target = offsets[i], element = starts[i]; target < offsets[i + 1]; target++) {
                elementSources[target] = sources[i];
                elementRows[target] = element++;
            }
        }
        return new Picks(elementSources, elementRows);
    }

    /** Each pick's index into its source's offsets. A source without ids has null. */
    private static int[] entries(int[][] ids, int[] sources, int[] rows) {
        int[] entries = new int[rows.length];
        for (int i = 0; i < entries.length; i++) {
            int[] own = ids[sources[i]];
            entries[i] = own == null ? rows[i] : own[rows[i]];
        }
        return entries;
    }

    /**
     * Fills {@code starts} with where each pick begins in its source, and returns their offsets once packed together.
     * A pick that is null by {@code validity} is left empty.
     */
    private static int[] spans(
            int[][] sourceOffsets, int[] sources, int[] entries, long @Nullable [] validity, int[] starts) {
        int[] offsets = new int[entries.length + 1];
        lengths(sourceOffsets, sources, entries, starts, offsets);
        if (validity != null) {
            emptyNulls(validity, offsets);
        }
        accumulate(offsets);
        return offsets;
    }

    private static void lengths(int[][] sourceOffsets, int[] sources, int[] entries, int[] starts, int[] lengths) {
        for (int i = 0; i < entries.length; i++) {
            int[] source = sourceOffsets[sources[i]];
            int start = source[entries[i]];
            starts[i] = start;
            lengths[i + 1] = source[entries[i] + 1] - start;
        }
    }

    private static void emptyNulls(long[] validity, int[] lengths) {
        for (int i = 0; i < lengths.length - 1; i++) {
            lengths[i + 1] &= -(int) (validity[i >>> 6] >>> i & 1);
        }
    }

    /** Turns lengths, which follow a leading zero, into offsets. Returns the last. */
    public static int accumulate(int[] lengths) {
        long end = 0;
        for (int i = 1; i < lengths.length; i++) {
            end += lengths[i];
            lengths[i] = (int) end;
        }
        return Math.toIntExact(end);
    }
}
