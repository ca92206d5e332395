package dev.silt.services;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One MinIO server for this process, started on first use, with one bucket. */
public final class Minio {
    public static final String BUCKET = "lake";
    public static final String KMS_KEY = "made-up-kms-key";

    private static final int READY_CHECKS = 1200;
    private static final OnFirstUse SERVER = new OnFirstUse(Minio::start);

    private static volatile @Nullable LocalServer running;

    private Minio() {}

    public static Endpoint endpoint() {
        return SERVER.endpoint();
    }

    /** Kills the server, so that its port refuses connections until {@link #restart}. */
    public static void kill() {
        Objects.requireNonNull(running, "MinIO has not been started.").kill();
    }

    /** Starts a killed server again, on the same port and with the objects that it had. */
    public static void restart() throws IOException {
        start();
    }

    /** A location in the bucket that nothing uses yet. */
    public static String newLocation(String scheme) {
        return scheme + "://" + BUCKET + "/" + UUID.randomUUID();
    }

    private static Endpoint start() throws IOException {
        LocalServer server = running == null ? new LocalServer() : running;
        running = server;
        Path data = server.folder.resolve("data");
        Files.createDirectories(data.resolve(BUCKET));
        server.start(
                "minio",
                List.of(
                        "server",
                        data.toString(),
                        "--address",
                        LocalServer.HOST + ":" + server.port,
                        "--certs-dir",
                        server.folder.resolve("certs").toString()),
                Map.of(
                        "MINIO_ROOT_USER",
                        Endpoint.ACCESS_KEY,
                        "MINIO_ROOT_PASSWORD",
                        Endpoint.SECRET_KEY,
                        "MINIO_KMS_SECRET_KEY",
                        KMS_KEY + ":" + "A".repeat(43) + "=",
                        "MINIO_BROWSER",
                        "off",
                        "MINIO_UPDATE",
                        "off"));
        Endpoint started = new Endpoint(server.port);
        for (int check = 0; check < READY_CHECKS; check++) {
            URI health = URI.create(started.url() + "/minio/health/cluster");
            if (((HttpURLConnection) health.toURL().openConnection()).getResponseCode() == HttpURLConnection.HTTP_OK) {
                return started;
            }
            LockSupport.parkNanos(50_000_000);
        }
        throw new IOException("MinIO did not become ready.");
    }
}
