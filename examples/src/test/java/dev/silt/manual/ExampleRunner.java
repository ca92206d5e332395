package dev.silt.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.silt.cli.InProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs the files that {@link Examples} saved, and writes what each prints beside it. Each page starts in an empty folder. */
public final class ExampleRunner {
    /**
     * Defines {@code silt} for a script. It saves its arguments and input in the page's folder, $0, and waits while this
     * JVM runs the command. A call with settings in its environment needs a JVM of its own.
     */
    private static final String PRELUDE = """
            exec 3<&0 4>&1 </dev/null >"$1" 2>&1
            page=$0 java=$2
            silt() {
              if env | grep -Eq '^(JAVA_OPTS|SILT_[A-Z_]*)='; then
                "$java" -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED $JAVA_OPTS dev.silt.cli.Main "$@"
                return
              fi
              printf '%s\\0' "$@" >"$page/arguments"
              cat >"$page/in"
              echo >&4
              read -r status <&3
              cat "$page/out"
              cat "$page/err" >&2
              return "$status"
            }
            """;

    private ExampleRunner() {}

    static Path outputOf(Path example) {
        return Path.of(example + ".out");
    }

    public static void main(String[] files) throws IOException, InterruptedException {
        for (int i = 0; i < files.length; i++) {
            Path file = Path.of(files[i]);
            if (i > 0 && !Path.of(files[i - 1]).startsWith(file.getParent())) {
                moveAside(Path.of(files[i - 1]).resolveSibling("left"));
            }
            if (files[i].endsWith(".java")) {
                runProgram(file);
            } else {
                runScript(file);
            }
        }
    }

    private static void moveAside(Path target) throws IOException {
        Files.createDirectory(target);
        try (Stream<Path> entries = Files.list(Path.of(""))) {
            for (Path entry : entries.toList()) {
                Files.move(entry, target.resolve(entry));
            }
        }
    }

    private static void runProgram(Path file) throws IOException {
        String name = file.getParent().getFileName() + "."
                + file.getFileName().toString().replace(".java", "");
        try (PrintStream out = new PrintStream(outputOf(file).toFile(), UTF_8)) {
            System.setOut(out);
            try {
                Class.forName(name).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            } catch (ReflectiveOperationException e) {
                e.printStackTrace(out);
            }
        }
    }

    /** A command that fails does not end the script, since some examples show an error. The output tells. */
    private static void runScript(Path file) throws IOException, InterruptedException {
        Path page = file.getParent();
        Process shell = new ProcessBuilder(
                        "sh",
                        "-c",
                        PRELUDE + Files.readString(file),
                        page.toString(),
                        outputOf(file).toString(),
                        Path.of(System.getProperty("java.home"), "bin", "java").toString())
                .start();
        try (BufferedReader calls = shell.inputReader(UTF_8);
                PrintStream statuses = new PrintStream(shell.getOutputStream(), true, UTF_8)) {
            while (calls.readLine() != null) {
                statuses.println(runCommand(page));
            }
        }
        shell.waitFor();
    }

    private static int runCommand(Path page) throws IOException {
        List<String> arguments =
                List.of(Files.readString(page.resolve("arguments")).split("\0"));
        try (InputStream in = Files.newInputStream(page.resolve("in"));
                OutputStream out = Files.newOutputStream(page.resolve("out"));
                OutputStream err = Files.newOutputStream(page.resolve("err"))) {
            return InProcess.run(arguments, in, out, err);
        }
    }
}
