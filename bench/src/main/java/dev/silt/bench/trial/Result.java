package dev.silt.bench.trial;

import java.util.List;

/**
 * One row of the report. Zero bytes means that there was nothing to measure.
 *
 * @param bytes the size of the data files written
 * @param peakBytes the process's largest resident size, with the input that it holds
 */
public record Result(String name, List<Double> seconds, long bytes, long peakBytes, String note) {
    public Result {
        seconds = List.copyOf(seconds);
    }

    public double median() {
        List<Double> sorted = seconds.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
