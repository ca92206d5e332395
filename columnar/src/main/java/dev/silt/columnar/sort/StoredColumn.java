package dev.silt.columnar.sort;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.task.Workers;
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

/** One column of a {@link RowStore}. One thread adds to it, and afterwards any number may read. */
abstract class StoredColumn {
    final DataType type;
    int size;
    private long @Nullable [] validity;

    StoredColumn(DataType type) {
        this.type = type;
    }

    static StoredColumn of(DataType type) {
        Kind kind = Kind.of(type);
        if (type instanceof StructType struct) {
            return new Struct(struct);
        }
        return kind.isBytes() ? new StoredBytes(type) : kind.isNested() ? new Lists(type) : new Longs(type);
    }

    final void add(Slice slice) {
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
        return gatherValues(selection, validity == null ? null : selection.bits(validity));
    }

    /** Gives one segment's places the values of these rows, which must be its own. Slices that are kept do not move. */
    final void rearrange(int segment, int[] rows, long[] spare) {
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
    KeyColumn asKey(Workers workers) {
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
        KeyColumn asKey(Workers workers) {
            return new KeyColumn.Numbers(values::get, Kind.of(type).isFloating(), validity());
        }
    }

    static final class Struct extends StoredColumn {
        final List<StoredColumn> fields = new ArrayList<>();

        Struct(StructType type) {
            super(type);
            for (StructField field : type.fields()) {
                fields.add(of(field.getDataType()));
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

    /** Arrays and maps stay as they came. */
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
