package dev.silt.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class ChartTest {
    private static final String PAGE = """
            | Job | Silt |
            | Append | 99 |

            ### iot

            | Job | Silt | DuckDB | delta-rs | Spark | Kernel | Silt MB |
            |---|---|---|---|---|---|---|
            | Append records | 7 | | | | 8 | 0.1 |
            | Append | 0.5 | | 2.0 | 10.5 | | 0.1 |
            """;

    @Test
    void drawsEachJobBesideItsFastestPeer() {
        List<Chart.Row> rows = Chart.rows(PAGE, List.of("Append"));

        assertThat(rows).containsExactly(new Chart.Row("Append", 0.5, "delta-rs", 2));
        assertThat(Chart.draw(rows))
                .contains("width='100'", "width='400'", ">Silt 0.500 s<", ">delta-rs 2.00 s<", ">4.0&#215;<");
    }

    @Test
    void namesAMissingJob() {
        assertThatThrownBy(() -> Chart.rows(PAGE, List.of("Scan"))).hasMessageContaining("Scan");
    }
}
