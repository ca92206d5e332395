package dev.silt.bench.trial;

import dev.silt.peer.Peer;
import dev.silt.peer.PeerException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs whole processes, and measures each from its start to its exit. */
final class Launcher implements AutoCloseable {
    private final Path log;
    private final Peer peer;

    record Usage(double seconds, long peakBytes) {}

    Launcher(Path folder) {
        log = folder.resolve("processes.log");
        peer = new Peer(Engine.python("launcher.py"), log);
    }

    /** Runs a program once the disk has no writes waiting. Throws {@link IllegalStateException} if it fails. */
    Usage run(List<String> program, List<?> arguments) {
        peer.call("sync");
        try {
            Peer.Reply reply = peer.call(Stream.of(List.of("run"), program, arguments)
                    .flatMap(List::stream)
                    .toArray());
            return new Usage(reply.seconds(), (Long) reply.value());
        } catch (PeerException e) {
            throw new IllegalStateException(arguments + " failed with " + e.getMessage() + ". See " + log + ".", e);
        }
    }

    /** The program, held to one of the cores that this process may use. Linux only. */
    List<String> onOneCore(List<String> program) {
        String core = peer.call("one-core").value().toString();
        return Stream.concat(Stream.of("taskset", "--cpu-list", core), program.stream())
                .toList();
    }

    @Override
    public void close() throws IOException {
        peer.close();
    }
}
