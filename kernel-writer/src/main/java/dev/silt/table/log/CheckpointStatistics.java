package dev.silt.table.log;

import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Values;
import dev.silt.table.model.Action;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.Json;
import dev.silt.table.model.PartitionValues;
import dev.silt.table.model.TableProperties;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.schema.SchemaEdits;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The forms in which a checkpoint holds each file's statistics: as JSON text, as a struct, both or neither, as
 * {@code delta.checkpoint.writeStatsAsJson} and {@code writeStatsAsStruct} say. The struct comes with typed partition
 * values.
 */
final class CheckpointStatistics {
    private static final String PARTITION_VALUES = "partitionValues_parsed";
    private static final String MAXIMUMS = "maxValues";

    private final boolean asJson;
    private final @Nullable StructType statistics;
    private final StructType partitions;

    /**
     * Calls {@code replay} only if statistics are written as a struct, to find the columns for which any file has
     * statistics.
     */
    CheckpointStatistics(TableState state, Supplier<Replay> replay) {
        TableProperties properties = state.metadata().properties();
        boolean wantsJson = properties.flag("delta.checkpoint.writeStatsAsJson", true);
        // The protocol's default is false and Spark's is true, so a table that only turns the JSON off relies on it.
        boolean asStruct = properties.flag("delta.checkpoint.writeStatsAsStruct", !wantsJson);
        List<String> features = state.protocol().writerFeatures();
        boolean needsRowCounts = features.contains("deletionVectors") || features.contains("rowTracking");
        asJson = wantsJson || (!asStruct && needsRowCounts);
        if (asStruct) {
            ColumnMapping mapping = new ColumnMapping(state.metadata());
            statistics = statisticsType(state.metadata().schema(), mapping, namesInUse(replay));
            partitions = new StructType(state.metadata().partitionSchema().fields().stream()
                    .map(column -> new StructField(mapping.storedName(column), column.getDataType(), true))
                    .toList());
        } else {
            statistics = null;
            partitions = new StructType();
        }
    }

    /** A checkpoint's schema, with these forms in place of the JSON text. */
    StructType addedTo(StructType checkpoint) {
        if (asJson && statistics == null) {
            return checkpoint;
        }
        return SchemaEdits.changeFields(checkpoint, List.of("add"), fields -> {
            fields.removeIf(field -> !asJson && field.getName().equals("stats"));
            if (partitions.length() > 0) {
                fields.add(new StructField(PARTITION_VALUES, partitions, true));
            }
            if (statistics != null) {
                fields.add(new StructField(ParsedStatistics.FIELD, statistics, true));
            }
        });
    }

    /** An action as a row of the schema that {@link #addedTo} returns. */
    Map<String, @Nullable Object> row(Action action) {
        if (statistics == null || !(action instanceof DataFile file)) {
            return ActionFormatter.row(action);
        }
        Map<String, @Nullable Object> add = new HashMap<>(ActionFormatter.add(file));
        add.put(PARTITION_VALUES, partitionValues(file));
        Map<?, ?> json = file.parseStatistics();
        Map<String, @Nullable Object> struct = new HashMap<>();
        for (StructField section : statistics.fields()) {
            String name = section.getName();
            struct.put(name, typed(section.getDataType(), json.get(name), name.equals(MAXIMUMS)));
        }
        add.put(ParsedStatistics.FIELD, json.isEmpty() ? null : struct);
        return Json.object("add", add);
    }

    private Map<String, @Nullable Object> partitionValues(DataFile file) {
        Map<String, @Nullable String> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        texts.putAll(file.partitionValues());
        Map<String, @Nullable Object> values = new HashMap<>();
        for (StructField column : partitions.fields()) {
            values.put(column.getName(), PartitionValues.fromText(column.getDataType(), texts.get(column.getName())));
        }
        return values;
    }

    /** The names in a JSON object, and in the objects inside it. */
    private record Names(Map<Object, Names> members) {
        Names() {
            this(new HashMap<>());
        }

        void include(@Nullable Object json) {
            if (json instanceof Map<?, ?> object) {
                object.forEach((name, value) ->
                        members.computeIfAbsent(name, unused -> new Names()).include(value));
            }
        }
    }

    private static Names namesInUse(Supplier<Replay> replay) {
        Names names = new Names();
        try (Replay actions = replay.get()) {
            for (Action action; (action = actions.next()) != null; ) {
                if (action instanceof DataFile file) {
                    names.include(file.parseStatistics());
                }
            }
        }
        return names;
    }

    private static StructType statisticsType(StructType schema, ColumnMapping mapping, Names used) {
        StructType type = new StructType().add("numRecords", LongType.LONG);
        for (String section : List.of("minValues", MAXIMUMS, "nullCount")) {
            Names names = used.members().getOrDefault(section, new Names());
            StructType columns = columns(schema, mapping, names, section.equals("nullCount"));
            type = columns.length() == 0 ? type : type.add(section, columns);
        }
        return type.add("tightBounds", BooleanType.BOOLEAN);
    }

    private static StructType columns(StructType struct, ColumnMapping mapping, Names used, boolean counts) {
        List<StructField> fields = new ArrayList<>();
        for (StructField field : struct.fields()) {
            String name = mapping.storedName(field);
            Names inside = used.members().get(name);
            if (inside == null) {
                continue;
            }
            DataType type = field.getDataType();
            if (type instanceof StructType inner) {
                StructType kept = columns(inner, mapping, inside, counts);
                if (kept.length() > 0) {
                    fields.add(new StructField(name, kept, true));
                }
            } else if (counts || (Kind.of(type).isOrderedScalar() && Kind.of(type) != Kind.BINARY)) {
                fields.add(new StructField(name, counts ? LongType.LONG : type, true));
            }
        }
        return new StructType(fields);
    }

    /**
     * Converts a JSON statistic to the column's type, or to null if it does not fit. {@code upper} is true for a
     * maximum.
     */
    private static @Nullable Object typed(DataType type, @Nullable Object json, boolean upper) {
        if (type instanceof StructType struct && json instanceof Map<?, ?> object) {
            Map<String, @Nullable Object> values = new HashMap<>();
            for (StructField field : struct.fields()) {
                values.put(field.getName(), typed(field.getDataType(), object.get(field.getName()), upper));
            }
            return values;
        }
        if (json == null || type.isNested() || json instanceof Map || json instanceof List) {
            return null;
        }
        String text = json.toString();
        if (type instanceof DecimalType decimal) {
            return ValueText.parseDecimal(decimal, text, upper ? RoundingMode.CEILING : RoundingMode.FLOOR);
        }
        if (Kind.of(type) == Kind.STRING) {
            return json instanceof String && Values.isWhole(text) ? text : null;
        }
        Object value = ValueText.parse(type, text);
        if (Kind.of(type).isFloating() && value instanceof Number number) {
            // Reading JSON loses the sign of a zero, and a bound must cover both.
            return number.doubleValue() == 0
                    ? ValueText.parse(type, upper ? "0.0" : "-0.0")
                    : Double.isFinite(number.doubleValue()) ? value : null;
        }
        return value;
    }
}
