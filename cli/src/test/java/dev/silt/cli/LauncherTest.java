package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The heap sizes that the launcher chooses, on a made-up machine whose java only prints its arguments. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource({
        "0::/, memory.max",
        "0::/system.slice/load.service, system.slice/load.service/memory.max",
        "0::/system.slice/load.service, system.slice/memory.max",
        "4:memory:/docker/1f, memory/memory.limit_in_bytes",
        "4:memory:/slurm/job, memory/slurm/job/memory.limit_in_bytes"
    })
    void theYoungGenerationFitsTheLimitOfAControlGroup(String group, String limitFile) throws Exception {
        write("proc/self/cgroup", group);
        write("sys/fs/cgroup/memory.max", "max");
        write("sys/fs/cgroup/" + limitFile, Long.toString(400 << 20));

        assertThat(javaArguments(Map.of())).contains("-Xmn20m");
    }

    @Test
    void aHeapSizeInAnyVariableThatJavaReadsStands() throws Exception {
        for (String name : new String[] {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}) {
            assertThat(javaArguments(Map.of(name, "-Xmx256m"))).doesNotContain("-Xmn", "-Xms");
        }
    }

    private String javaArguments(Map<String, String> variables) throws IOException, InterruptedException {
        write("proc/meminfo", "MemTotal: 67108864 kB");
        assertThat(write("bin/java", "#!/bin/sh\necho \"$@\"").toFile().setExecutable(true))
                .isTrue();
        Path launcher = write(
                "bin/silt",
                Files.readString(Path.of("src/main/dist/bin/silt"))
                        .replace("/proc/", root + "/proc/")
                        .replace("/sys/fs/", root + "/sys/fs/"));
        ProcessBuilder builder = new ProcessBuilder("sh", launcher.toString()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.contains("JAVA"));
        builder.environment().putAll(Map.of("JAVA_HOME", root.toString(), "JAVA_OPTS", "-Xshare:off"));
        builder.environment().putAll(variables);
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    private Path write(String name, String line) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, line + "\n");
    }
}
