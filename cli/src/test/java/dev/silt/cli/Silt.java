package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The outcome of one run of the command, in this process. */
record Silt(int status, String out, String err) {
    static Silt run(Object... arguments) {
        return run("", false, arguments);
    }

    static Silt run(String input, boolean interactive, Object[] arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        InputStream in = new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8));
        int status = Main.run(
                Stream.of(arguments).map(Object::toString).toList(), new Terminal(in, out, err, interactive, 0));
        return new Silt(status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    /** The output of a run that must succeed quietly. */
    static String ok(Object... arguments) {
        return run(arguments).succeeded();
    }

    /** Writes text from standard input to a table. */
    static String write(Path table, String text, Object... options) {
        return run(
                        text,
                        false,
                        Stream.concat(Stream.of("write", table, "-"), Stream.of(options))
                                .toArray())
                .succeeded();
    }

    /** The rows as CSV lines, without the header. */
    static List<String> rows(Path table, Object... options) {
        return ok(Stream.concat(Stream.of("read", table, "--format", "csv"), Stream.of(options))
                        .toArray())
                .lines()
                .skip(1)
                .toList();
    }

    static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    String succeeded() {
        assertThat(err).isEmpty();
        assertThat(status).isZero();
        return out;
    }

    void failed(int expectedStatus, String... parts) {
        assertThat(err).hasLineCount(1).contains(parts).doesNotContain("Exception");
        assertThat(out).isEmpty();
        assertThat(status).isEqualTo(expectedStatus);
    }
}
