package dev.silt.columnar.vector;

import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Builds a {@link ListVector}: append a row's elements (for a map, key-value structs), then call {@link #endList}. */
public final class ListBuilder extends VectorBuilder {
    private final VectorBuilder elements;
    private int[] offsets;

    /** Creates a builder for an array or map type, with room for {@code capacity} rows. It grows as needed. */
    public ListBuilder(DataType type, int capacity) {
        super(type);
        elements = VectorBuilder.of(ListVector.elementType(type), capacity);
        offsets = new int[capacity + 1];
    }

    /** Returns the builder of the elements. For a map it is a {@link StructBuilder} of the key and the value. */
    public VectorBuilder elements() {
        return elements;
    }

    /** Ends a row, which has the elements that were appended since the previous row. */
    public void endList() {
        if (size + 1 == offsets.length) {
            offsets = Arrays.copyOf(offsets, grown(offsets.length, size + 2));
        }
        offsets[++size] = elements.size();
    }

    @Override
    public long bytes() {
        return (long) size * Integer.BYTES + elements.bytes();
    }

    @Override
    public ListVector build() {
        return new ListVector(type, size, offsets, elements.build(), buildValidity());
    }

    @Override
    void appendFiller() {
        endList();
    }

    @Override
    void appendValue(Object value) {
        if (type instanceof MapType) {
            StructBuilder entries = (StructBuilder) elements;
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                entries.field(0).appendObject(entry.getKey());
                entries.field(1).appendObject(entry.getValue());
                entries.endStruct();
            }
        } else {
            ((List<?>) value).forEach(elements::appendObject);
        }
        endList();
    }
}
