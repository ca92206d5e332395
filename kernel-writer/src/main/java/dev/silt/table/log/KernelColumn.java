package dev.silt.table.log;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.engine.KernelBatch;
import dev.silt.table.engine.KernelValues;
import dev.silt.table.model.Json;
import dev.silt.table.model.VoidColumns;
import io.delta.kernel.data.ArrayValue;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.MapValue;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Adapts Java values (maps, lists and scalars, from JSON or Parquet) to Kernel's {@link ColumnVector}. */
record KernelColumn(DataType type, int size, IntFunction<@Nullable Object> values) implements ColumnVector {
    /** The values of a column of a checkpoint. */
    record Stored(Vector vector) implements IntFunction<@Nullable Object> {
        @Override
        public @Nullable Object apply(int row) {
            return vector.get(row);
        }
    }

    /** The lines of a JSON file as a batch of such columns. */
    static KernelBatch batch(StructType schema, List<@Nullable Object> lines) {
        List<KernelColumn> columns = new ArrayList<>();
        for (StructField field : schema.fields()) {
            columns.add(new KernelColumn(
                    field.getDataType(), lines.size(), row -> member(lines.get(row), field.getName())));
        }
        return new KernelBatch(schema, lines.size(), columns);
    }

    /** The rows of a checkpoint as a batch of such columns. */
    static KernelBatch batch(Batch rows) {
        List<KernelColumn> columns = new ArrayList<>();
        for (Vector vector : rows.columns()) {
            columns.add(new KernelColumn(vector.type(), vector.size(), new Stored(vector)));
        }
        return new KernelBatch(rows.schema(), rows.size(), columns);
    }

    @Override
    public DataType getDataType() {
        return type;
    }

    @Override
    public int getSize() {
        return size;
    }

    @Override
    public boolean isNullAt(int row) {
        return values.apply(row) == null;
    }

    @Override
    public boolean getBoolean(int row) {
        return (Boolean) value(row);
    }

    @Override
    public int getInt(int row) {
        return ((Number) value(row)).intValue();
    }

    @Override
    public long getLong(int row) {
        return ((Number) value(row)).longValue();
    }

    @Override
    public @Nullable String getString(int row) {
        Object value = values.apply(row);
        return value == null || value instanceof String ? (String) value : Json.write(value);
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        StructField field = ((StructType) type).at(ordinal);
        if (field.getName().equals("schemaString")) {
            return new KernelColumn(
                    field.getDataType(),
                    size,
                    row -> member(values.apply(row), field.getName()) instanceof String json
                            ? VoidColumns.asStrings(json)
                            : null);
        }
        return new KernelColumn(field.getDataType(), size, row -> member(values.apply(row), field.getName()));
    }

    @Override
    public @Nullable ArrayValue getArray(int row) {
        return values.apply(row) instanceof List<?> list
                ? new KernelValues.Elements(of(((ArrayType) type).getElementType(), list))
                : null;
    }

    @Override
    public @Nullable MapValue getMap(int row) {
        MapType mapType = (MapType) type;
        return values.apply(row) instanceof Map<?, ?> map
                ? new KernelValues.Entries(
                        of(mapType.getKeyType(), map.keySet()), of(mapType.getValueType(), map.values()))
                : null;
    }

    @Override
    public void close() {}

    static @Nullable Object member(@Nullable Object object, String name) {
        return object instanceof Map<?, ?> map ? map.get(name) : null;
    }

    private Object value(int row) {
        return Objects.requireNonNull(values.apply(row));
    }

    private static KernelColumn of(DataType type, Collection<?> values) {
        Object[] array = values.toArray();
        return new KernelColumn(type, array.length, index -> array[index]);
    }
}
