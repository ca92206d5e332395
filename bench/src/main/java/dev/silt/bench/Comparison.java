package dev.silt.bench;

import dev.silt.bench.shape.Shape;
import dev.silt.bench.trial.Engine;
import dev.silt.bench.trial.Result;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One table of the report: Silt beside its peers, with a row for each job. Figures are geometric means over shapes. */
final class Comparison {
    private final Map<String, Map<Shape, Contest>> jobs = new LinkedHashMap<>();
    private final Set<Shape> shapes = new LinkedHashSet<>();

    /** What the engines made of one job on one shape. */
    private record Contest(Map<Engine, Result> results) {
        Optional<Map.Entry<Engine, Result>> best(Predicate<Engine> among, ToDoubleFunction<Result> cost) {
            return results.entrySet().stream()
                    .filter(entry -> among.test(entry.getKey()))
                    .min(Map.Entry.comparingByValue(Comparator.comparingDouble(cost)));
        }

        Optional<Result> fastestOf(String product) {
            return best(engine -> engine.product().equals(product), Result::median)
                    .map(Map.Entry::getValue);
        }

        Optional<Result> silt() {
            return Optional.ofNullable(results.get(Engine.SILT));
        }

        Optional<Map.Entry<Engine, Result>> bestPeer(ToDoubleFunction<Result> cost) {
            return best(engine -> engine != Engine.SILT, cost);
        }

        Optional<Result> fastestPeer() {
            return bestPeer(Result::median).map(Map.Entry::getValue);
        }

        Optional<Result> smallestPeer() {
            return bestPeer(Result::bytes).map(Map.Entry::getValue);
        }

        Optional<Double> speed() {
            return silt().flatMap(silt -> fastestPeer().map(peer -> peer.median() / silt.median()));
        }
    }

    void add(Shape shape, Engine engine, Result result) {
        shapes.add(shape);
        jobs.computeIfAbsent(result.name(), name -> new LinkedHashMap<>())
                .computeIfAbsent(shape, key -> new Contest(new EnumMap<>(Engine.class)))
                .results()
                .put(engine, result);
    }

    Set<Shape> shapes() {
        return shapes;
    }

    /** The lines of the table. A cell is empty unless it has a figure for every shape of its row. */
    List<String> markdown() {
        Map<String, Function<Collection<Contest>, String>> columns = new LinkedHashMap<>();
        for (String product : products()) {
            columns.put(
                    product,
                    row -> mean(row, contest -> contest.fastestOf(product).map(Result::median), "%.3g"));
        }
        columns.put(Chart.FASTEST_PEER, Comparison::fastestPeer);
        columns.put(Chart.SPEED, row -> mean(row, Contest::speed, "%.2fx"));
        if (shapes.size() > 1) {
            columns.put("On the worst shape", Comparison::worstSpeed);
        }
        columns.put("Silt MB", row -> megabytes(row, Contest::silt, Result::bytes, "%.1f"));
        columns.put("Smallest peer MB", row -> megabytes(row, Contest::smallestPeer, Result::bytes, "%.1f"));
        columns.put("Silt's peak MB", row -> megabytes(row, Contest::silt, Result::peakBytes, "%.0f"));
        columns.put("Fastest peer's peak MB", row -> megabytes(row, Contest::fastestPeer, Result::peakBytes, "%.0f"));
        List<String> lines = new ArrayList<>(Report.header(
                Stream.concat(Stream.of("Job"), columns.keySet().stream()).toArray()));
        jobs.forEach((job, contests) -> lines.add(Report.line(Stream.concat(
                        Stream.of(job), columns.values().stream().map(cell -> cell.apply(contests.values())))
                .toArray())));
        return lines;
    }

    private List<String> products() {
        return jobs.values().stream()
                .flatMap(contests -> contests.values().stream())
                .flatMap(contest -> contest.results().keySet().stream())
                .sorted()
                .map(Engine::product)
                .distinct()
                .toList();
    }

    private static String fastestPeer(Collection<Contest> row) {
        String seconds = mean(row, contest -> contest.fastestPeer().map(Result::median), "%.3g");
        return seconds.isEmpty()
                ? ""
                : row.stream()
                        .map(contest ->
                                contest.bestPeer(Result::median).orElseThrow().getKey())
                        .sorted()
                        .map(Engine::product)
                        .distinct()
                        .collect(Collectors.joining(" or ", seconds + " (", ")"));
    }

    private static String worstSpeed(Collection<Contest> row) {
        return row.stream()
                .flatMap(contest -> contest.speed().stream())
                .min(Comparator.naturalOrder())
                .map(speed -> String.format(Locale.ROOT, "%.2fx", speed))
                .orElse("");
    }

    private static String megabytes(
            Collection<Contest> row,
            Function<Contest, Optional<Result>> whose,
            ToDoubleFunction<Result> bytes,
            String format) {
        return mean(row, contest -> whose.apply(contest).map(result -> bytes.applyAsDouble(result) / 1e6), format);
    }

    private static String mean(Collection<Contest> row, Function<Contest, Optional<Double>> figure, String format) {
        double[] logarithms = row.stream()
                .flatMap(contest -> figure.apply(contest).stream())
                .filter(value -> value > 0)
                .mapToDouble(Math::log)
                .toArray();
        return logarithms.length < row.size()
                ? ""
                : String.format(
                        Locale.ROOT, format, Math.exp(Arrays.stream(logarithms).sum() / logarithms.length));
    }
}
