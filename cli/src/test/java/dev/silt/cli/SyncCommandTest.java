package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SyncCommandTest {
    record Row(long id, long n) {}

    @TempDir
    Path folder;

    private final List<Process> processes = new ArrayList<>();

    /** Runs the command again and again, until it fails or the test's process ends. */
    static final class Repeated {
        private Repeated() {}

        public static void main(String[] arguments) {
            ProcessHandle parent = ProcessHandle.current().parent().orElseThrow();
            int status = 0;
            while (status == 0 && parent.isAlive()) {
                status = Main.run(List.of(arguments), Terminal.system());
            }
        }
    }

    @AfterEach
    void endProcesses() throws InterruptedException {
        for (Process process : processes) {
            process.destroyForcibly().waitFor();
        }
    }

    @Test
    void theCommandRepeatsWhatTheTargetHasStored() {
        Path source = folder.resolve("source");
        Path target = folder.resolve("target");
        Silt.write(source, "id,mail\n1,A@x\n2,B@x\n3,C@x\n", "--format", "csv");

        assertThat(Silt.ok("sync", source, target, "--on", "id", "--select", "id, lower(mail) m", "--where", "id > 1"))
                .startsWith("Version 0: inserted 2 rows, updated 0 and deleted 0, up to the source's version 0");
        Silt.ok("delete", source, "--where", "id = 2");
        assertThat(Silt.ok("sync", source, target, "--json")).contains("\"rowsDeleted\":1", "\"sourceVersion\":1");
        assertThat(Silt.ok("sync", source, target)).contains("up to date");
        assertThat(Silt.rows(target)).containsExactly("3,c@x");

        Silt.run("sync", source, target, "--where", "true").failed(1, "--copy-again");
        Silt.ok("sync", source, target, "--where", "true", "--copy-again");
        assertThat(Silt.rows(target)).containsExactly("1,a@x", "3,c@x");
        Silt.run("sync", source, target, "--on", " ").failed(2, "--on");
        Silt.run("sync", folder.resolve("none"), target).failed(1, "none");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Timeout(180)
    void twoCompetingCopiesThatAreKilledLeaveTheRightRows(boolean keyed) throws Exception {
        Path sourceFolder = folder.resolve("source");
        Path targetFolder = folder.resolve("target");
        DeltaTable source = DeltaTable.at(sourceFolder.toString());
        DeltaTable target = DeltaTable.at(targetFolder.toString());
        List<String> command = new ArrayList<>(List.of("sync", sourceFolder.toString(), targetFolder.toString()));
        command.addAll(keyed ? List.of("--on", "id") : List.of());
        Random random = new Random(5);
        long step = 0;
        change(source, step++, false);
        Process[] copies = {start(command), start(command)};

        for (int kill = 0; kill < 4; kill++) {
            long awaited = (target.exists() ? target.snapshot().version() : 0) + 3 + random.nextInt(4);
            while (!target.exists() || target.snapshot().version() < awaited) {
                assertThat(copies).as(Files.readString(errors())).allMatch(Process::isAlive);
                change(source, step++, keyed);
                Thread.sleep(random.nextInt(40));
            }
            copies[kill % 2].destroyForcibly().waitFor();
            copies[kill % 2] = start(command);
        }
        endProcesses();
        Silt.ok("sync", sourceFolder, targetFolder);

        assertThat(Silt.rows(targetFolder)).containsExactlyInAnyOrderElementsOf(Silt.rows(sourceFolder));
        assertThat(target.snapshot().applicationVersion("silt.sync"))
                .hasValue(target.snapshot().version() + 1);
    }

    private static void change(DeltaTable source, long step, boolean keyed) {
        if (keyed && step % 3 == 1) {
            source.update().set("n = n + 1").where("id % 7 = ?", step % 7).run();
        } else if (keyed && step % 6 == 2) {
            source.delete("id % 11 = ?", step % 11);
        } else {
            source.append(LongStream.range(step * 5, step * 5 + 5)
                    .mapToObj(id -> new Row(id, 0))
                    .toList());
        }
    }

    private Path errors() {
        return folder.resolve("errors.txt");
    }

    private Process start(List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-Dsun.misc.unsafe.memory.access=allow",
                "-cp",
                System.getProperty("java.class.path"),
                Repeated.class.getName()));
        command.addAll(arguments);
        Process process = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.appendTo(errors().toFile()))
                .start();
        processes.add(process);
        return process;
    }
}
