package dev.silt.cli;

import dev.silt.compaction.health.Figures;
import dev.silt.kafka.IngestResult;
import dev.silt.kafka.KafkaIngest;
import dev.silt.kafka.RecordFormat;
import dev.silt.kafka.Topics;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.CreateBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import dev.silt.table.ingest.NewFields;
import dev.silt.table.messages.MessageFormat;
import dev.silt.table.messages.MessageOptions;
import dev.silt.table.messages.MessageWriter;
import dev.silt.table.messages.MessageWriter.Totals;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Streams into a table: from Kafka through {@link KafkaIngest}, or from standard input through {@link LineFeed}. */
@Command(
        name = "silt ingest",
        description = "Streams the messages of Kafka topics, or lines of standard input, into a table.")
final class IngestCommand extends TableCommand {
    /** In the table's location, it stands for each topic's name. */
    private static final String EACH_TOPIC = "{topic}";

    private static final List<String> ONLY_FOR_READING = List.of(
            "--source",
            "--start",
            "--start-offsets",
            "--start-from-spark",
            "--until-caught-up",
            "--skip-lost",
            "--same-topic",
            "--new-topic");

    @Parameters(
            index = "1",
            paramLabel = "TOPIC",
            description =
                    "Topics with commas between, or - for standard input. With {topic} in TABLE, each has a table.")
    String topic = "";

    @Mixin
    MessageFormatOptions formatOptions = new MessageFormatOptions();

    @Option(
            names = "--new-fields",
            order = 3,
            paramLabel = "WHAT",
            description = "add, ignore or reject fields that the table lacks. Default: reject.")
    @Nullable
    NewFields newFields;

    @Option(
            names = "--source",
            order = 4,
            paramLabel = "NAME",
            description = "Names standard input, so that a rerun skips the lines that are stored.")
    @Nullable
    String source;

    @Option(
            names = "--dead-letters",
            order = 5,
            paramLabel = "TABLE",
            description = "Put bad messages here and go on. By default one stops the run.")
    @Nullable
    String deadLetters;

    @Option(names = "--replay", order = 6, description = "Read nothing new, but store the dead letters that now fit.")
    boolean replay;

    @Option(
            names = "--max-delay",
            order = 8,
            paramLabel = "TIME",
            converter = Amounts.Time.class,
            description = "How long a row waits for its commit. Default: 0.5s.")
    @Nullable
    Duration maxDelay;

    @Option(names = "--upsert-on", order = 9, paramLabel = "A,B", description = "Replace the row with the same key.")
    @Nullable
    String upsertOn;

    @Mixin
    MaskOption masks = new MaskOption();

    @Mixin
    UpsertOptions upsert = new UpsertOptions();

    @Option(
            names = "--schema",
            order = 12,
            paramLabel = "DDL",
            description = "The columns of a missing table. By default the first messages give them.")
    @Nullable
    String schema;

    @Option(names = "--partition-by", order = 13, paramLabel = "A,B=SQL", description = "The partitions of that table.")
    @Nullable
    String partitionBy;

    @Option(names = "--sort-by", order = 14, paramLabel = "A,B", description = "The sort order of that table.")
    @Nullable
    String sortBy;

    @Option(names = "--property", order = 15, paramLabel = "K=V", description = "A property of that table.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Mixin(name = "topics")
    TopicOptions topicOptions = new TopicOptions();

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    void run(Terminal terminal) {
        require(
                upsertOn != null || (upsert.sequenceBy == null && upsert.deleteWhen == null),
                "--sequence-by and --delete-when go only with --upsert-on.");
        require(deadLetters == null || !deadLetters.contains(EACH_TOPIC), "All topics share one dead-letter table.");
        if (replay) {
            require(deadLetters != null, "--replay needs --dead-letters.");
            refuse(ONLY_FOR_READING, " would be ignored, since --replay reads only dead letters.");
        }
        Totals result = topic.equals("-") ? readLines(terminal) : readTopics();
        report(terminal, summary(result), Metrics.of(result));
    }

    private String summary(Totals result) {
        String letters = Figures.count(result.deadLetters(), "dead letter") + (replay ? " again" : "");
        String start = result.version() < 0
                ? "No table was created: stored "
                : location.contains(EACH_TOPIC) ? "Stored " : "Version " + result.version() + ": stored ";
        return start + Figures.count(result.rows(), "row") + " in " + Figures.count(result.commits(), "commit")
                + (result.deadLetters() == 0 ? "" : ", and " + letters + ",") + " in " + Amounts.seconds(elapsed())
                + ".";
    }

    private void refuse(List<String> options, String reason) {
        CommandLine.ParseResult given =
                Objects.requireNonNull(spec).commandLine().getParseResult();
        options.forEach(option -> require(!given.hasMatchedOption(option), option + reason));
    }

    private Totals readLines(Terminal terminal) {
        CommandSpec forTopics =
                Objects.requireNonNull(Objects.requireNonNull(spec).mixins().get("topics"));
        refuse(forTopics.options().stream().map(OptionSpec::longestName).toList(), " goes only with a topic.");
        require(!location.contains(EACH_TOPIC), "A table with " + EACH_TOPIC + " goes only with a topic.");
        require(source == null || !source.isBlank(), "--source needs a name.");
        MessageFormat format = formatOptions.forLines();
        MessageWriter writer = new MessageWriter(
                appender(location, context()),
                format,
                new MessageOptions()
                        .deadLetters(deadLetters)
                        .newFields(newFields)
                        .create(this::define));
        try (writer) {
            if (replay) {
                writer.replay(Objects::isNull);
            } else {
                new LineFeed(terminal.in(), source, writer).run();
            }
        }
        return writer.totals();
    }

    private Totals readTopics() {
        require(source == null, "--source goes only with standard input. A topic's offsets are always stored.");
        Map<String, String> settings = topicOptions.settings();
        String servers = settings.getOrDefault("bootstrap.servers", "");
        boolean perTopic = location.contains(EACH_TOPIC);
        require(
                !servers.isBlank() || (replay && !perTopic),
                "A topic needs --brokers, as in --brokers broker:9092. For standard input, give -.");
        RecordFormat format = formatOptions.forTopic(settings);
        Topics topics = topicOptions.topics(topic);
        SiltContext context = context();
        KafkaIngest ingest = perTopic
                ? KafkaIngest.perTopic(
                        servers, group(context), topics, name -> appender(location.replace(EACH_TOPIC, name), context))
                : KafkaIngest.of(servers, topics, appender(location, context));
        settings.forEach(ingest::setting);
        ingest.format(format).createWith(this::define);
        if (deadLetters != null) {
            ingest.deadLetters(deadLetters);
        }
        if (newFields != null) {
            ingest.newFields(newFields);
        }
        topicOptions.applyTo(ingest);
        IngestResult stored = replay ? ingest.replayDeadLetters() : ingest.run();
        return new Totals(stored.rows(), stored.deadLetters(), stored.commits(), stored.version());
    }

    /**
     * The default consumer group. It derives from the location, so all processes that write the same tables share it.
     */
    private String group(SiltContext context) {
        String tables =
                DeltaTable.at(location.replace(EACH_TOPIC, "topic"), context).location();
        return "silt-" + UUID.nameUUIDFromBytes(tables.getBytes(StandardCharsets.UTF_8));
    }

    private AppenderBuilder appender(String table, SiltContext context) {
        AppenderBuilder appender =
                (schema == null ? DeltaTable.at(table, context) : create(table, schema, context)).appender();
        if (upsertOn != null) {
            appender.upsertOn(CommaList.split(upsertOn).toArray(new String[0]));
        }
        if (upsert.sequenceBy != null) {
            appender.sequenceBy(upsert.sequenceBy);
        }
        if (upsert.deleteWhen != null) {
            appender.deleteWhen(upsert.deleteWhen);
        }
        masks.applyTo(appender::mask);
        if (maxDelay != null) {
            appender.maxDelay(maxDelay);
        }
        return appender;
    }

    private DeltaTable create(String table, String columns, SiltContext context) {
        CreateBuilder create = DeltaTable.create(table, columns)
                .property("delta.autoOptimize.autoCompact", "true")
                .context(context);
        define(create);
        return create.ifNotExists().run();
    }

    private void define(CreateBuilder create) {
        if (partitionBy != null) {
            create.partitionBy(CommaList.split(partitionBy).toArray(new String[0]));
        }
        if (sortBy != null) {
            create.sortBy(CommaList.split(sortBy).toArray(new String[0]));
        }
        properties.forEach(create::property);
    }
}
