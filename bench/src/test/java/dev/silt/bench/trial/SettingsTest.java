package dev.silt.bench.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class SettingsTest {
    @Test
    void runsStopAtTheirCountOrTheirTimeButNeverBeforeTheFirst() {
        assertThat(within(0).allowsAnother(List.of(), 3)).isTrue();
        assertThat(within(5).allowsAnother(List.of(2.0, 2.0), 3)).isTrue();
        assertThat(within(5).allowsAnother(List.of(2.0, 3.0), 3)).isFalse();
        assertThat(within(5).allowsAnother(List.of(1.0, 1.0, 1.0), 3)).isFalse();
    }

    private static Settings within(double seconds) {
        return new Settings(Path.of("unused"), 1, 1, seconds, List.of());
    }
}
