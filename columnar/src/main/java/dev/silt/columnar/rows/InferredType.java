package dev.silt.columnar.rows;

import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Infers one column's type from the Java values seen so far. If the table already has the column, its type is kept. */
final class InferredType {
    private static final Set<Kind> NUMBERS =
            Set.of(Kind.BYTE, Kind.SHORT, Kind.INT, Kind.LONG, Kind.FLOAT, Kind.DOUBLE, Kind.WIDE_DECIMAL);

    private final @Nullable DataType target;
    private final int depth;
    private final boolean settled;
    private final KeyCache<InferredType> fieldsByKey = new KeyCache<>(this::field);
    private final Map<String, InferredType> fields = new LinkedHashMap<>();
    private final List<InferredType> parts = new ArrayList<>();
    private final Set<RowType> rowTypes = new HashSet<>();
    private @Nullable Kind kind;
    private @Nullable DataType scalar;
    private @Nullable Class<?> lastClass;
    private @Nullable RowType lastRowType;
    private @Nullable StructType declared;
    private long scale;
    private long wholeDigits;

    private InferredType(@Nullable DataType target, int depth) {
        this.target = target;
        this.depth = depth;
        settled = target != null && !Kind.of(target).isNested();
    }

    static StructType ofRows(Iterable<?> rows, @Nullable StructType target) {
        InferredType root = new InferredType(target == null ? new StructType() : target, 0);
        long row = 0;
        for (Object value : rows) {
            row++;
            try {
                root.add(value);
            } catch (BadValueException e) {
                long number = row;
                throw e.at(index -> "row " + number);
            }
        }
        try {
            return root.struct();
        } catch (BadValueException e) {
            throw e.at(index -> "the rows");
        }
    }

    private void add(@Nullable Object given) {
        if (settled
                || given == null
                || (given.getClass() == lastClass && !(given instanceof BigDecimal || given instanceof BigInteger))
                || (lastRowType != null && lastRowType.describes(given))) {
            return;
        }
        if (depth > Limits.NESTING_DEPTH) {
            throw SizeEstimate.tooDeep();
        }
        RowFormat format = RowFormats.of(given.getClass());
        Object value = format == null ? given : format.plain(given, target);
        if (value == null || (format != null && format.hasTextForm() && resolveTypeConflict(value))) {
            return;
        }
        RowType rowType = RowFormats.rowType(value);
        if (rowType != null && !(rowType instanceof RowClass)) {
            addDeclared(rowType, value);
        } else if (rowType != null || value instanceof Entries) {
            become(Kind.STRUCT, value);
            addFields(Objects.requireNonNull(Entries.of(value)));
        } else if (value instanceof Map<?, ?> map) {
            addMap(map);
        } else {
            Collection<?> elements = JavaTypes.elements(value);
            if (elements == null) {
                addScalar(value);
            } else {
                become(Kind.ARRAY, value);
                elements.forEach(part(0, target instanceof ArrayType array ? array.getElementType() : null)::add);
            }
        }
    }

    /** Takes the types from the row's own schema, which also knows those of its null fields. */
    private void addDeclared(RowType rowType, Object row) {
        become(Kind.STRUCT, row);
        lastRowType = rowType;
        if (rowTypes.add(rowType)) {
            StructType columns = rowType.schema(target instanceof StructType struct ? struct : null);
            declared = declared == null ? columns : InputSchemas.union(declared, columns);
        }
    }

    /**
     * Resolves a value whose type conflicts with earlier ones, as for a JSON file: dates among timestamps become
     * timestamps, and other mixtures become strings. Returns whether there was such a conflict.
     */
    private boolean resolveTypeConflict(Object value) {
        if (kind == null || target != null) {
            return false;
        }
        DataType type = JavaTypes.scalar(value.getClass());
        Kind next = type != null ? Kind.of(type) : value instanceof Entries ? Kind.STRUCT : Kind.ARRAY;
        if (next == kind || (NUMBERS.contains(kind) && NUMBERS.contains(next))) {
            return false;
        }
        scalar = Cast.isTemporal(kind) && Cast.isTemporal(next) ? TimestampType.TIMESTAMP : StringType.STRING;
        kind = Kind.of(scalar);
        return true;
    }

    // As in JSON, a map with string keys is a struct, unless the table's column is a map.
    private void addMap(Map<?, ?> map) {
        boolean isMap = target != null
                ? target instanceof MapType
                : kind == Kind.MAP
                        || (!map.isEmpty() && !(map.keySet().iterator().next() instanceof String));
        if (isMap) {
            kind = kind == Kind.STRUCT && fields.isEmpty() ? null : kind;
            become(Kind.MAP, map);
            MapType known = target instanceof MapType type ? type : null;
            map.keySet().forEach(part(0, known == null ? null : known.getKeyType())::add);
            map.values().forEach(part(1, known == null ? null : known.getValueType())::add);
        } else {
            become(Kind.STRUCT, map);
            addFields(Entries.ofMap(map));
        }
    }

    private void addFields(Entries entries) {
        for (int at = 0; at < entries.size(); at++) {
            String key = entries.name(at, 0);
            try {
                fieldsByKey.get(key, at).add(entries.value(at));
            } catch (BadValueException e) {
                throw e.inField(key);
            }
        }
    }

    private InferredType field(String key) {
        if (target instanceof StructType struct) {
            int index = Names.find(key, struct.fieldNames());
            if (index != Names.NONE) {
                StructField column = struct.at(index);
                return fields.computeIfAbsent(
                        column.getName(),
                        name -> new InferredType(
                                InputSchemas.masksAsText(column) ? null : column.getDataType(), depth + 1));
            }
        }
        for (Map.Entry<String, InferredType> field : fields.entrySet()) {
            if (field.getKey().equalsIgnoreCase(key)) {
                return field.getValue();
            }
        }
        if (fields.size() == Limits.COLUMNS) {
            throw new BadValueException(
                    0, "there are over " + Limits.COLUMNS + " different keys. Declare a MAP column for them");
        }
        return fields.computeIfAbsent(key, name -> new InferredType(null, depth + 1));
    }

    private InferredType part(int index, @Nullable DataType partTarget) {
        if (index == parts.size()) {
            parts.add(new InferredType(partTarget, depth + 1));
        }
        return parts.get(index);
    }

    private void addScalar(Object value) {
        BigDecimal decimal =
                value instanceof BigInteger whole ? new BigDecimal(whole) : value instanceof BigDecimal d ? d : null;
        if (decimal != null && decimal.signum() != 0) {
            scale = decimal.scale() > scale
                    ? Math.max(scale, decimal.stripTrailingZeros().scale())
                    : scale;
            wholeDigits = Math.max(wholeDigits, (long) decimal.precision() - decimal.scale());
        }
        if (value.getClass() == lastClass) {
            return;
        }
        DataType type = JavaTypes.scalar(value.getClass());
        if (type == null) {
            throw new BadValueException(0, "a " + value.getClass().getName() + " has no Delta type");
        }
        Kind next = Kind.of(type);
        if (kind != null && kind != next && NUMBERS.contains(kind) && NUMBERS.contains(next)) {
            if (kind.isFloating() || next.isFloating()) {
                scalar = DoubleType.DOUBLE;
            } else if (next.compareTo(kind) > 0) {
                scalar = type;
            }
            kind = Kind.of(Objects.requireNonNull(scalar));
        } else {
            become(next, value);
            scalar = type;
        }
        lastClass = value.getClass();
    }

    private void become(Kind next, Object value) {
        if (target != null && Kind.of(target) != next) {
            throw ScalarEncoder.mismatch(0, value, target);
        }
        if (kind != null && kind != next) {
            throw new BadValueException(
                    0,
                    BadValueException.show(value) + " does not fit the earlier rows, in which this is "
                            + TypeNames.withArticle(type()));
        }
        kind = next;
    }

    private DataType type() {
        if (kind == null) {
            return target == null ? StringType.STRING : target;
        }
        return switch (kind) {
            case STRUCT ->
                !fields.isEmpty() || target != null || declared != null
                        ? struct()
                        : new MapType(StringType.STRING, StringType.STRING, true);
            case ARRAY -> new ArrayType(parts.get(0).type(), true);
            case MAP -> new MapType(parts.get(0).type(), parts.get(1).type(), true);
            case WIDE_DECIMAL -> decimal();
            default -> Objects.requireNonNull(scalar);
        };
    }

    // Keep the default scale of 18, which leaves room for later writes, unless these values need another.
    private DecimalType decimal() {
        long room = Math.max(0, Limits.DECIMAL_DIGITS - wholeDigits);
        return new DecimalType(Limits.DECIMAL_DIGITS, (int)
                Math.min(room, Math.max(scale, JavaTypes.DECIMAL.getScale())));
    }

    private StructType struct() {
        List<StructField> all = new ArrayList<>();
        fields.forEach((name, field) -> all.add(
                field.kind == null && field.target == null
                        ? InputSchemas.untyped(name)
                        : new StructField(name, field.type(), true)));
        return declared == null ? new StructType(all) : InputSchemas.union(declared, new StructType(all));
    }
}
