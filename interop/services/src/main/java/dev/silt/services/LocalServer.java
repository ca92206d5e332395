package dev.silt.services;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server in a process of its own, with a temporary folder. Both go when this process ends. */
final class LocalServer {
    static final String HOST = "127.0.0.1";

    private static final Duration START_TIME = Duration.ofMinutes(2);

    final int port;
    final Path folder;

    private volatile @Nullable Process running;

    LocalServer() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        folder = Files.createTempDirectory("silt-service");
        Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
    }

    /** Runs a program of the folder that {@code SILT_SERVICES} names, and waits until it listens. */
    void start(String program, List<String> arguments, Map<String, String> environment) throws IOException {
        String programs = System.getenv("SILT_SERVICES");
        if (programs == null) {
            throw new IllegalStateException("Set SILT_SERVICES to the folder that interop/services/install prints.");
        }
        Path log = folder.resolve("server.log");
        ProcessBuilder builder = new ProcessBuilder(Path.of(programs, program).toString());
        builder.command().addAll(arguments);
        builder.environment().putAll(environment);
        Process process =
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        running = process;
        Instant deadline = Instant.now().plus(START_TIME);
        while (!isListening()) {
            if (!process.isAlive() || Instant.now().isAfter(deadline)) {
                throw new IOException(program + " did not start: " + Files.readString(log));
            }
            LockSupport.parkNanos(50_000_000);
        }
    }

    /** Ends the program at once. Its folder stays, so it can be started again. */
    void kill() {
        Process process = running;
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    static String endpoint(int port) {
        return "http://" + HOST + ":" + port;
    }

    private boolean isListening() throws IOException {
        try {
            new Socket(InetAddress.getLoopbackAddress(), port).close();
            return true;
        } catch (ConnectException notYet) {
            return false;
        }
    }

    private void remove() {
        kill();
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
