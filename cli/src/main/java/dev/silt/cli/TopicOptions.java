package dev.silt.cli;

import dev.silt.columnar.StorageException;
import dev.silt.kafka.KafkaIngest;
import dev.silt.kafka.StartPosition;
import dev.silt.kafka.Topics;
import dev.silt.table.ingest.MetadataColumn;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code silt ingest} that go only with topics. */
final class TopicOptions {
    @Option(names = "--brokers", order = 20, paramLabel = "HOST:PORT", description = "Kafka's bootstrap servers.")
    @Nullable
    String brokers;

    @Option(
            names = "--kafka",
            order = 21,
            paramLabel = "K=V",
            description = "A setting of Kafka's consumer, such as group.id. It can be repeated.")
    Map<String, String> kafka = new LinkedHashMap<>();

    @Option(
            names = "--kafka-file",
            order = 22,
            paramLabel = "FILE",
            description = "A properties file of such settings.")
    @Nullable
    Path kafkaFile;

    @Option(names = "--pattern", order = 23, description = "TOPIC is a regular expression for whole names.")
    boolean pattern;

    @Option(
            names = "--metadata",
            order = 24,
            paramLabel = "A,B=NAME",
            description = "Store key, headers, topic, partition, offset or timestamp, as _kafka_A or as NAME.")
    @Nullable
    String metadata;

    @Option(names = "--skip-tombstones", order = 25, description = "In an upsert, do not let them delete their keys.")
    boolean skipTombstones;

    @Option(
            names = "--start",
            order = 26,
            paramLabel = "WHERE",
            description = "If the table has no offset: earliest, latest or a time. Default: earliest.")
    @Nullable
    String start;

    @Option(names = "--start-offsets", order = 27, paramLabel = "T:P=N,...", description = "Or start at these offsets.")
    @Nullable
    String startOffsets;

    @Option(
            names = "--start-from-spark",
            order = 28,
            paramLabel = "DIR",
            description = "Or where the Spark query with this checkpoint folder stopped.")
    @Nullable
    String sparkCheckpoint;

    @Option(
            names = "--until-caught-up",
            order = 29,
            description = "Stop once the table has all that is now in the topic.")
    boolean untilCaughtUp;

    @Option(
            names = "--skip-lost",
            order = 30,
            description = "Go on if Kafka has deleted messages that the table lacks.")
    boolean skipLost;

    @Option(
            names = "--same-topic",
            order = 31,
            paramLabel = "ID",
            description = "If Silt asks about a topic's new id: go on from the stored offsets.")
    List<String> sameTopic = new ArrayList<>();

    @Option(
            names = "--new-topic",
            order = 32,
            paramLabel = "ID",
            description = "If Silt asks about a topic's new id: read the topic from its start.")
    List<String> newTopic = new ArrayList<>();

    Topics topics(String argument) {
        return pattern ? Topics.matching(argument) : Topics.of(argument.split(",", -1));
    }

    /** The consumer's settings: those of the file, then of {@code --kafka}, then {@code --brokers}. */
    Map<String, String> settings() {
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
        if (brokers != null) {
            settings.put("bootstrap.servers", brokers);
        }
        return settings;
    }

    void applyTo(KafkaIngest ingest) {
        for (String column : metadata == null ? List.<String>of() : CommaList.split(metadata)) {
            String[] partAndName = column.split("=", 2);
            MetadataColumn part = Stream.of(MetadataColumn.values())
                    .filter(each -> each.name().equalsIgnoreCase(partAndName[0].strip()))
                    .findFirst()
                    .orElseThrow(() -> new UsageException("--metadata takes key, headers, topic, partition, offset"
                            + " and timestamp, not \"" + partAndName[0] + "\"."));
            ingest.metadataColumn(part, partAndName.length == 1 ? part.defaultName() : partAndName[1].strip());
        }
        ingest.startAt(startPosition());
        if (skipTombstones) {
            ingest.skipTombstones();
        }
        if (untilCaughtUp) {
            ingest.untilCaughtUp();
        }
        if (skipLost) {
            ingest.skipLostMessages();
        }
        sameTopic.forEach(ingest::sameTopic);
        newTopic.forEach(ingest::newTopic);
    }

    private StartPosition startPosition() {
        Subcommand.require(
                Stream.of(start, startOffsets, sparkCheckpoint)
                                .filter(Objects::nonNull)
                                .count()
                        <= 1,
                "Give only one of --start, --start-offsets and --start-from-spark.");
        if (sparkCheckpoint != null) {
            return StartPosition.sparkCheckpoint(sparkCheckpoint);
        }
        if (startOffsets != null) {
            return StartPosition.offsets(offsets(startOffsets));
        }
        if (start == null || start.equalsIgnoreCase("earliest")) {
            return StartPosition.earliest();
        }
        return start.equalsIgnoreCase("latest")
                ? StartPosition.latest()
                : StartPosition.at(Subcommand.instant(start, "--start is earliest, latest or"));
    }

    private static Map<TopicPartition, Long> offsets(String list) {
        Pattern form = Pattern.compile("([^:]+):(\\d{1,9})=(\\d{1,18})");
        Map<TopicPartition, Long> offsets = new HashMap<>();
        for (String item : list.split(",", -1)) {
            Matcher parts = form.matcher(item.strip());
            Subcommand.require(
                    parts.matches(),
                    "--start-offsets takes TOPIC:PARTITION=OFFSET, as in events:0=120,events:1=95, not \"" + item
                            + "\".");
            TopicPartition partition = new TopicPartition(parts.group(1), Integer.parseInt(parts.group(2)));
            Subcommand.require(
                    offsets.put(partition, Long.parseLong(parts.group(3))) == null,
                    "--start-offsets names " + partition + " twice.");
        }
        return offsets;
    }
}
