package dev.silt.bench.trial;

import java.nio.file.Path;
import java.util.List;

/**
 * The choices that hold for a whole run.
 *
 * @param runs the most timed runs of one job
 */
public record Settings(Path folder, double scale, int runs, List<String> siltOptions) {}
