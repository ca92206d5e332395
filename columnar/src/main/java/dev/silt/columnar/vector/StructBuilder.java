package dev.silt.columnar.vector;

import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Builds a {@link StructVector}: append once to every field, then call {@link #endStruct}. */
public final class StructBuilder extends VectorBuilder {
    private final VectorBuilder[] fields;

    /** Creates a builder with room for {@code capacity} rows in each field. It grows as needed. */
    public StructBuilder(StructType type, int capacity) {
        super(type);
        fields = new VectorBuilder[type.length()];
        for (int i = 0; i < fields.length; i++) {
            fields[i] = VectorBuilder.of(type.at(i).getDataType(), capacity);
        }
    }

    /** Returns the builder of the field at this position, counted from 0. */
    public VectorBuilder field(int index) {
        return fields[index];
    }

    /** Ends a row that is not null. Exactly one value or null must have been appended to every field. */
    public void endStruct() {
        size++;
    }

    @Override
    public long bytes() {
        long bytes = 0;
        for (VectorBuilder field : fields) {
            bytes += field.bytes();
        }
        return bytes;
    }

    @Override
    public StructVector build() {
        List<Vector> built = new ArrayList<>(fields.length);
        for (VectorBuilder field : fields) {
            built.add(field.build());
        }
        return new StructVector((StructType) type, size, built, buildValidity());
    }

    @Override
    void appendFiller() {
        for (VectorBuilder field : fields) {
            field.appendNull();
        }
        endStruct();
    }

    @Override
    void appendValue(Object value) {
        for (int i = 0; i < fields.length; i++) {
            fields[i].appendObject(
                    ((Map<?, ?>) value).get(((StructType) type).at(i).getName()));
        }
        endStruct();
    }
}
