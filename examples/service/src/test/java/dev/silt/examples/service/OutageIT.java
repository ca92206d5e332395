package dev.silt.examples.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.services.Minio;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.SpringBootVersion;

/** The packaged jar under load, on a MinIO that is killed and started again. Its log is {@code target/service.log}. */
@Tag("services")
@Timeout(300)
class OutageIT {
    private static final Path JAR = Path.of("target", "silt-service.jar");
    private static final int CLIENTS = 8;
    private static final int ROWS_PER_REQUEST = 50;

    private final String location = Minio.newLocation("s3");
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> clients = new ArrayList<>();
    private volatile boolean finishing;
    private Process service;
    private Http http;

    @BeforeEach
    void startService() throws Exception {
        try (JarFile jar = new JarFile(JAR.toFile())) {
            assertThat(jar.getManifest().getMainAttributes().getValue("Spring-Boot-Version"))
                    .isEqualTo(SpringBootVersion.getVersion());
        }
        ProcessBuilder process = Minio.endpoint()
                .configure(new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:TieredStopAtLevel=1",
                        "-jar",
                        JAR.toString(),
                        "--readings.table=" + location));
        try (ServerSocket one = freeSocket();
                ServerSocket other = freeSocket()) {
            http = new Http(one.getLocalPort(), other.getLocalPort());
        }
        process.command()
                .addAll(List.of("--server.port=" + http.port(), "--management.server.port=" + http.managementPort()));
        service = process.redirectErrorStream(true)
                .redirectOutput(JAR.resolveSibling("service.log").toFile())
                .start();
        await(this::isReady);
    }

    @AfterEach
    void killService() {
        threads.shutdownNow();
        service.destroyForcibly().onExit().join();
    }

    @Test
    void everyAcknowledgedRowIsStoredOnce() throws Exception {
        for (int client = 0; client < CLIENTS; client++) {
            String name = "client" + client;
            clients.add(threads.submit(() -> send(name)));
        }
        awaitMoreRows();

        Minio.kill();
        // The appender retries only once the storage has given up its own attempts, which takes some seconds.
        await(() -> !isReady());
        assertThat(http.actuator("health/liveness").statusCode()).isEqualTo(200);
        assertThat(http.actuator("info").body()).contains("RETRYING", "failure");
        Minio.restart();

        awaitMoreRows();
        assertThat(isReady()).isTrue();
        for (String meter : List.of("silt.commit", "silt.appender.rows", "silt.appender.retries")) {
            assertThat(http.actuator("metrics/" + meter).body()).containsPattern("\"COUNT\",\"value\":[1-9]");
        }
        finishing = true;
        for (Future<?> client : clients) {
            client.get();
        }
        // No orderly shutdown may be needed for a row that was acknowledged.
        killService();

        SiltContext context =
                SiltContext.defaults().withStorageOptions(Minio.endpoint().options());
        try (Stream<Reading> rows = DeltaTable.open(location, context).snapshot().scan().stream(Reading.class)) {
            assertThat(rows.map(Reading::id).sorted().toList())
                    .isEqualTo(acknowledged.stream().sorted().toList());
        }
    }

    /** Every request must succeed, those that wait through the outage too. */
    private Void send(String client) throws Exception {
        for (int request = 0; !finishing; request++) {
            String prefix = client + "-" + request + "-";
            List<String> ids = IntStream.range(0, ROWS_PER_REQUEST)
                    .mapToObj(row -> prefix + row)
                    .toList();
            HttpResponse<String> answer = http.post(ids.stream()
                    .map(id -> "{\"id\":\"" + id + "\",\"time\":\"2026-01-31T10:00:00Z\"}")
                    .collect(Collectors.joining(",", "[", "]")));
            assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
            acknowledged.addAll(ids);
        }
        return null;
    }

    private void awaitMoreRows() throws Exception {
        int wanted = acknowledged.size() + 12 * CLIENTS * ROWS_PER_REQUEST;
        await(() -> acknowledged.size() >= wanted);
    }

    private void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            assertThat(service.isAlive()).as("the service is running").isTrue();
            for (Future<?> client : clients) {
                if (client.isDone()) {
                    client.get();
                }
            }
            Thread.sleep(100);
        }
    }

    private boolean isReady() throws InterruptedException {
        try {
            return http.actuator("health/readiness").statusCode() == 200;
        } catch (IOException notListeningYet) {
            return false;
        }
    }

    private static ServerSocket freeSocket() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }
}
