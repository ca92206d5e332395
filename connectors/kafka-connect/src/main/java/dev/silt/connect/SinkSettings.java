package dev.silt.connect;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;
import static org.apache.kafka.common.config.ConfigDef.NO_DEFAULT_VALUE;
import static org.apache.kafka.common.config.ConfigDef.Type.BOOLEAN;
import static org.apache.kafka.common.config.ConfigDef.Type.INT;
import static org.apache.kafka.common.config.ConfigDef.Type.LIST;
import static org.apache.kafka.common.config.ConfigDef.Type.LONG;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.kafka.TopicIds;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.CreateBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import dev.silt.table.ingest.MetadataColumn;
import dev.silt.table.ingest.NewFields;
import dev.silt.table.messages.MessageOptions;
import dev.silt.table.sql.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.NonEmptyString;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.apache.kafka.common.config.ConfigDef.ValidString;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigValue;
import org.jspecify.annotations.Nullable;

/** The sink's settings, and what they mean for each table. */
final class SinkSettings extends AbstractConfig {
    static final String TABLE = "silt.table";
    static final String ROUTE_FIELD = "silt.route.field";
    static final String MAX_TABLES = "silt.max.tables";
    static final String BROKERS = "silt.kafka.bootstrap.servers";
    static final String FORMAT = "silt.format";
    static final String UPSERT_ON = "silt.upsert.on";
    static final String SEQUENCE_BY = "silt.sequence.by";
    static final String DELETE_WHEN = "silt.delete.when";
    static final String SKIP_TOMBSTONES = "silt.skip.tombstones";
    static final String NEW_FIELDS = "silt.new.fields";
    static final String METADATA_COLUMNS = "silt.metadata.columns";
    static final String MAX_DELAY = "silt.max.delay.ms";
    static final String RETRY_FOR = "silt.retry.ms";
    static final String MEMORY = "silt.memory.bytes";
    static final String SCHEMA = "silt.create.schema";
    static final String PARTITION_BY = "silt.create.partition.by";
    static final String SORT_BY = "silt.create.sort.by";
    static final String SAME_TOPICS = "silt.same.topic.ids";
    static final String NEW_TOPICS = "silt.new.topic.ids";

    private static final String KAFKA = "silt.kafka.";
    private static final String STORAGE = "silt.storage.";
    private static final String PROPERTY = "silt.create.property.";
    private static final String DEBEZIUM = "debezium";

    /** Throws {@link ConfigException} for the first setting that is wrong. */
    SinkSettings(Map<String, String> given) {
        super(definition(), given, false);
        problems(given, values()).forEach((name, problem) -> {
            throw new ConfigException(name + ": " + problem);
        });
    }

    static ConfigDef definition() {
        return new ConfigDef()
                .define(
                        TABLE,
                        STRING,
                        NO_DEFAULT_VALUE,
                        new NonEmptyString(),
                        HIGH,
                        "The table's location. With {topic} or {field} in it, each topic or value has a table.")
                .define(
                        BROKERS,
                        STRING,
                        NO_DEFAULT_VALUE,
                        new NonEmptyString(),
                        HIGH,
                        "The brokers, which are asked for the topics' ids. Other settings of that client start with"
                                + " silt.kafka. too.")
                .define(
                        FORMAT,
                        STRING,
                        "rows",
                        ValidString.in("rows", DEBEZIUM),
                        HIGH,
                        "Whether a record is a row, or one of Debezium's change events.")
                .define(
                        UPSERT_ON,
                        LIST,
                        "",
                        each(Sql::column),
                        HIGH,
                        "The key's columns. A record then replaces the row with its key. For Debezium, the fields of"
                                + " the record's key by default.")
                .define(
                        SEQUENCE_BY,
                        LIST,
                        "",
                        each(Sql::column),
                        MEDIUM,
                        "The columns whose highest values win in an upsert. By default the last record wins.")
                .define(
                        DELETE_WHEN,
                        STRING,
                        null,
                        each(Sql::expression),
                        MEDIUM,
                        "A SQL condition under which a record of an upsert deletes its key.")
                .define(
                        SKIP_TOMBSTONES,
                        BOOLEAN,
                        false,
                        LOW,
                        "Whether an upsert skips tombstones, which otherwise delete their keys.")
                .define(
                        ROUTE_FIELD,
                        STRING,
                        null,
                        new NonEmptyString(),
                        MEDIUM,
                        "The field whose value replaces {field} in the location. Dots lead into structs.")
                .define(
                        MAX_TABLES,
                        INT,
                        1000,
                        Range.atLeast(1),
                        LOW,
                        "The most tables that one task writes to. It guards against routing by the wrong field.")
                .define(
                        NEW_FIELDS,
                        STRING,
                        null,
                        ValidString.in(null, "add", "ignore", "reject"),
                        MEDIUM,
                        "What becomes of fields that the table lacks. By default reject, and add for Debezium.")
                .define(
                        METADATA_COLUMNS,
                        LIST,
                        "",
                        LOW,
                        "Those of key, headers, topic, partition, offset and timestamp to store, each perhaps with"
                                + " =COLUMN.")
                .define(
                        MAX_DELAY,
                        LONG,
                        500L,
                        Range.between(0, Duration.ofDays(1).toMillis()),
                        MEDIUM,
                        "How long a row waits before its commit starts.")
                .define(
                        RETRY_FOR,
                        LONG,
                        300_000L,
                        Range.between(0, Duration.ofDays(365).toMillis()),
                        LOW,
                        "How long commits are tried again while the store fails, before the task fails.")
                .define(
                        MEMORY,
                        LONG,
                        null,
                        LOW,
                        "The memory budget of each task. By default all of a worker's tasks have one share of its heap.")
                .define(
                        SCHEMA,
                        STRING,
                        null,
                        each(Sql::schema),
                        MEDIUM,
                        "The columns of a missing table, in SQL. By default they come from the first records.")
                .define(
                        PARTITION_BY,
                        STRING,
                        null,
                        each(Sql::formulas),
                        MEDIUM,
                        "The partitions of a missing table, such as region, dt=date(ts).")
                .define(SORT_BY, STRING, null, each(Sql::sortKeys), LOW, "The sort order of a missing table.")
                .define(
                        SAME_TOPICS,
                        LIST,
                        "",
                        LOW,
                        "If Silt asks about a topic's new id: the ids under which to go on from the stored offsets.")
                .define(NEW_TOPICS, LIST, "", LOW, "If Silt asks about a topic's new id: the ids of new topics.");
    }

    static Config validate(Map<String, String> given) {
        Map<String, ConfigValue> values = definition().validateAll(given);
        if (values.values().stream().allMatch(value -> value.errorMessages().isEmpty())) {
            problems(given, definition().parse(given))
                    .forEach((name, problem) ->
                            values.computeIfAbsent(name, ConfigValue::new).addErrorMessage(problem));
        }
        return new Config(new ArrayList<>(values.values()));
    }

    /** Rewrites an error message from the library so that it names this sink's settings instead of Java calls. */
    static String withSettings(String message) {
        return message.replace("upsertOn(...)", UPSERT_ON)
                .replace("sequenceBy(...)", SEQUENCE_BY)
                .replace("deleteWhen(...)", DELETE_WHEN)
                .replace("skipTombstones()", SKIP_TOMBSTONES + "=true")
                .replace("newFields(ADD)", NEW_FIELDS + "=add")
                .replace(
                        "Name a dead-letter table with deadLetters(...)",
                        "Set errors.tolerance=all and errors.deadletterqueue.topic.name")
                .replaceAll("sameTopic\\(\"(.*?)\"\\)", SAME_TOPICS + "=$1")
                .replaceAll("newTopic\\(\"(.*?)\"\\)", NEW_TOPICS + "=$1");
    }

    boolean isDebezium() {
        return getString(FORMAT).equals(DEBEZIUM);
    }

    /** Whether transforms may give a record another topic than it came from. */
    boolean hasTransforms() {
        return !String.valueOf(originals().getOrDefault("transforms", "")).isBlank();
    }

    Map<String, Object> kafka() {
        return originalsWithPrefix(KAFKA);
    }

    TopicIds topicIds() {
        return new TopicIds(Set.copyOf(getList(SAME_TOPICS)), Set.copyOf(getList(NEW_TOPICS)));
    }

    SiltContext context() {
        SiltContext context = SiltContext.defaults().withStorageOptions(withPrefix(STORAGE));
        return getLong(MEMORY) == null ? context : context.withMemoryBudget(getLong(MEMORY));
    }

    /** The appender of a table, which is created now if the settings have its schema. */
    AppenderBuilder appender(String location, SiltContext context) {
        if (getString(SCHEMA) != null) {
            CreateBuilder create = DeltaTable.create(location, getString(SCHEMA))
                    .property("delta.autoOptimize.autoCompact", "true")
                    .context(context);
            define(create);
            create.ifNotExists().run();
        }
        AppenderBuilder appender = DeltaTable.at(location, context)
                .appender()
                .maxDelay(Duration.ofMillis(getLong(MAX_DELAY)))
                .retryFor(Duration.ofMillis(getLong(RETRY_FOR)))
                .upsertOn(getList(UPSERT_ON).toArray(String[]::new));
        if (!getList(SEQUENCE_BY).isEmpty()) {
            appender.sequenceBy(getList(SEQUENCE_BY).toArray(String[]::new));
        }
        return getString(DELETE_WHEN) == null ? appender : appender.deleteWhen(getString(DELETE_WHEN));
    }

    MessageOptions messageOptions() {
        MessageOptions options = withColumns(getList(METADATA_COLUMNS)).create(this::define);
        if (getString(NEW_FIELDS) != null) {
            options.newFields(NewFields.valueOf(getString(NEW_FIELDS).toUpperCase(Locale.ROOT)));
        }
        return getBoolean(SKIP_TOMBSTONES) ? options.skipTombstones() : options;
    }

    private void define(CreateBuilder create) {
        if (getString(PARTITION_BY) != null) {
            create.partitionBy(getString(PARTITION_BY));
        }
        if (getString(SORT_BY) != null) {
            create.sortBy(getString(SORT_BY));
        }
        withPrefix(PROPERTY).forEach(create::property);
    }

    private Map<String, String> withPrefix(String prefix) {
        Map<String, String> found = new HashMap<>();
        originalsWithPrefix(prefix).forEach((name, value) -> found.put(name, String.valueOf(value)));
        return found;
    }

    private static MessageOptions withColumns(List<?> entries) {
        MessageOptions options = new MessageOptions();
        for (Object entry : entries) {
            String[] words = entry.toString().split("\\s*=\\s*", 2);
            MetadataColumn part = Stream.of(MetadataColumn.values())
                    .filter(known -> known.name().equalsIgnoreCase(words[0]))
                    .findFirst()
                    .orElseThrow(() -> new InvalidCallException(
                            "\"" + words[0] + "\" is not key, headers, topic, partition, offset or timestamp."));
            options.column(part, words.length == 2 ? words[1] : part.defaultName());
        }
        return options;
    }

    /** Finds the settings that are unknown or inconsistent with others, and returns a message for each. */
    private static Map<String, String> problems(Map<String, String> given, Map<String, ?> values) {
        Map<String, String> problems = new TreeMap<>();
        Set<String> known = definition().names();
        for (String name : given.keySet()) {
            if (name.startsWith("silt.")
                    && !known.contains(name)
                    && Stream.of(KAFKA, STORAGE, PROPERTY).noneMatch(name::startsWith)) {
                problems.put(name, "There is no such setting. Check its spelling.");
            }
        }
        if (String.valueOf(values.get(TABLE)).contains(Routes.FIELD) != isSet(values.get(ROUTE_FIELD))) {
            problems.put(ROUTE_FIELD, "It goes together with " + Routes.FIELD + " in " + TABLE + ".");
        }
        for (String name : List.of(SEQUENCE_BY, DELETE_WHEN, SKIP_TOMBSTONES)) {
            if (isSet(values.get(name)) && DEBEZIUM.equals(values.get(FORMAT))) {
                problems.put(name, "It would be ignored, since Debezium's events tell their order and their deletes.");
            } else if (isSet(values.get(name)) && !isSet(values.get(UPSERT_ON))) {
                problems.put(name, "It goes only with " + UPSERT_ON + ".");
            }
        }
        if (isSet(values.get(ROUTE_FIELD))
                && isSet(values.get(UPSERT_ON))
                && !isSet(values.get(SKIP_TOMBSTONES))
                && !DEBEZIUM.equals(values.get(FORMAT))) {
            problems.put(SKIP_TOMBSTONES, "It must be true, since a tombstone has no field that could name its table.");
        }
        if (values.get(MEMORY) instanceof Long bytes && bytes <= 0) {
            problems.put(MEMORY, "It must be positive.");
        }
        try {
            withColumns((List<?>) Objects.requireNonNull(values.get(METADATA_COLUMNS)));
        } catch (InvalidCallException e) {
            problems.put(METADATA_COLUMNS, String.valueOf(e.getMessage()));
        }
        return problems;
    }

    private static boolean isSet(@Nullable Object value) {
        return value != null && !value.equals(false) && !value.equals(List.of());
    }

    /** Checks a text, or each of a list, with one of Silt's parsers. */
    private static ConfigDef.Validator each(Consumer<String> parser) {
        return (name, value) -> {
            try {
                for (Object text : value instanceof List<?> list ? list : value == null ? List.of() : List.of(value)) {
                    parser.accept(text.toString());
                }
            } catch (SiltException e) {
                throw new ConfigException(name, value, e.getMessage());
            }
        };
    }
}
