package dev.silt.peer;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** An engine in a process of its own, which ends when this is closed or the caller's process ends. */
public final class Peer implements AutoCloseable {
    private final Process process;
    private final BufferedWriter requests;
    private final BufferedReader replies;
    private final Path log;

    /** What a request gave, and how long it took by the engine's own clock. */
    public record Reply(Object value, double seconds) {}

    /** Starts a command that runs a {@link Server}, with its standard error going to {@code log}. */
    public Peer(List<String> command, Path log) {
        this(Commands.process(command), log);
    }

    public Peer(ProcessBuilder command, Path log) {
        this.log = log;
        try {
            process = command.redirectError(log.toFile()).start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        requests = process.outputWriter(StandardCharsets.UTF_8);
        replies = process.inputReader(StandardCharsets.UTF_8);
    }

    /** Sends a request and waits. Throws {@link PeerException} if the engine refuses it or fails. */
    public synchronized Reply call(Object... words) {
        List<String> request = Arrays.stream(words).map(Object::toString).toList();
        try {
            requests.write(Wire.write(request));
            requests.newLine();
            requests.flush();
            String line = replies.readLine();
            if (line == null) {
                throw new IOException("End of its output");
            }
            Map<?, ?> reply = (Map<?, ?>) Wire.read(line);
            if (reply.get("error") instanceof String error) {
                throw new PeerException(error);
            }
            return new Reply(
                    Objects.requireNonNull(reply.get("value")), (Double) Objects.requireNonNull(reply.get("seconds")));
        } catch (IOException e) {
            throw new UncheckedIOException("The peer did not answer " + request + ". See " + log + ".", e);
        }
    }

    public long pid() {
        return process.pid();
    }

    @Override
    public void close() throws IOException {
        requests.close();
        process.onExit().join();
        replies.close();
    }
}
