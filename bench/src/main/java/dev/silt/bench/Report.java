package dev.silt.bench;

import dev.silt.bench.job.Job;
import dev.silt.bench.shape.Shape;
import dev.silt.bench.trial.Engine;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The results as Markdown: sections of the benchmarks page, then every measurement. */
final class Report {
    private final Settings settings;
    private final Map<String, Comparison> sections = new LinkedHashMap<>();
    private final List<String> measurements = new ArrayList<>();
    private final Map<String, String> versions = new LinkedHashMap<>();
    private final List<String> failures = new ArrayList<>();

    Report(Settings settings) {
        this.settings = settings;
    }

    void add(Job.Group group, Shape shape, Engine engine, Result result) {
        sections.computeIfAbsent(heading(group, shape), heading -> new Comparison())
                .add(shape, engine, result);
        measurements.add(line(
                group,
                result.name(),
                shape,
                engine,
                String.format(Locale.ROOT, "%.3g", result.median()),
                result.seconds().size(),
                megabytes(result.bytes()),
                megabytes(result.peakBytes()),
                result.note()));
    }

    void addVersion(Engine engine, String version) {
        versions.put(engine.product(), version);
    }

    void addFailure(String failure) {
        failures.add(failure);
    }

    boolean failed() {
        return !failures.isEmpty();
    }

    /** The report of a run that {@code command} started. */
    String markdown(String command) {
        List<String> lines = new ArrayList<>();
        sections.forEach((heading, comparison) -> {
            String means = comparison.shapes().size() == 1
                    ? ""
                    : comparison.shapes().stream()
                            .map(shape -> "`" + shape + "`")
                            .collect(Collectors.joining(", ", " Figures are geometric means over ", "."));
            lines.addAll(List.of(heading, "", "`" + command + "`, from one run." + means, ""));
            lines.addAll(comparison.markdown());
            lines.add("");
        });
        lines.addAll(List.of("### Every measurement", ""));
        lines.addAll(header("Group", "Job", "Shape", "Engine", "Median s", "Runs", "MB", "Peak MB", "Note"));
        lines.addAll(measurements);
        lines.add("");
        lines.add("Scale " + settings.scale() + ", " + Runtime.getRuntime().availableProcessors() + " cores, Java "
                + Runtime.version() + ".");
        lines.add("");
        versions.forEach((product, version) -> lines.add("- " + product + " " + version));
        failures.forEach(failure -> lines.add("- FAILED: " + failure));
        return String.join("\n", lines) + "\n";
    }

    static List<String> header(Object... titles) {
        return List.of(line(titles), "|" + "---|".repeat(titles.length));
    }

    static String line(Object... cells) {
        return Arrays.stream(cells).map(Object::toString).collect(Collectors.joining(" | ", "| ", " |"));
    }

    private static String heading(Job.Group group, Shape shape) {
        return switch (group) {
            case FIRST_RUN -> Chart.FIRST_RUN;
            case LIBRARY -> "### The library's first run";
            case WARM -> Chart.WARM_ON + (shape.isDrawn() ? "drawn shapes" : shape);
            case SOAK -> "### Soaks";
        };
    }

    private static String megabytes(long bytes) {
        return bytes == 0 ? "" : String.format(Locale.ROOT, "%.1f", bytes / 1e6);
    }
}
