package dev.silt.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QuickStartTest {
    @Test
    void printsBothVersions(@TempDir Path folder) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();

        QuickStart.run(folder.toString(), new PrintStream(printed, true, StandardCharsets.UTF_8));

        assertThat(printed.toString(StandardCharsets.UTF_8).lines())
                .containsExactly("Hot in version 1: [boiler, garden]", "Hot in version 2: [boiler]");
    }
}
