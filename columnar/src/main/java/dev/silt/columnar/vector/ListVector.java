package dev.silt.columnar.vector;

import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A column of arrays or of maps. A map's elements are structs of {@code key} and {@code value}.
 *
 * <p>Row {@code i} has the elements from {@code offsets[i]} until {@code offsets[i + 1]}. The first offset need not be
 * 0, and a null row may span elements, which are then ignored.
 */
public final class ListVector extends Vector {
    private final int[] offsets;
    private final Vector elements;

    /**
     * Creates a vector of an array or map type that shares the arrays.
     *
     * @throws IllegalArgumentException if the elements are not of the {@link #elementType}, an array is too short
     *     for {@code size} rows, or the last offset is past the elements
     */
    public ListVector(DataType type, int size, int[] offsets, Vector elements, long @Nullable [] validity) {
        super(type, size, validity, false);
        require(elements.type().equivalent(elementType(type)), "elements of its element type");
        require(
                offsets.length > size && offsets[size] <= elements.size(),
                "one more offset than rows, all within the elements");
        this.offsets = isAllNull() ? Zeros.INTS.atLeast(size + 1) : offsets;
        this.elements = isAllNull() && elements.size() > 0 ? nulls(elements.type(), 0) : elements;
    }

    /** Returns the type of the elements vector of an array or map type. */
    public static DataType elementType(DataType type) {
        if (type instanceof MapType map) {
            return new StructType(List.of(
                    new StructField("key", map.getKeyType(), false),
                    new StructField("value", map.getValueType(), map.isValueContainsNull())));
        }
        return ((ArrayType) type).getElementType();
    }

    /** Returns the same rows with other elements, which may have another type. A map's are structs of key and value. */
    public ListVector withElements(Vector others) {
        DataType type = type() instanceof MapType && others instanceof StructVector entries
                ? new MapType(entries.field(0).type(), entries.field(1).type(), true)
                : new ArrayType(others.type(), true);
        return new ListVector(type, size(), offsets, others, validity());
    }

    /** Returns the index in {@link #elements} at which each row starts, followed by the end of the last row. */
    public int[] offsets() {
        return offsets;
    }

    /** Returns the elements of all rows, one row after another. */
    public Vector elements() {
        return elements;
    }

    @Override
    public long bytes(int from, int to) {
        if (isConstant()) {
            return objectBytes(innerVectors(), from, to);
        }
        // Moving a row takes work and room for each of its elements, even if they are constant.
        long elementBytes = elements.isConstant()
                ? (long) (offsets[to] - offsets[from]) * Long.BYTES
                : elements.bytes(offsets[from], offsets[to]);
        return (long) (to - from) * Integer.BYTES + elementBytes;
    }

    @Override
    public long fullBytes(int from, int to) {
        return (long) (to - from) * Integer.BYTES + elements.fullBytes(offsets[from], offsets[to]);
    }

    @Override
    int innerVectors() {
        return 1 + elements.innerVectors();
    }

    @Override
    Object value(int row) {
        if (kind() == Kind.MAP) {
            StructVector entries = (StructVector) elements;
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            for (int i = offsets[row]; i < offsets[row + 1]; i++) {
                map.put(entries.field(0).get(i), entries.field(1).get(i));
            }
            return map;
        }
        List<@Nullable Object> list = new ArrayList<>();
        for (int i = offsets[row]; i < offsets[row + 1]; i++) {
            list.add(elements.get(i));
        }
        return list;
    }

    @Override
    Vector withValidity(long @Nullable [] newValidity) {
        return new ListVector(type(), size(), offsets, elements, newValidity);
    }
}
