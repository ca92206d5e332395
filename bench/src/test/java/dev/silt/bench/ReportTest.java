package dev.silt.bench;

import static dev.silt.bench.job.Job.Group.FIRST_RUN;
import static dev.silt.bench.job.Job.Group.WARM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.bench.shape.Shape;
import dev.silt.bench.trial.Engine;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.Settings;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
    private final Report report = new Report(new Settings(Path.of("unused"), 1, 3, 10, List.of()));

    @Test
    void comparesSiltsMedianWithTheFastestPeerAndItsSizeWithTheSmallest() {
        report.add(WARM, Shape.IOT, Engine.SILT, result(100, 9.0, 1.0, 2.0));
        report.add(WARM, Shape.IOT, Engine.DUCKDB_V1, result(300, 7.0));
        report.add(WARM, Shape.IOT, Engine.DUCKDB_V2, result(200, 4.0, 6.0));
        report.add(WARM, Shape.IOT, Engine.SPARK, result(150, 12.0));

        assertThat(report.markdown("bench/run"))
                .contains("| Job | Silt | DuckDB | Spark | Fastest peer |")
                .contains("| Append | 2.00 | 5.00 | 12.0 | 5.00 (DuckDB) | 2.50x | 100.0 | 150.0 | 200 | 400 |");
    }

    @Test
    void takesTheFastestPeerOfEachShapeAndThenTheGeometricMean() {
        report.add(FIRST_RUN, Shape.drawn(1), Engine.SILT, result(1, 1.0));
        report.add(FIRST_RUN, Shape.drawn(1), Engine.DUCKDB_V2, result(1, 8.0));
        report.add(FIRST_RUN, Shape.drawn(1), Engine.POLARS, result(1, 32.0));
        report.add(FIRST_RUN, Shape.drawn(2), Engine.SILT, result(1, 4.0));
        report.add(FIRST_RUN, Shape.drawn(2), Engine.DUCKDB_V2, result(1, 18.0));
        report.add(FIRST_RUN, Shape.drawn(2), Engine.POLARS, result(1, 2.0));

        assertThat(report.markdown("bench/run"))
                .contains("| Append | 2.00 | 12.0 | 8.00 | 4.00 (DuckDB or Polars) | 2.00x | 0.50x |");
    }

    @Test
    void givesNoMeanForAnEngineThatFailedOnAShape() {
        report.add(FIRST_RUN, Shape.drawn(1), Engine.SILT, result(1, 1.0));
        report.add(FIRST_RUN, Shape.drawn(1), Engine.POLARS, result(1, 2.0));
        report.add(FIRST_RUN, Shape.drawn(2), Engine.POLARS, result(1, 8.0));

        assertThat(report.markdown("bench/run")).contains("| Append |  | 4.00 | 4.00 (Polars) |  |");
    }

    private static Result result(long megabytes, Double... seconds) {
        return new Result("Append", List.of(seconds), megabytes * 1_000_000, megabytes * 2_000_000, "");
    }
}
