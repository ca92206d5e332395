package dev.silt.flink.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.compaction.rewrite.BinPacking;
import dev.silt.table.DeltaTable;
import dev.silt.table.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the jar through Flink's own command line, in a process that has only Flink on its class path. */
class JobJarIT {
    private static final Path JAR = Path.of("target", "silt-flink-job.jar");

    @TempDir
    Path folder;

    @Test
    void theJarHasSiltsServicesAndNothingThatFlinkSupplies() throws IOException {
        try (JarFile jar = new JarFile(JAR.toFile())) {
            assertThat(jar.stream().map(JarEntry::getName))
                    .noneMatch(name -> name.matches("org/(apache/flink|apache/hadoop|slf4j)/.*"))
                    .contains(
                            "META-INF/services/dev.silt.table.storage.StorageProvider",
                            "META-INF/services/dev.silt.table.commit.CommitHook",
                            "META-INF/services/dev.silt.compaction.rewrite.ClusteringProvider");
        }
    }

    @Test
    void theExampleFillsATableThatTheJobThenZOrders() throws Exception {
        String location = folder.resolve("readings").toString();

        flinkRun("-c", ReadingsExample.class.getName(), JAR.toString(), location, "50000");
        String printed =
                flinkRun(JAR.toString(), location, "--zorder-by", "deviceId,temperature", "--target-file-size", "20kb");

        Snapshot snapshot = DeltaTable.open(location).snapshot();
        assertThat(printed).contains("commits=1");
        assertThat(snapshot.files()).hasSizeGreaterThan(8).allMatch(BinPacking::isClustered);
        try (Stream<ReadingsExample.Reading> rows = snapshot.scan().stream(ReadingsExample.Reading.class)) {
            assertThat(rows.mapToLong(ReadingsExample.Reading::eventId).sorted().toArray())
                    .isEqualTo(LongStream.rangeClosed(1, 50_000).toArray());
        }
    }

    private String flinkRun(String... arguments) throws Exception {
        Files.writeString(folder.resolve("config.yaml"), "rest.bind-address: 127.0.0.1\nparallelism.default: 2\n");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xmx512m",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-cp",
                Files.readString(Path.of("target", "flink.classpath")),
                "org.apache.flink.client.cli.CliFrontend",
                "run",
                "--target",
                "local"));
        command.addAll(List.of(arguments));
        Path output = folder.resolve("output");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        builder.environment().put("FLINK_CONF_DIR", folder.toString());
        Process flink = builder.start();
        try {
            assertThat(flink.waitFor(3, TimeUnit.MINUTES)).isTrue();
            assertThat(flink.exitValue()).as(Files.readString(output)).isZero();
            return Files.readString(output);
        } finally {
            flink.destroyForcibly();
        }
    }
}
