package dev.silt.services;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/** A real Kafka broker in this process, which listens on loopback only. Its user brings {@code kafka_2.13}. */
public final class Broker implements AutoCloseable {
    public final String address = "127.0.0.1:" + freePort();
    public final Admin admin;
    private final KafkaRaftServer server;

    public Broker(Path folder) throws IOException {
        // The broker cannot read its own settings in the Turkish locale that the tests start with.
        Locale.setDefault(Locale.ROOT);
        String controller = "127.0.0.1:" + freePort();
        Path file = Files.writeString(folder.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=1
                listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
                advertised.listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
                controller.quorum.voters=1@%2$s
                controller.listener.names=CONTROLLER
                log.dirs=%3$s
                log.cleaner.enable=false
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                group.initial.rebalance.delay.ms=0
                group.min.session.timeout.ms=500
                """.formatted(
                        address, controller, folder.resolve("data").toString().replace('\\', '/')));
        StorageTool.execute(
                new String[] {"format", "--cluster-id=" + Uuid.randomUuid(), "--config", file.toString()},
                new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
        Properties settings = Utils.loadProps(file.toString());
        server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        server.startup();
        admin = Admin.create(Map.of("bootstrap.servers", address));
    }

    /**
     * Runs a broker for a test whose own class path has another version of Kafka. It takes a folder and a topic to create,
     * prints its address, and ends when its standard input does.
     */
    public static void main(String[] arguments) throws Exception {
        try (Broker broker = new Broker(Path.of(arguments[0]))) {
            broker.createTopic(arguments[1], 1);
            System.out.println(broker.address);
            System.in.readAllBytes();
        }
    }

    public void createTopic(String name, int partitions) throws Exception {
        admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                .all()
                .get();
        // The controller answers before the broker has heard of the topic.
        while (!admin.listTopics().names().get().contains(name)) {
            Thread.sleep(10);
        }
    }

    public KafkaProducer<String, String> producer(Map<String, Object> settings) {
        Map<String, Object> all = new HashMap<>(settings);
        all.put("bootstrap.servers", address);
        return new KafkaProducer<>(all, new StringSerializer(), new StringSerializer());
    }

    @Override
    public void close() {
        admin.close();
        server.shutdown();
        server.awaitShutdown();
    }

    private static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
