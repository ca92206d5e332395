package dev.silt.columnar.rows;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.SparseOrigin;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns one column of Java values into a vector, taking nested values apart into further columns. */
public final class Encoder {
    private final ColumnPath path;
    private final Map<ColumnPath, BitSet> missingKeys;

    /** Encodes the column at {@code path}, and records in {@code missingKeys} which rows omit which field. */
    private Encoder(ColumnPath path, Map<ColumnPath, BitSet> missingKeys) {
        this.path = path;
        this.missingKeys = missingKeys;
    }

    /** Encodes the first {@code size} values, and may overwrite them. */
    public static Vector encode(DataType type, @Nullable Object[] values, int size) {
        return new Encoder(ColumnPath.of(), new HashMap<>()).column(type, values, size);
    }

    /**
     * Encodes the first {@code size} rows, none of which is null.
     *
     * @throws BadRowException for a value that does not fit, with its place in {@code origin}
     */
    static Batch batch(StructType schema, @Nullable Object[] rows, int size, Batch.Origin origin) {
        try {
            Map<ColumnPath, BitSet> missingKeys = new HashMap<>();
            Vector encoded = new Encoder(ColumnPath.of(), missingKeys).column(schema, rows, size);
            return new Batch((StructVector) encoded, new SparseOrigin(origin, missingKeys));
        } catch (BadValueException e) {
            throw e.at(origin);
        }
    }

    private Vector column(DataType type, @Nullable Object[] values, int size) {
        if (type instanceof VariantType) {
            return VariantEncoder.encode(values, size);
        }
        long[] validity = makePlain(type, values, size);
        if (type instanceof StructType struct) {
            RowType shared = sharedType(values, size);
            List<Vector> fields = shared == null ? ofMaps(struct, values, size) : ofRows(struct, shared, values, size);
            return new StructVector(struct, size, fields, validity);
        }
        return Kind.of(type).isNested()
                ? list(type, values, size, validity)
                : ScalarEncoder.encode(type, values, size, validity);
    }

    /** Replaces the objects of {@link RowFormat}s with their plain values, and returns the validity of the result. */
    private static long @Nullable [] makePlain(DataType type, @Nullable Object[] values, int size) {
        long[] validity = null;
        Class<?> lastClass = null;
        RowFormat format = null;
        for (int i = 0; i < size; i++) {
            Object value = values[i];
            if (value != null && value.getClass() != lastClass) {
                lastClass = value.getClass();
                format = RowFormats.of(lastClass);
            }
            if (value != null && format != null) {
                try {
                    value = format.plain(value, type);
                } catch (BadValueException e) {
                    throw e.inRow(i);
                }
                values[i] = value;
            }
            if (value == null) {
                validity = validity == null ? Bits.allSet(size) : validity;
                Bits.clear(validity, i);
            }
        }
        return validity;
    }

    private static @Nullable RowType sharedType(@Nullable Object[] values, int size) {
        RowType shared = null;
        for (int i = 0; i < size; i++) {
            Object value = values[i];
            if (value != null && (shared == null || !shared.describes(value))) {
                RowType type = RowFormats.rowType(value);
                if (type == null || (shared != null && type != shared)) {
                    return null;
                }
                shared = type;
            }
        }
        return shared;
    }

    private List<Vector> ofRows(StructType type, RowType rowType, @Nullable Object[] rows, int size) {
        int[] matches = Names.match(rowType.names, type.fieldNames());
        Vector[] fields = new Vector[type.length()];
        @Nullable Object[] column = new Object[size];
        for (int i = 0; i < matches.length; i++) {
            if (matches[i] == Names.NONE) {
                return ofMaps(type, rows, size);
            }
            fields[matches[i]] = field(type.at(matches[i]), rowType.fields.get(i), rows, size, column);
        }
        for (int i = 0; i < fields.length; i++) {
            if (fields[i] == null) {
                fields[i] = Vector.repeat(type.at(i).getDataType(), null, size);
                missingKeys.put(path.child(type.at(i).getName()), present(rows, size));
            }
        }
        return Arrays.asList(fields);
    }

    private Vector field(
            StructField field, RowField source, @Nullable Object[] rows, int size, @Nullable Object[] scratch) {
        try {
            Vector direct = InputSchemas.isUntyped(field) ? null : source.vector(field.getDataType(), rows, size);
            if (direct != null) {
                return direct;
            }
            source.objects(rows, size, scratch);
        } catch (BadValueException e) {
            throw e.inField(field.getName());
        }
        return field(field, scratch, size);
    }

    private static BitSet present(@Nullable Object[] rows, int size) {
        BitSet present = new BitSet(size);
        for (int i = 0; i < size; i++) {
            present.set(i, rows[i] != null);
        }
        return present;
    }

    private static Entries entries(StructType type, Object value, int index) {
        Entries entries;
        try {
            entries = Entries.of(value);
        } catch (BadValueException e) {
            throw e.inRow(index);
        }
        if (entries == null) {
            throw ScalarEncoder.mismatch(index, value, type);
        }
        return entries;
    }

    /** Whether a value is null, or a map that holds only nulls at any depth, so that it needs no column. */
    private static boolean isBlank(@Nullable Object value) {
        Object plain = RowFormats.plain(value, null);
        Entries entries = plain instanceof Map<?, ?> || plain instanceof Entries ? Entries.of(plain) : null;
        if (entries == null || entries.size() == 0) {
            return plain == null;
        }
        for (int at = 0; at < entries.size(); at++) {
            if (!(entries.key(at) instanceof String) || !isBlank(entries.value(at))) {
                return false;
            }
        }
        return true;
    }

    private List<Vector> ofMaps(StructType type, @Nullable Object[] maps, int size) {
        @Nullable Object[][] columns = new Object[type.length()][];
        int[] rowsFilled = new int[type.length()];
        BitSet present = present(maps, size);
        BitSet[] missing = new BitSet[type.length()];
        Arrays.setAll(missing, index -> new BitSet(0));
        KeyCache<Integer> indexes = new KeyCache<>(key -> Names.find(key, type.fieldNames()));
        for (int i = 0; i < size; i++) {
            Object value = maps[i];
            if (value == null) {
                continue;
            }
            Entries entries = entries(type, value, i);
            for (int at = 0; at < entries.size(); at++) {
                String key = entries.name(at, i);
                int index = indexes.get(key, at);
                if (index == Names.NONE && isBlank(entries.value(at))) {
                    continue;
                } else if (index == Names.NONE) {
                    throw new BadValueException(
                                    i,
                                    "there is no such column among " + type.fieldNames()
                                            + ". Leave it out, or add it with mergeSchema")
                            .inField(key);
                }
                if (rowsFilled[index] > i) {
                    throw new BadValueException(i, "two keys name this column")
                            .inField(type.at(index).getName());
                }
                if (rowsFilled[index] < i) {
                    missing[index].set(rowsFilled[index], i);
                }
                rowsFilled[index] = i + 1;
                if (columns[index] == null) {
                    columns[index] = new Object[size];
                }
                columns[index][i] = entries.value(at);
            }
        }
        List<Vector> fields = new ArrayList<>();
        for (int i = 0; i < columns.length; i++) {
            fields.add(
                    columns[i] == null
                            ? Vector.repeat(type.at(i).getDataType(), null, size)
                            : field(type.at(i), columns[i], size));
            missing[i].set(rowsFilled[i], size);
            missing[i].and(present);
            if (!missing[i].isEmpty()) {
                missingKeys.put(path.child(type.at(i).getName()), missing[i]);
            }
        }
        return fields;
    }

    private Vector field(StructField field, @Nullable Object[] values, int size) {
        try {
            if (InputSchemas.isUntyped(field)) {
                requireBlank(values, size);
            }
            return new Encoder(path.child(field.getName()), missingKeys).column(field.getDataType(), values, size);
        } catch (BadValueException e) {
            throw e.inField(field.getName());
        }
    }

    private static void requireBlank(@Nullable Object[] values, int size) {
        for (int i = 0; i < size; i++) {
            if (!isBlank(values[i])) {
                throw new BadValueException(i, "it has a value here, but no type, since it had only been null");
            }
        }
    }

    private static Vector list(DataType type, @Nullable Object[] values, int size, long @Nullable [] validity) {
        int[] offsets = new int[size + 1];
        List<@Nullable Object> keys = new ArrayList<>();
        List<@Nullable Object> elements = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            Object value = values[i];
            if (type instanceof MapType && value instanceof Map<?, ?> map) {
                for (Map.Entry<?, ?> entry : map.entrySet()) {
                    if (RowFormats.plain(entry.getKey(), null) == null) {
                        throw new BadValueException(i, "a map has a null key");
                    }
                    keys.add(entry.getKey());
                    elements.add(entry.getValue());
                }
            } else if (value != null) {
                Collection<?> list = type instanceof ArrayType ? JavaTypes.elements(value) : null;
                if (list == null) {
                    throw ScalarEncoder.mismatch(i, value, type);
                }
                elements.addAll(list);
            }
            offsets[i + 1] = elements.size();
        }
        DataType elementType = ListVector.elementType(type);
        int count = elements.size();
        try {
            if (type instanceof MapType && elementType instanceof StructType entry) {
                Encoder entries = new Encoder(ColumnPath.of(), new HashMap<>());
                List<Vector> pair = List.of(
                        entries.field(entry.at(0), keys.toArray(), count),
                        entries.field(entry.at(1), elements.toArray(), count));
                return new ListVector(type, size, offsets, new StructVector(entry, count, pair, null), validity);
            }
            return new ListVector(type, size, offsets, encode(elementType, elements.toArray(), count), validity);
        } catch (BadValueException e) {
            throw e.inList(offsets);
        }
    }
}
