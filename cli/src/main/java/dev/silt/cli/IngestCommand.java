package dev.silt.cli;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.compaction.health.Figures;
import dev.silt.kafka.IngestResult;
import dev.silt.kafka.KafkaIngest;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.CreateBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.messages.MessageWriter;
import dev.silt.table.messages.MessageWriter.Totals;
import dev.silt.text.JsonMessages;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "silt ingest",
        description = "Streams JSON messages from a Kafka topic, or lines of standard input, into a table.")
final class IngestCommand extends TableCommand {
    @Parameters(index = "1", paramLabel = "TOPIC", description = "A topic, or - for standard input.")
    String topic = "";

    @Option(names = "--brokers", order = 1, paramLabel = "HOST:PORT", description = "Kafka's bootstrap servers.")
    @Nullable
    String brokers;

    @Option(
            names = "--kafka",
            order = 2,
            paramLabel = "K=V",
            description = "A setting of Kafka's consumer, such as group.id. It can be repeated.")
    Map<String, String> kafka = new LinkedHashMap<>();

    @Option(names = "--kafka-file", order = 3, paramLabel = "FILE", description = "A properties file of such settings.")
    @Nullable
    Path kafkaFile;

    @Option(
            names = "--until-caught-up",
            order = 4,
            description = "Stop once the table has all that is now in the topic.")
    boolean untilCaughtUp;

    @Option(names = "--skip-lost", order = 5, description = "Go on if Kafka has deleted messages that the table lacks.")
    boolean skipLost;

    @Option(
            names = "--source",
            order = 6,
            paramLabel = "NAME",
            description = "Names standard input, so that a rerun skips the lines that are stored.")
    @Nullable
    String source;

    @Option(
            names = "--dead-letters",
            order = 7,
            paramLabel = "TABLE",
            description = "Put bad messages here and go on. By default one stops the run.")
    @Nullable
    String deadLetters;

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
    UpsertOptions upsert = new UpsertOptions();

    @Option(
            names = "--schema",
            order = 12,
            paramLabel = "DDL",
            description = "Create a missing table with these columns, and with auto-compaction.")
    @Nullable
    String schema;

    @Option(names = "--partition-by", order = 13, paramLabel = "A,B=SQL", description = "The partitions of that table.")
    @Nullable
    String partitionBy;

    @Option(names = "--sort-by", order = 14, paramLabel = "A,B", description = "The sort order of that table.")
    @Nullable
    String sortBy;

    @Option(
            names = "--same-topic",
            order = 15,
            paramLabel = "ID",
            description = "If Silt asks about a topic's new id: go on from the stored offsets.")
    @Nullable
    String sameTopic;

    @Option(
            names = "--new-topic",
            order = 16,
            paramLabel = "ID",
            description = "If Silt asks about a topic's new id: read the topic from its start.")
    @Nullable
    String newTopic;

    @Override
    void run(Terminal terminal) {
        Totals result = topic.equals("-") ? readLines(terminal) : readTopic();
        report(
                terminal,
                "Version " + result.version() + ": stored " + Figures.count(result.rows(), "row") + " in "
                        + Figures.count(result.commits(), "commit")
                        + (result.deadLetters() == 0
                                ? ""
                                : ", and " + Figures.count(result.deadLetters(), "dead letter") + ",")
                        + " in " + Amounts.seconds(elapsed()) + ".",
                Metrics.of(result));
    }

    private Totals readLines(Terminal terminal) {
        require(
                brokers == null && kafka.isEmpty() && kafkaFile == null && !untilCaughtUp && !skipLost,
                "--brokers, --kafka, --kafka-file, --until-caught-up and --skip-lost go only with a topic.");
        require(sameTopic == null && newTopic == null, "--same-topic and --new-topic go only with a topic.");
        require(source == null || !source.isBlank(), "--source needs a name.");
        MessageWriter writer = new MessageWriter(appender(), JsonMessages::parse, deadLetters);
        try (writer) {
            new LineFeed(terminal.in(), source, writer).run();
        }
        return writer.totals();
    }

    private Totals readTopic() {
        require(source == null, "--source goes only with standard input. A topic's offsets are always stored.");
        Map<String, String> settings = settings();
        String servers = brokers != null ? brokers : settings.getOrDefault("bootstrap.servers", "");
        require(
                !servers.isBlank(),
                "A topic needs --brokers, as in --brokers broker:9092. For standard input, give -.");
        settings.remove("bootstrap.servers");
        KafkaIngest ingest = KafkaIngest.of(servers, topic, appender());
        settings.forEach(ingest::setting);
        if (deadLetters != null) {
            ingest.deadLetters(deadLetters);
        }
        if (untilCaughtUp) {
            ingest.untilCaughtUp();
        }
        if (skipLost) {
            ingest.skipLostMessages();
        }
        if (sameTopic != null) {
            ingest.sameTopic(sameTopic);
        }
        if (newTopic != null) {
            ingest.newTopic(newTopic);
        }
        IngestResult stored = ingest.run();
        return new Totals(stored.rows(), stored.deadLetters(), stored.commits(), stored.version());
    }

    private Map<String, String> settings() {
        Properties file = new Properties();
        if (kafkaFile != null) {
            try (Reader reader = Files.newBufferedReader(kafkaFile)) {
                file.load(reader);
            } catch (IOException e) {
                throw StorageException.of("read " + kafkaFile, e);
            }
        }
        Map<String, String> settings = new HashMap<>();
        file.stringPropertyNames().forEach(key -> settings.put(key, file.getProperty(key)));
        settings.putAll(kafka);
        return settings;
    }

    private AppenderBuilder appender() {
        require(
                upsertOn != null || (upsert.sequenceBy == null && upsert.deleteWhen == null),
                "--sequence-by and --delete-when go only with --upsert-on.");
        AppenderBuilder appender = table().appender();
        if (upsertOn != null) {
            appender.upsertOn(CommaList.split(upsertOn).toArray(new String[0]));
        }
        if (upsert.sequenceBy != null) {
            appender.sequenceBy(upsert.sequenceBy);
        }
        if (upsert.deleteWhen != null) {
            appender.deleteWhen(upsert.deleteWhen);
        }
        if (maxDelay != null) {
            appender.maxDelay(maxDelay);
        }
        return appender;
    }

    private DeltaTable table() {
        DeltaTable table = DeltaTable.at(location, context());
        if (schema == null) {
            require(partitionBy == null && sortBy == null, "--partition-by and --sort-by go only with --schema.");
            if (!table.exists()) {
                throw new InvalidCallException("There is no table at " + table.location()
                        + ". Give --schema to create it, or write a sample of the messages with silt write.");
            }
            return table;
        }
        CreateBuilder create = DeltaTable.create(location, schema)
                .property("delta.autoOptimize.autoCompact", "true")
                .context(table.context());
        if (partitionBy != null) {
            create.partitionBy(CommaList.split(partitionBy).toArray(new String[0]));
        }
        if (sortBy != null) {
            create.sortBy(CommaList.split(sortBy).toArray(new String[0]));
        }
        return create.ifNotExists().run();
    }
}
