package dev.silt.columnar.vector;

import io.delta.kernel.types.StructType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A column of structs. Where a struct is null its fields are too, so that a field can be used on its own. */
public final class StructVector extends Vector {
    private final List<Vector> fields;
    private final int innerVectors;
    private final boolean fieldsAreConstant;

    /**
     * Creates a vector of these fields. Each field becomes null in the rows where the struct is.
     *
     * @throws IllegalArgumentException unless there is one vector for each field, of that type and size, and a
     *     validity bit for each row
     */
    public StructVector(StructType type, int size, List<? extends Vector> fields, long @Nullable [] validity) {
        super(type, size, validity, false);
        require(fields.size() == type.length(), "a vector for each field");
        Vector[] masked = new Vector[fields.size()];
        int inner = masked.length;
        boolean constants = true;
        for (int i = 0; i < masked.length; i++) {
            Vector field = fields.get(i);
            if (field.size() != size || !field.type().equivalent(type.at(i).getDataType())) {
                throw new IllegalArgumentException("Column \"" + type.at(i).getName() + "\" needs " + size + " rows of "
                        + type.at(i).getDataType() + ", but its vector has " + field.size() + " of " + field.type()
                        + ".");
            }
            masked[i] = field.masked(validity());
            inner += masked[i].innerVectors();
            constants &= masked[i].isConstant();
        }
        this.innerVectors = inner;
        this.fieldsAreConstant = constants;
        this.fields = List.of(masked);
    }

    /** Returns {@link #type} as a struct type. */
    public StructType structType() {
        return (StructType) type();
    }

    /** Returns the vectors of the fields, in schema order. */
    public List<Vector> fields() {
        return fields;
    }

    /** Returns the vector of the field at this position, counted from 0. */
    public Vector field(int index) {
        return fields.get(index);
    }

    @Override
    public long bytes(int from, int to) {
        if (isConstant()) {
            return objectBytes(innerVectors, from, to);
        }
        // A row of constants counts as a byte, so that any limit on bytes also limits rows.
        long bytes = objectBytes(fields.size(), from, to) + (fieldsAreConstant ? to - from : 0);
        for (Vector field : fields) {
            bytes += field.bytes(from, to);
        }
        return bytes;
    }

    @Override
    public long fullBytes(int from, int to) {
        long bytes = 0;
        for (Vector field : fields) {
            bytes += field.fullBytes(from, to);
        }
        return bytes;
    }

    @Override
    int innerVectors() {
        return innerVectors;
    }

    @Override
    Map<String, @Nullable Object> value(int row) {
        Map<String, @Nullable Object> value = new LinkedHashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            value.put(structType().at(i).getName(), fields.get(i).get(row));
        }
        return value;
    }

    @Override
    Vector withValidity(long @Nullable [] newValidity) {
        return new StructVector(structType(), size(), fields, newValidity);
    }
}
