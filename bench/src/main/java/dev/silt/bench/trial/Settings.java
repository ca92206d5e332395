package dev.silt.bench.trial;

import java.nio.file.Path;
import java.util.List;

/**
 * The choices that hold for a whole run, and for every engine alike.
 *
 * @param runs the most timed runs of one job
 * @param seconds the time after which no further warm-up starts, and likewise no further timed run
 */
public record Settings(Path folder, double scale, int runs, double seconds, List<String> siltOptions) {
    /** Whether a series that has made these runs, out of at most {@code most}, goes on. It always makes one. */
    boolean allowsAnother(List<Double> times, int most) {
        return times.isEmpty()
                || (times.size() < most
                        && times.stream().mapToDouble(Double::doubleValue).sum() < seconds);
    }
}
