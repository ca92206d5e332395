package dev.silt.table.write;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.compute.DateTimeText;
import dev.silt.columnar.parquet.write.WrittenFile;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Values;
import dev.silt.table.model.Json;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProperties;
import dev.silt.table.scan.LogStatistics;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.schema.HiddenColumns;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the {@code stats} JSON of an {@code add} action. It omits bounds that JSON or other engines cannot represent.
 */
public final class FileStatistics {
    private static final long MICROS_PER_MILLI = 1000;
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final long MILLIS_PER_DAY = 86_400_000;

    private final int leadingColumns;
    private final List<ColumnPath> namedColumns;

    private final int stringLength;
    private final ColumnMapping mapping;
    private final Set<String> hidden = new HashSet<>();

    /** Collects statistics for the columns that the table's properties select, and for {@code also}. */
    public FileStatistics(TableMetadata table, Set<ColumnPath> also) {
        TableProperties properties = table.properties();
        String listed = properties.statisticsColumns();
        stringLength = properties.stringPrefixLength();
        mapping = new ColumnMapping(table);
        namedColumns = new ArrayList<>(also);
        if (listed != null) {
            namedColumns.addAll(Sql.columns(listed));
        }
        namedColumns.replaceAll(mapping::storedPath);
        for (StructField field : table.schema().fields()) {
            if (HiddenColumns.role(field) != null) {
                hidden.add(field.getName());
            }
        }
        int indexed = listed == null ? properties.indexedColumns() : 0;
        leadingColumns = indexed < 0 ? Integer.MAX_VALUE : indexed;
    }

    /** The columns that get a minimum and a maximum, in a table without partitions. */
    Set<ColumnPath> boundedColumns(StructType schema) {
        Map<ColumnPath, Kind> leaves = new LinkedHashMap<>();
        addLeaves(schema, ColumnPath.of(), leaves);
        Set<ColumnPath> bounded = new HashSet<>();
        int position = 0;
        for (Map.Entry<ColumnPath, Kind> leaf : leaves.entrySet()) {
            Kind kind = leaf.getValue();
            if (isIndexed(position++, mapping.storedPath(leaf.getKey()))
                    && kind.isOrderedScalar()
                    && kind != Kind.BOOLEAN
                    && kind != Kind.BINARY) {
                bounded.add(leaf.getKey());
            }
        }
        return bounded;
    }

    private static void addLeaves(StructType struct, ColumnPath path, Map<ColumnPath, Kind> leaves) {
        for (StructField field : struct.fields()) {
            if (field.getDataType() instanceof StructType inner) {
                addLeaves(inner, path.child(field.getName()), leaves);
            } else {
                leaves.put(path.child(field.getName()), Kind.of(field.getDataType()));
            }
        }
    }

    private boolean isIndexed(int position, ColumnPath stored) {
        return (position < leadingColumns || isNamed(stored))
                && !hidden.contains(stored.names().get(0));
    }

    /**
     * Drops the bounds of columns that get no statistics, since all bounds of a wide file take too much memory to keep.
     */
    WrittenFile indexed(WrittenFile file) {
        Map<ColumnPath, Bounds> columns = new LinkedHashMap<>();
        int position = 0;
        for (Map.Entry<ColumnPath, Bounds> column : file.columns().entrySet()) {
            if (isIndexed(position++, column.getKey())) {
                columns.put(column.getKey(), column.getValue());
            }
        }
        return new WrittenFile(file.bytes(), file.rows(), columns);
    }

    public String json(WrittenFile file) {
        Map<String, Object> min = new LinkedHashMap<>();
        Map<String, Object> max = new LinkedHashMap<>();
        Map<String, Object> nulls = new LinkedHashMap<>();
        for (Map.Entry<ColumnPath, Bounds> column : indexed(file).columns().entrySet()) {
            List<String> names = column.getKey().names();
            put(nulls, names, column.getValue().nulls());
            Object lower = bound(column.getValue().min(), false);
            Object upper = bound(column.getValue().max(), true);
            if (lower != null && upper != null) {
                put(min, names, lower);
                put(max, names, upper);
            }
        }
        return Json.write(
                Json.object("numRecords", file.rows(), "minValues", min, "maxValues", max, "nullCount", nulls));
    }

    /** Naming a struct names all its fields. */
    private boolean isNamed(ColumnPath column) {
        for (ColumnPath named : namedColumns) {
            int depth = named.names().size();
            if (depth <= column.names().size()
                    && IntStream.range(0, depth)
                            .allMatch(i -> named.names()
                                    .get(i)
                                    .equalsIgnoreCase(column.names().get(i)))) {
                return true;
            }
        }
        return false;
    }

    @SuppressWarnings("unchecked") // Only this method puts values under the names of structs.
    private static void put(Map<String, Object> root, List<String> names, Object value) {
        Map<String, Object> parent = root;
        for (String name : names.subList(0, names.size() - 1)) {
            parent = (Map<String, Object>) parent.computeIfAbsent(name, unused -> new LinkedHashMap<>());
        }
        parent.put(names.get(names.size() - 1), value);
    }

    private @Nullable Object bound(@Nullable Object value, boolean upper) {
        if (value instanceof String text && text.codePointCount(0, text.length()) > stringLength) {
            String prefix = text.substring(0, text.offsetByCodePoints(0, stringLength));
            return upper ? LogStatistics.aboveExtensions(prefix) : prefix;
        }
        if (value instanceof Double || value instanceof Float) {
            return Double.isFinite(((Number) value).doubleValue()) ? value : null;
        }
        if (value instanceof LocalDate date) {
            return date.toEpochDay() < FIRST_DAY || date.toEpochDay() > LAST_DAY ? null : date.toString();
        }
        if (value instanceof Instant instant) {
            return timestamp(instant, upper, "Z");
        }
        if (value instanceof LocalDateTime local) {
            return timestamp(local.toInstant(ZoneOffset.UTC), upper, "");
        }
        return value instanceof Number || value instanceof String ? value : null;
    }

    /** Delta's statistics have millisecond precision, so a minimum is rounded down and a maximum up. */
    private static @Nullable String timestamp(Instant instant, boolean upper, String zone) {
        long micros = Values.micros(instant);
        long millis = Math.floorDiv(micros, MICROS_PER_MILLI) + (upper && micros % MICROS_PER_MILLI != 0 ? 1 : 0);
        long day = Math.floorDiv(millis, MILLIS_PER_DAY);
        if (day < FIRST_DAY || day > LAST_DAY) {
            return null;
        }
        long fraction = Math.floorMod(millis, 1000L);
        return DateTimeText.formatTimestamp((millis - fraction) * MICROS_PER_MILLI, 'T') + "."
                + Long.toString(1000 + fraction).substring(1) + zone;
    }
}
