package dev.silt.bench.scale;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.peer.Commands;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManyFilesCaseTest {
    /** In this heap the lists of files spill, and compaction takes several rounds. */
    @Test
    void everyOperationFinishesInATinyHeap(@TempDir Path folder) throws Exception {
        List<String> command = new ArrayList<>(Commands.java(
                System.getProperty("java.class.path"),
                ManyFilesCase.class.getName(),
                List.of("-Xmx36m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")));
        command.addAll(List.of(folder.toString(), "20000"));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();

        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        assertThat(process.waitFor()).withFailMessage("%s", output).isZero();
        assertThat(output).contains("count afterwards");
    }
}
