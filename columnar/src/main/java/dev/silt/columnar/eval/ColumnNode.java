package dev.silt.columnar.eval;

import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructField;
import java.util.List;
import java.util.Set;

/** A column, or a field reached through structs. */
final class ColumnNode extends Node {
    final ColumnPath path;
    final StructField field;

    ColumnNode(ColumnPath path, StructField field) {
        super(field.getDataType(), List.of(), Set.of(path));
        this.path = path;
        this.field = field;
    }

    @Override
    Vector evaluate(Frame frame, long[] active) {
        return frame.columns().apply(this);
    }

    @Override
    Range estimate(Ranges ranges) {
        return ranges.of(this);
    }
}
