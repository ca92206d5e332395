package dev.silt.cli;

import dev.silt.debezium.DebeziumFormat;
import dev.silt.debezium.JsonEvents;
import dev.silt.kafka.RecordFormat;
import dev.silt.kafka.SchemaRegistry;
import dev.silt.table.messages.Message;
import dev.silt.table.messages.MessageFormat;
import dev.silt.table.messages.MessageRows;
import dev.silt.text.JsonMessages;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How the messages of {@code silt ingest} are encoded. */
final class MessageFormatOptions {
    /** Confluent's names for the registry settings, so that existing properties files work unchanged. */
    private static final String URL = "schema.registry.url";

    private static final String USER_INFO = "basic.auth.user.info";
    private static final String CREDENTIALS_SOURCE = "basic.auth.credentials.source";

    enum Format {
        JSON,
        AVRO,
        DEBEZIUM
    }

    @Option(names = "--format", order = 1, paramLabel = "F", description = "json, avro or debezium. Default: json.")
    Format format = Format.JSON;

    @Option(
            names = "--schema-registry",
            order = 2,
            paramLabel = "URL",
            description = "For Avro. Put basic.auth.user.info=USER:PASSWORD into the --kafka-file.")
    @Nullable
    String registryUrl;

    /**
     * The format of a topic's messages. It removes the registry's settings from {@code settings}, leaving the
     * consumer's.
     */
    RecordFormat forTopic(Map<String, String> settings) {
        SchemaRegistry registry = registry(settings);
        return switch (format) {
            case JSON -> {
                Subcommand.require(
                        registry == null, "A schema registry would be ignored without --format avro or debezium.");
                yield RecordFormat.json();
            }
            case DEBEZIUM -> registry == null ? RecordFormat.debezium() : RecordFormat.debezium(registry);
            case AVRO -> {
                if (registry == null) {
                    throw new UsageException("--format avro needs --schema-registry.");
                }
                yield RecordFormat.avro(registry);
            }
        };
    }

    /** The format of standard input. */
    MessageFormat forLines() {
        Subcommand.require(registryUrl == null, "--schema-registry goes only with a topic.");
        return switch (format) {
            case JSON ->
                (feed, lines, to) -> new MessageRows(
                        JsonMessages.of(lines.stream().map(Message::value).toList(), to::takes), null);
            case DEBEZIUM -> new DebeziumFormat(new JsonEvents());
            case AVRO ->
                throw new UsageException("--format avro goes only with a topic. For an Avro file, use silt write.");
        };
    }

    private @Nullable SchemaRegistry registry(Map<String, String> settings) {
        String inSettings = settings.remove(URL);
        String url = registryUrl != null ? registryUrl : inSettings;
        String userInfo = settings.remove(USER_INFO);
        String source = settings.remove(CREDENTIALS_SOURCE);
        Subcommand.require(
                source == null || source.equals(userInfo == null ? "URL" : "USER_INFO"),
                CREDENTIALS_SOURCE + " can be URL, or USER_INFO together with " + USER_INFO + ".");
        if (url == null) {
            Subcommand.require(userInfo == null && source == null, USER_INFO + " goes only with --schema-registry.");
            return null;
        }
        SchemaRegistry registry = SchemaRegistry.at(url);
        if (userInfo == null) {
            return registry;
        }
        int colon = userInfo.indexOf(':');
        Subcommand.require(colon > 0, USER_INFO + " must be USER:PASSWORD.");
        return registry.basicAuth(userInfo.substring(0, colon), userInfo.substring(colon + 1));
    }
}
