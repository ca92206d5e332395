package dev.silt.debezium;

import dev.silt.columnar.rows.RowFormat;
import dev.silt.columnar.rows.RowType;
import io.delta.kernel.types.DataType;
import org.jspecify.annotations.Nullable;

/** Lets a write take the rows that {@link StructRows} makes. */
public final class TypedRowFormat implements RowFormat {
    @Override
    public boolean handles(Class<?> type) {
        return type == TypedRows.Row.class;
    }

    @Override
    public Object plain(Object value, @Nullable DataType type) {
        return value;
    }

    @Override
    public RowType rowType(Object value) {
        return ((TypedRows.Row) value).type;
    }
}
