package dev.silt.debezium;

import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.rows.Names;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.log.TableState;
import dev.silt.table.schema.MaskedColumns;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns Kafka Connect structs, with or without a schema, into rows for one table. It is not thread-safe. A value that
 * cannot be converted throws {@link BadValueException}.
 */
public final class StructRows {
    private static final int MOST_SCHEMAS = 256;
    private static final int MOST_NAMES = 1 << 16;

    private final List<StructField> added;
    private final Map<ConnectType, TypedRows> bySchema = new HashMap<>();
    private final Map<String, Optional<StructField>> columns = new HashMap<>();
    private StructType table = new StructType();
    private List<String> masked = List.of();

    /** Each row gets the {@code added} columns after the struct's fields. */
    public StructRows(List<StructField> added) {
        this.added = added;
    }

    /** Refreshes the table's schema, by which the next rows are converted. The table need not exist yet. */
    public void prepare(DeltaTable destination) {
        TableState recent = Internals.log(destination).recent();
        StructType current = recent != null
                ? recent.schema()
                : destination.exists() ? destination.snapshot().schema() : new StructType();
        if (!current.equals(table) || bySchema.size() > MOST_SCHEMAS || columns.size() > MOST_NAMES) {
            table = current;
            masked = MaskedColumns.of(table).keySet().stream()
                    .map(path -> path.names().get(0))
                    .toList();
            bySchema.clear();
            columns.clear();
        }
    }

    /** Converts a struct, which must not be null, and appends the values of the added columns. */
    public Object row(Datum struct, @Nullable Object... addedValues) {
        Object value = Objects.requireNonNull(struct.value());
        if (struct.type() != null) {
            return typed(struct.type()).row(value, addedValues);
        }
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        ((Map<?, ?>) value).forEach((name, field) -> put(row, String.valueOf(name), field));
        return withAdded(row, addedValues);
    }

    /**
     * A row with values in the key's columns alone.
     *
     * @param shape the struct whose columns the row has, which may be null
     * @param key the struct that has the key's values
     */
    public Object keyRow(Datum shape, List<String> keys, Datum key, @Nullable Object... addedValues) {
        List<String> inKey = keyFieldNames(keys, key);
        List<@Nullable Object> values =
                inKey.stream().map(name -> key.field(name).value()).toList();
        if (shape.type() != null) {
            return typed(shape.type()).row(keyFieldNames(keys, shape), values, addedValues);
        }
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        for (int i = 0; i < values.size(); i++) {
            put(row, inKey.get(i), values.get(i));
        }
        return withAdded(row, addedValues);
    }

    /** The table's columns that have a mask, or a field with one. */
    List<String> masked() {
        return masked;
    }

    /** Returns a struct's own field names for the key columns, which may be spelled differently from the table's. */
    static List<String> keyFieldNames(List<String> keys, Datum struct) {
        List<String> names = struct.names();
        return keys.stream()
                .map(key -> {
                    int index = Names.find(key, names);
                    if (index == Names.NONE) {
                        throw new BadValueException(0, "the message lacks this column of the key").inField(key);
                    }
                    return names.get(index);
                })
                .toList();
    }

    private TypedRows typed(ConnectType struct) {
        return bySchema.computeIfAbsent(struct, type -> new TypedRows(type, table, added));
    }

    private void put(Map<String, @Nullable Object> row, String name, @Nullable Object value) {
        Optional<StructField> column = columns.computeIfAbsent(name, unused -> {
            int index = Names.find(name, table.fieldNames());
            return index == Names.NONE ? Optional.empty() : Optional.of(table.at(index));
        });
        try {
            row.put(
                    name,
                    column.isPresent()
                            ? ColumnConversions.untyped(value, column.get().getDataType())
                            : ColumnConversions.forNewColumn(value));
        } catch (BadValueException e) {
            throw e.inField(name);
        }
    }

    private Object withAdded(Map<String, @Nullable Object> row, @Nullable Object[] values) {
        for (int i = 0; i < values.length; i++) {
            row.put(added.get(i).getName(), values[i]);
        }
        return row;
    }
}
