package dev.silt.interop.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.peer.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A Java program in a process of its own, which can be killed and started again. */
final class Program implements AutoCloseable {
    private final ProcessBuilder command;
    private final Path log;
    private Process process;

    Program(String name, String classpath, String mainClass, List<String> arguments) throws IOException {
        log = Path.of("target", name + ".log");
        Files.deleteIfExists(log);
        command = Commands.process(Commands.java(
                        classpath, mainClass, List.of("-Xmx768m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        command.command().addAll(arguments);
        process = command.start();
    }

    void killAndStart() throws IOException {
        requireAlive();
        close();
        process = command.start();
    }

    void requireAlive() throws IOException {
        assertThat(process.isAlive()).as("running; see %s", log).isTrue();
        assertThat(Files.readString(log)).doesNotContain("unrecoverable exception");
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
