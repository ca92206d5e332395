package dev.silt.columnar.compute;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies chosen rows of a vector or batch. A dictionary is shared with the result, not copied. */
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

    /** The rows {@code rows[from]} until {@code rows[to]}, which may repeat and come in any order. */
    public static Vector rows(Vector vector, int[] rows, int from, int to) {
        int size = to - from;
        long[] validity = validity(vector.validity(), rows, from, size);
        if (vector instanceof LongVector longs) {
            return new LongVector(vector.type(), size, longs(longs.values(), rows, from, size), validity);
        }
        if (vector instanceof BytesVector bytes) {
            return bytes(bytes, rows, from, size, validity);
        }
        if (vector instanceof StructVector struct) {
            List<Vector> fields = new ArrayList<>();
            for (Vector field : struct.fields()) {
                fields.add(rows(field, rows, from, to));
            }
            return new StructVector(struct.structType(), size, fields, validity);
        }
        return list((ListVector) vector, rows, from, size, validity);
    }

    private static long @Nullable [] validity(long @Nullable [] source, int[] rows, int from, int size) {
        if (source == null) {
            return null;
        }
        long[] bits = Bits.allocate(size);
        for (int word = 0; word < bits.length; word++) {
            long packed = 0;
            for (int i = word << 6, end = Math.min(size, i + 64); i < end; i++) {
                int row = rows[from + i];
                packed |= (source[row >>> 6] >>> row & 1) << i;
            }
            bits[word] = packed;
        }
        return bits;
    }

    private static long[] longs(long[] source, int[] rows, int from, int size) {
        long[] values = new long[size];
        for (int i = 0; i < size; i++) {
            values[i] = source[rows[from + i]];
        }
        return values;
    }

    private static Vector bytes(BytesVector source, int[] rows, int from, int size, long @Nullable [] validity) {
        BytesVector dictionary = source.dictionary();
        int[] sourceIds = source.ids();
        if (dictionary != null && sourceIds != null) {
            int[] ids = new int[size];
            for (int i = 0; i < size; i++) {
                ids[i] = sourceIds[rows[from + i]];
            }
            return dictionary.select(size, ids, validity);
        }
        int[] starts = new int[size];
        int[] offsets = spans(source.offsets(), rows, from, starts);
        byte[] sourceData = source.data();
        byte[] data = new byte[offsets[size]];
        for (int i = 0; i < size; i++) {
            System.arraycopy(sourceData, starts[i], data, offsets[i], offsets[i + 1] - offsets[i]);
        }
        return new BytesVector(source.type(), size, offsets, data, validity);
    }

    private static Vector list(ListVector source, int[] rows, int from, int size, long @Nullable [] validity) {
        int[] starts = new int[size];
        int[] offsets = spans(source.offsets(), rows, from, starts);
        int[] elements = new int[offsets[size]];
        for (int i = 0; i < size; i++) {
            for (int target = offsets[i], element = starts[i]; target < offsets[i + 1]; target++) {
                elements[target] = element++;
            }
        }
        return new ListVector(
                source.type(), size, offsets, rows(source.elements(), elements, 0, elements.length), validity);
    }

    /** Fills {@code starts} with where each chosen row begins, and returns the offsets of the rows packed together. */
    private static int[] spans(int[] sourceOffsets, int[] rows, int from, int[] starts) {
        int[] offsets = new int[starts.length + 1];
        int end = 0;
        for (int i = 0; i < starts.length; i++) {
            int row = rows[from + i];
            starts[i] = sourceOffsets[row];
            end = Math.addExact(end, sourceOffsets[row + 1] - starts[i]);
            offsets[i + 1] = end;
        }
        return offsets;
    }
}
