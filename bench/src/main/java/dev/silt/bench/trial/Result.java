package dev.silt.bench.trial;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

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

    /** A result for these data files, with a note on their sizes. */
    static Result of(String name, List<Double> seconds, List<Path> files, long peakBytes) {
        long[] sizes = files.stream()
                .mapToLong(file -> file.toFile().length())
                .sorted()
                .toArray();
        String note = sizes.length < 2
                ? ""
                : String.format(
                        Locale.ROOT,
                        "%d files of %.1f to %.1f MiB, median %.1f",
                        sizes.length,
                        sizes[0] / 0x1p20,
                        sizes[sizes.length - 1] / 0x1p20,
                        sizes[sizes.length / 2] / 0x1p20);
        return new Result(name, seconds, Arrays.stream(sizes).sum(), peakBytes, note);
    }

    public double median() {
        List<Double> sorted = seconds.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
