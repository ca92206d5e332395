package dev.silt.interop.debezium;

import dev.silt.services.Postgres;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A Connect worker that runs Debezium, and the sink from its zip. None of Silt is on its class path. */
final class ConnectWorker {
    static final String TOPIC = "shop.public.items";
    static final String GROUP = "connect-sink";
    static final int TASKS = 3;
    private static final String OFFSETS = "offsets";

    private ConnectWorker() {}

    static Program start(Path folder, String brokers, int postgresPort, Path table) throws IOException {
        Path plugins = folder.resolve("plugins");
        unzipPlugin(plugins);
        Path worker = Files.writeString(
                folder.resolve("worker.properties"), """
                bootstrap.servers=%s
                listeners=http://127.0.0.1:0
                rest.advertised.host.name=127.0.0.1
                plugin.path=%s
                plugin.discovery=service_load
                offset.storage.file.filename=%s
                offset.flush.interval.ms=3000
                key.converter=org.apache.kafka.connect.json.JsonConverter
                value.converter=org.apache.kafka.connect.json.JsonConverter
                consumer.session.timeout.ms=4000
                consumer.heartbeat.interval.ms=300
                """.formatted(brokers, plugins, folder.resolve(OFFSETS)));
        Path source =
                Files.writeString(folder.resolve("source.properties"), """
                name=source
                connector.class=io.debezium.connector.postgresql.PostgresConnector
                database.hostname=127.0.0.1
                database.port=%s
                database.user=%s
                database.dbname=postgres
                plugin.name=pgoutput
                topic.prefix=shop
                skipped.operations=none
                poll.interval.ms=50
                """.formatted(postgresPort, Postgres.USER));
        Path sink = Files.writeString(folder.resolve("sink.properties"), """
                name=sink
                connector.class=dev.silt.connect.SiltSinkConnector
                tasks.max=%s
                topics=%s
                silt.kafka.bootstrap.servers=%s
                silt.format=debezium
                silt.table=%s
                silt.max.delay.ms=200
                """.formatted(TASKS, TOPIC, brokers, table));
        String withoutSilt = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> entry.endsWith(".jar")
                        && !Path.of(entry).getFileName().toString().startsWith("silt-"))
                .collect(Collectors.joining(File.pathSeparator));
        return new Program(
                "worker",
                withoutSilt,
                "org.apache.kafka.connect.cli.ConnectStandalone",
                List.of(worker.toString(), source.toString(), sink.toString()));
    }

    /** Whether the worker's file of offsets has a position that Debezium reached after its snapshot. */
    static boolean hasSavedPosition(Path folder) throws IOException {
        Path offsets = folder.resolve(OFFSETS);
        return Files.exists(offsets)
                && Files.readString(offsets, StandardCharsets.ISO_8859_1).contains("lsn_commit");
    }

    private static void unzipPlugin(Path plugins) throws IOException {
        try (Stream<Path> built = Files.list(Path.of("../../connectors/kafka-connect/target"));
                ZipFile zip = new ZipFile(built.filter(file -> file.toString().endsWith(".zip"))
                        .findFirst()
                        .orElseThrow()
                        .toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (!entry.isDirectory()) {
                    Path file = plugins.resolve(entry.getName());
                    Files.createDirectories(file.getParent());
                    try (InputStream content = zip.getInputStream(entry)) {
                        Files.copy(content, file);
                    }
                }
            }
        }
    }
}
