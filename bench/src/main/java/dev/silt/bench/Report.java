package dev.silt.bench;

import dev.silt.bench.shape.Shape;
import dev.silt.bench.trial.Engine;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The results as Markdown: Silt against the best peers, then every measurement. */
final class Report {
    private final Settings settings;
    private final Map<String, Map<Shape, Map<Engine, Result>>> results = new LinkedHashMap<>();
    private final Map<Engine, String> versions = new EnumMap<>(Engine.class);
    private final List<String> failures = new ArrayList<>();

    Report(Settings settings) {
        this.settings = settings;
    }

    void add(Shape shape, Engine engine, Result result) {
        results.computeIfAbsent(result.name(), name -> new EnumMap<>(Shape.class))
                .computeIfAbsent(shape, key -> new EnumMap<>(Engine.class))
                .put(engine, result);
    }

    void addVersion(Engine engine, String version) {
        versions.put(engine, version);
    }

    void addFailure(String failure) {
        failures.add(failure);
    }

    boolean failed() {
        return !failures.isEmpty();
    }

    String markdown() {
        List<String> summary =
                header("Job", "Shape", "Silt s", "Fastest peer s", "Silt's speed", "Silt MB", "Smallest peer MB");
        List<String> detail =
                header("Job", "Shape", "Engine", "Median s", "Runs", "Speed", "MB", "Peak memory MB", "Note");
        results.forEach((name, shapes) -> shapes.forEach((shape, engines) -> {
            Optional<Map.Entry<Engine, Result>> fastest = bestPeer(engines, Comparator.comparing(Result::median));
            engines.forEach((engine, result) -> detail.add(line(
                    name,
                    shape,
                    engine,
                    seconds(result),
                    result.seconds().size(),
                    fastest.map(peer -> speed(result, peer.getValue())).orElse(""),
                    megabytes(result.bytes()),
                    megabytes(result.peakBytes()),
                    result.note())));
            Result silt = engines.get(Engine.SILT);
            if (silt != null && fastest.isPresent()) {
                Map.Entry<Engine, Result> smallest =
                        bestPeer(engines, Comparator.comparing(Result::bytes)).orElseThrow();
                summary.add(line(
                        name,
                        shape,
                        seconds(silt),
                        seconds(fastest.get().getValue()) + " (" + fastest.get().getKey() + ")",
                        speed(silt, fastest.get().getValue()),
                        megabytes(silt.bytes()),
                        silt.bytes() == 0
                                ? ""
                                : megabytes(smallest.getValue().bytes()) + " (" + smallest.getKey() + ")"));
            }
        }));
        List<String> lines = summary.size() > 3 ? summary : new ArrayList<>();
        lines.addAll(detail);
        lines.add("");
        lines.add("Speed is the fastest peer's time divided by the engine's. Scale " + settings.scale() + ", "
                + Runtime.getRuntime().availableProcessors() + " cores, Java " + Runtime.version() + ".");
        lines.add("");
        versions.forEach((engine, version) -> lines.add("- " + engine + " " + version));
        failures.forEach(failure -> lines.add("- FAILED: " + failure));
        return String.join("\n", lines) + "\n";
    }

    private static Optional<Map.Entry<Engine, Result>> bestPeer(Map<Engine, Result> engines, Comparator<Result> order) {
        return engines.entrySet().stream()
                .filter(entry -> entry.getKey() != Engine.SILT)
                .min(Map.Entry.comparingByValue(order));
    }

    private static List<String> header(Object... titles) {
        return new ArrayList<>(List.of("", line(titles), "|" + "---|".repeat(titles.length)));
    }

    private static String line(Object... cells) {
        return Arrays.stream(cells).map(Object::toString).collect(Collectors.joining(" | ", "| ", " |"));
    }

    private static String seconds(Result result) {
        return String.format(Locale.ROOT, "%.3g", result.median());
    }

    private static String speed(Result result, Result peer) {
        return String.format(Locale.ROOT, "%.2fx", peer.median() / result.median());
    }

    private static String megabytes(long bytes) {
        return bytes == 0 ? "" : String.format(Locale.ROOT, "%.1f", bytes / 1e6);
    }
}
