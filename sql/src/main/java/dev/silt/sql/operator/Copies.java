package dev.silt.sql.operator;

import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import java.util.List;

/** Copies rows that are kept longer than their batch. */
final class Copies {
    private Copies() {}

    /**
     * Returns the same values without dictionary encoding. Otherwise a few rows would keep a whole dictionary alive,
     * which the memory budget does not count.
     */
    static Vector detached(Vector vector) {
        if (vector.isConstant()) {
            return vector;
        } else if (vector instanceof BytesVector bytes && bytes.dictionary() != null) {
            return Concat.flat(vector.type(), List.of(Slice.of(vector)), vector.size(), vector.validity());
        } else if (vector instanceof StructVector struct) {
            return new StructVector(
                    struct.structType(),
                    struct.size(),
                    struct.fields().stream().map(Copies::detached).toList(),
                    struct.validity());
        } else if (vector instanceof ListVector list) {
            return new ListVector(list.type(), list.size(), list.offsets(), detached(list.elements()), list.validity());
        }
        return vector;
    }
}
