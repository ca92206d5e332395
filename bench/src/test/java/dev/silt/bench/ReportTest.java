package dev.silt.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.bench.shape.Shape;
import dev.silt.bench.trial.Engine;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.Settings;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
    @Test
    void comparesSiltsMedianWithTheFastestPeerAndItsSizeWithTheSmallest() {
        Report report = new Report(new Settings(Path.of("unused"), 1, 3, List.of()));
        report.add(Shape.IOT, Engine.SILT, new Result("Append", List.of(9.0, 1.0, 2.0), 100_000_000, 0, ""));
        report.add(Shape.IOT, Engine.DUCKDB_V2, new Result("Append", List.of(4.0, 6.0), 200_000_000, 0, ""));
        report.add(Shape.IOT, Engine.SPARK, new Result("Append", List.of(12.0), 150_000_000, 0, ""));

        assertThat(report.markdown())
                .contains("| Append | iot | 2.00 | 5.00 (duckdb-v2) | 2.50x | 100.0 | 150.0 (spark) |");
    }
}
