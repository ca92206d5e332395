package dev.silt.columnar.compute;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Types;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Concatenates slices of one type into one vector. A constant or dictionary that all of them share is kept; otherwise
 * the result is flat.
 */
public final class Concat {
    private Concat() {}

    public static Batch batches(StructType schema, List<Batch> batches) {
        List<Slice> slices =
                batches.stream().map(batch -> Slice.of(batch.asStruct())).toList();
        return new Batch((StructVector) of(schema, slices), null);
    }

    public static Vector of(DataType type, List<Slice> slices) {
        int size = 0;
        for (Slice slice : slices) {
            size = Math.addExact(size, slice.size());
        }
        Vector constant = Constants.shared(slices);
        if (constant != null && Types.equal(constant.type(), type)) {
            return constant.repeated(size);
        }
        long[] validity = validity(slices, size);
        Kind kind = Kind.of(type);
        if (type instanceof StructType struct) {
            List<Vector> fields = new ArrayList<>();
            for (int i = 0; i < struct.length(); i++) {
                int field = i;
                fields.add(of(
                        struct.at(i).getDataType(),
                        slices.stream().map(slice -> slice.field(field)).toList()));
            }
            return new StructVector(struct, size, fields, validity);
        }
        if (kind.isNested()) {
            return lists(type, slices, size, validity);
        }
        if (kind.isBytes()) {
            return bytes(type, slices, size, validity);
        }
        long[] values = new long[size];
        int at = 0;
        for (Slice slice : slices) {
            LongVector source = (LongVector) slice.vector();
            if (source.isConstant()) {
                Arrays.fill(values, at, at + slice.size(), source.getLong(0));
            } else {
                System.arraycopy(source.values(), slice.from(), values, at, slice.size());
            }
            at += slice.size();
        }
        return new LongVector(type, size, values, validity);
    }

    /** The validity of the slices one after another, which hold {@code size} rows. */
    public static long @Nullable [] validity(List<Slice> slices, int size) {
        long[] joined = null;
        int at = 0;
        for (Slice slice : slices) {
            long[] bits = slice.vector().validity();
            if (bits != null) {
                joined = joined == null ? Bits.allSet(size) : joined;
                Bits.clearUnset(bits, slice.from(), slice.to(), joined, at);
            }
            at += slice.size();
        }
        return joined;
    }

    private static Vector lists(DataType type, List<Slice> slices, int size, long @Nullable [] validity) {
        int[] offsets = new int[size + 1];
        int at = 0;
        for (Slice slice : slices) {
            appendOffsets(((ListVector) slice.vector()).offsets(), slice, offsets, at);
            at += slice.size();
        }
        Vector elements = of(
                ListVector.elementType(type),
                slices.stream().map(Slice::elements).toList());
        return new ListVector(type, size, offsets, elements, validity);
    }

    private static Vector bytes(DataType type, List<Slice> slices, int size, long @Nullable [] validity) {
        BytesVector shared = Gather.sharedDictionary(
                slices.stream().map(slice -> (BytesVector) slice.vector()).toList());
        if (shared == null) {
            return flat(type, slices, size, validity);
        }
        int[] ids = new int[size];
        int at = 0;
        for (Slice slice : slices) {
            int[] own = ((BytesVector) slice.vector()).ids();
            if (own != null) {
                System.arraycopy(own, slice.from(), ids, at, slice.size());
            }
            at += slice.size();
        }
        return shared.select(size, ids, validity);
    }

    /** Joins slices of bytes, which hold {@code size} rows, into a vector without a dictionary. */
    public static BytesVector flat(DataType type, List<Slice> slices, int size, long @Nullable [] validity) {
        int[] offsets = new int[size + 1];
        int at = 0;
        for (Slice slice : slices) {
            BytesVector source = (BytesVector) slice.vector();
            if (source.ids() == null) {
                appendOffsets(source.offsets(), slice, offsets, at);
                at += slice.size();
            } else {
                for (int row = slice.from(); row < slice.to(); row++, at++) {
                    offsets[at + 1] =
                            Math.addExact(offsets[at], source.isNull(row) ? 0 : source.end(row) - source.start(row));
                }
            }
        }
        if (slices.size() == 1
                && slices.get(0).vector() instanceof BytesVector only
                && size > 0
                && (only.ids() == null || size == 1)
                && only.start(slices.get(0).from()) == 0
                && Gather.mayShare(only.data(), offsets[size], size)) {
            return new BytesVector(type, size, offsets, only.data(), validity);
        }
        byte[] data = new byte[offsets[size]];
        at = 0;
        for (Slice slice : slices) {
            BytesVector source = (BytesVector) slice.vector();
            int step = source.ids() == null ? slice.size() : 1;
            for (int row = slice.from(); row < slice.to(); row += step, at += step) {
                System.arraycopy(source.data(), source.start(row), data, offsets[at], offsets[at + step] - offsets[at]);
            }
        }
        return new BytesVector(type, size, offsets, data, validity);
    }

    private static void appendOffsets(int[] source, Slice slice, int[] target, int at) {
        int from = slice.from();
        int shift = Math.addExact(target[at], source[slice.to()] - source[from]) - source[slice.to()];
        for (int i = 1; i <= slice.size(); i++) {
            target[at + i] = source[from + i] + shift;
        }
    }
}
