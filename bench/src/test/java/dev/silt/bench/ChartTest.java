package dev.silt.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.bench.job.Job;
import dev.silt.bench.shape.Shape;
import dev.silt.bench.trial.Engine;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.Settings;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChartTest {
    private final Report report = new Report(new Settings(Path.of("unused"), 1, 1, 10, List.of()));

    @Test
    void drawsTheFirstRunOfAReportWithTheWarmSpeedBesideIt() {
        add(Job.Group.WARM, "Append", 0.1, 0.7);
        add(Job.Group.FIRST_RUN, "Parquet", 0.5, 2);

        List<Chart.Row> rows = Chart.rows(report.markdown("bench/run"));

        assertThat(rows).containsExactly(new Chart.Row("Parquet", 0.5, "delta-rs", 2, 4, 7));
        assertThat(Chart.draw(rows))
                .contains("width='70'", "width='280'", ">Silt 0.500 s<", ">delta-rs 2.00 s<")
                .containsSubsequence(">4.0&#215;<", ">7.0&#215;<");
    }

    @Test
    void namesAMissingTableAndAMissingJob() {
        add(Job.Group.FIRST_RUN, "Upsert", 1, 2);
        assertThatThrownBy(() -> Chart.rows(report.markdown("bench/run"))).hasMessageContaining("Warm on iot");

        add(Job.Group.WARM, "Append", 1, 2);
        assertThatThrownBy(() -> Chart.rows(report.markdown("bench/run"))).hasMessageContaining("Upsert");
    }

    private void add(Job.Group group, String job, double silt, double peer) {
        report.add(group, Shape.IOT, Engine.SILT, new Result(job, List.of(silt), 0, 0, ""));
        report.add(group, Shape.IOT, Engine.DELTA_RS, new Result(job, List.of(peer), 0, 0, ""));
    }
}
