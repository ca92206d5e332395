package dev.silt.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.Snapshot;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SoakTest {
    @Test
    void aSimulatedMinuteEndsWithEveryRowInFewFiles(@TempDir Path folder) {
        Snapshot end = Soak.run(folder.toString(), 600, window -> {});

        assertThat(end.scan().count()).isEqualTo(60_000);
        assertThat(end.applicationVersion("soak")).hasValue(600);
        assertThat(end.files()).hasSizeLessThan(3 * 16);
    }
}
