package dev.silt.columnar.sort;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column of a {@link RowStore}. One thread adds to it, and afterwards any number may read. Nothing is stored for its
 * rows while they all have one constant.
 */
abstract class StoredColumn {
    final DataType type;
    int size;
    private long @Nullable [] validity;

    /** The value of all rows so far, if they have only one. */
    private @Nullable Vector constant;

    StoredColumn(DataType type) {
        this.type = type;
    }

    static StoredColumn of(DataType type, boolean triesDictionaries) {
        Kind kind = Kind.of(type);
        if (type instanceof StructType struct) {
            return new Struct(struct, triesDictionaries);
        }
        return kind.isBytes()
                ? new StoredBytes(type, triesDictionaries)
                : kind.isNested() ? new Lists(type) : new Longs(type);
    }

    final void add(Slice slice) {
        if (slice.size() == 0) {
            return;
        }
        Vector earlier = size == 0 ? slice.vector() : constant;
        if (earlier != null && earlier.isSameConstant(slice.vector())) {
            constant = earlier;
            size += slice.size();
            return;
        }
        if (constant != null) {
            expandConstant(constant);
        }
        store(slice);
    }

    private void expandConstant(Vector value) {
        int rows = size;
        constant = null;
        size = 0;
        Vector step = value.repeated(Math.min(rows, Batch.TARGET_ROWS));
        while (size < rows) {
            store(new Slice(step, 0, Math.min(step.size(), rows - size)));
        }
    }

    /** A field of this struct. If the struct has only been null, it has stored no fields, so a stand-in is returned. */
    final StoredColumn field(String name) {
        int index = ((StructType) type).indexOf(name);
        if (constant == null) {
            return ((Struct) this).fields.get(index);
        }
        StoredColumn nulls = of(((StructType) type).at(index).getDataType(), false);
        nulls.add(Slice.of(Vector.repeat(nulls.type, null, size)));
        return nulls;
    }

    private void store(Slice slice) {
        long[] bits = slice.vector().validity();
        if (bits != null || validity != null) {
            long[] own = validityWithRoom(size + slice.size());
            if (bits != null) {
                Bits.clearUnset(bits, slice.from(), slice.to(), own, size);
            }
        }
        addValues(slice);
        size += slice.size();
    }

    final Vector gather(Selection selection) {
        return constant != null
                ? constant.repeated(selection.size())
                : gatherValues(selection, validity == null ? null : selection.bits(validity));
    }

    /** Reorders one segment to hold the values of {@code rows}, all its own. Values in kept slices do not move. */
    final void rearrange(int segment, int[] rows, long[] spare) {
        if (constant != null) {
            return;
        }
        if (validity != null) {
            long[] bits = Gather.bits(validity, rows, 0, rows.length);
            System.arraycopy(bits, 0, validity, Bits.words(segment << PackedLongs.SEGMENT_SHIFT), bits.length);
        }
        rearrangeValues(segment, rows, spare);
    }

    final long heapBytes() {
        return valueBytes() + (validity == null ? 0 : size / Byte.SIZE);
    }

    final long @Nullable [] validity() {
        return validity;
    }

    abstract void addValues(Slice slice);

    abstract Vector gatherValues(Selection selection, long @Nullable [] picked);

    abstract void rearrangeValues(int segment, int[] rows, long[] spare);

    abstract long valueBytes();

    /** The column as the key of a sort. */
    final KeyColumn asKey(Workers workers) {
        return constant == null || Kind.of(type).isNested()
                ? valuesAsKey(workers)
                : new KeyColumn.Numbers(
                        (rows, from, count, into, at) -> Arrays.fill(into, at, at + count, 0), false, null);
    }

    KeyColumn valuesAsKey(Workers workers) {
        throw new IllegalArgumentException("Rows cannot be sorted by a column of " + type + ".");
    }

    /** The heap that {@link #asKey} takes. */
    long keyBytes() {
        return 0;
    }

    private long[] validityWithRoom(int rows) {
        long[] bits = validity == null ? new long[0] : validity;
        if (bits.length < Bits.words(rows)) {
            int known = bits.length;
            bits = Arrays.copyOf(bits, Math.max(Bits.words(rows), 2 * known));
            Arrays.fill(bits, known, bits.length, -1L);
        }
        validity = bits;
        return bits;
    }

    static final class Longs extends StoredColumn {
        private final PackedLongs values = new PackedLongs();

        Longs(DataType type) {
            super(type);
        }

        @Override
        void addValues(Slice slice) {
            values.add(((LongVector) slice.vector()).values(), slice.from(), slice.size());
        }

        @Override
        void rearrangeValues(int segment, int[] rows, long[] spare) {
            values.rearrange(segment, rows, spare);
        }

        @Override
        Vector gatherValues(Selection selection, long @Nullable [] picked) {
            return new LongVector(type, selection.size(), selection.values(values), picked);
        }

        @Override
        long valueBytes() {
            return values.heapBytes();
        }

        @Override
        KeyColumn valuesAsKey(Workers workers) {
            return new KeyColumn.Numbers(values::get, Kind.of(type).isFloating(), validity());
        }
    }

    static final class Struct extends StoredColumn {
        private final List<StoredColumn> fields = new ArrayList<>();

        Struct(StructType type, boolean triesDictionaries) {
            super(type);
            for (StructField field : type.fields()) {
                fields.add(of(field.getDataType(), triesDictionaries));
            }
        }

        @Override
        void addValues(Slice slice) {
            for (int i = 0; i < fields.size(); i++) {
                fields.get(i).add(slice.field(i));
            }
        }

        @Override
        void rearrangeValues(int segment, int[] rows, long[] spare) {
            for (StoredColumn field : fields) {
                field.rearrange(segment, rows, spare);
            }
        }

        @Override
        Vector gatherValues(Selection selection, long @Nullable [] picked) {
            List<Vector> gathered = new ArrayList<>();
            for (StoredColumn field : fields) {
                gathered.add(field.gather(selection));
            }
            return new StructVector((StructType) type, selection.size(), gathered, picked);
        }

        @Override
        long valueBytes() {
            long bytes = 0;
            for (StoredColumn field : fields) {
                bytes += field.heapBytes();
            }
            return bytes;
        }
    }

    /** A column of arrays or maps, which stay in the slices in which they arrived. */
    static final class Lists extends StoredColumn {
        private final KeptSlices slices = new KeptSlices();

        Lists(DataType type) {
            super(type);
        }

        @Override
        void addValues(Slice slice) {
            slices.add(slice);
        }

        @Override
        void rearrangeValues(int segment, int[] rows, long[] spare) {}

        @Override
        Vector gatherValues(Selection selection, long @Nullable [] picked) {
            return slices.gather(selection.rows(), picked);
        }

        @Override
        long valueBytes() {
            return slices.bytes();
        }
    }
}
