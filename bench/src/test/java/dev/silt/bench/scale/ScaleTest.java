package dev.silt.bench.scale;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScaleTest {
    @Test
    void everyFeatureRunsAndLeavesNoFile(@TempDir Path folder) {
        assertThat(Scale.run(
                        "--scale",
                        "0.001",
                        "--folder",
                        folder.toString(),
                        "records",
                        "appender",
                        "sql",
                        "deep-nesting"))
                .isZero();
        assertThat(folder).isEmptyDirectory();
    }
}
