package dev.silt.columnar.rows;

import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns one column of Java values into a vector, taking nested values apart into further columns. */
public final class Encoder {
    private final ColumnPath path;
    private final Map<ColumnPath, BitSet> missingKeys;

    /** Encodes the column at {@code path}, and notes in {@code missingKeys} which of its maps lack which field. */
    Encoder(ColumnPath path, Map<ColumnPath, BitSet> missingKeys) {
        this.path = path;
        this.missingKeys = missingKeys;
    }

    /** Encodes the first {@code size} values, and may overwrite them. */
    public static Vector encode(DataType type, @Nullable Object[] values, int size) {
        return new Encoder(ColumnPath.of(), new HashMap<>()).column(type, values, size);
    }

    Vector column(DataType type, @Nullable Object[] values, int size) {
        long[] validity = null;
        for (int i = 0; i < size; i++) {
            if (values[i] instanceof Optional<?> optional) {
                values[i] = optional.orElse(null);
            }
            if (values[i] == null) {
                validity = validity == null ? Bits.allSet(size) : validity;
                Bits.clear(validity, i);
            }
        }
        if (type instanceof StructType struct) {
            Class<?> shared = sharedClass(values, size);
            List<Vector> fields = shared != null && shared.isRecord()
                    ? ofRecords(struct, RecordClass.of(shared), values, size)
                    : ofMaps(struct, values, size);
            return new StructVector(struct, size, fields, validity);
        }
        return Kind.of(type).isNested()
                ? list(type, values, size, validity)
                : ScalarEncoder.encode(type, values, size, validity);
    }

    private static @Nullable Class<?> sharedClass(@Nullable Object[] values, int size) {
        Class<?> shared = null;
        for (int i = 0; i < size; i++) {
            Object value = values[i];
            if (value != null && value.getClass() != shared) {
                if (shared != null) {
                    return null;
                }
                shared = value.getClass();
            }
        }
        return shared;
    }

    private List<Vector> ofRecords(StructType type, RecordClass record, @Nullable Object[] records, int size) {
        int[] matches = Names.match(record.names, type.fieldNames());
        Vector[] fields = new Vector[type.length()];
        @Nullable Object[] column = new Object[size];
        for (int i = 0; i < matches.length; i++) {
            if (matches[i] == Names.NONE) {
                return ofMaps(type, records, size);
            }
            RecordClass.Component component = record.components.get(i);
            StructField field = type.at(matches[i]);
            if (component.hasBitsOf(Kind.of(field.getDataType()))) {
                fields[matches[i]] = new LongVector(field.getDataType(), size, component.bits(records, size), null);
            } else {
                component.objects(records, size, column);
                fields[matches[i]] = field(field, column, size);
            }
        }
        for (int i = 0; i < fields.length; i++) {
            if (fields[i] == null) {
                fields[i] = Vector.repeat(type.at(i).getDataType(), null, size);
            }
        }
        return Arrays.asList(fields);
    }

    private List<Vector> ofMaps(StructType type, @Nullable Object[] maps, int size) {
        @Nullable Object[][] columns = new Object[type.length()][size];
        int[] rowsFilled = new int[type.length()];
        BitSet present = new BitSet(size);
        BitSet[] missing = new BitSet[type.length()];
        Arrays.setAll(missing, index -> new BitSet(0));
        KeyCache<Integer> indexes = new KeyCache<>(key -> Names.find(key, type.fieldNames()));
        for (int i = 0; i < size; i++) {
            Object value = maps[i];
            if (value == null) {
                continue;
            }
            Entries entries = Entries.of(value);
            if (entries == null) {
                throw ScalarEncoder.mismatch(i, value, type);
            }
            for (int at = 0; at < entries.size(); at++) {
                String key = entries.name(at, i);
                int index = indexes.get(key, at);
                if (index == Names.NONE) {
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
                columns[index][i] = entries.value(at);
            }
            present.set(i);
        }
        List<Vector> fields = new ArrayList<>();
        for (int i = 0; i < columns.length; i++) {
            fields.add(field(type.at(i), columns[i], size));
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
            return new Encoder(path.child(field.getName()), missingKeys).column(field.getDataType(), values, size);
        } catch (BadValueException e) {
            throw e.inField(field.getName());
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
                    if (JavaTypes.unwrap(entry.getKey()) == null) {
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
