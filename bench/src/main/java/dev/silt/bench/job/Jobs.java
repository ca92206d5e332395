package dev.silt.bench.job;

import static dev.silt.bench.trial.Engine.DELTA_RS;
import static dev.silt.bench.trial.Engine.DUCKDB_V1;
import static dev.silt.bench.trial.Engine.DUCKDB_V2;
import static dev.silt.bench.trial.Engine.DUCKDB_V2_1M;
import static dev.silt.bench.trial.Engine.KERNEL;
import static dev.silt.bench.trial.Engine.SILT;
import static dev.silt.bench.trial.Engine.SPARK;

import dev.silt.bench.shape.Shape;
import dev.silt.bench.trial.Engine;
import java.util.List;
import java.util.Set;

/** All jobs, in the order in which they run. */
public final class Jobs {
    private static final Set<Shape> ALL = Set.of(Shape.values());
    private static final Set<Shape> IOT = Set.of(Shape.IOT);
    private static final List<Job> JOBS = List.of(
            new Job("append", ALL, Set.of(Engine.values()), Writes::append),
            new Job(
                    "sorted-write",
                    ALL,
                    Set.of(SILT, DUCKDB_V1, DUCKDB_V2, DUCKDB_V2_1M, DELTA_RS, SPARK),
                    Writes::sorted),
            new Job("scan", ALL, Set.of(SILT, DUCKDB_V1, DUCKDB_V2, DELTA_RS), Scans::everything),
            new Job("records", IOT, Set.of(SILT, KERNEL), Writes::records),
            new Job("jsonl", IOT, Set.of(SILT, DUCKDB_V1, DUCKDB_V2), TextWrites::jsonLines),
            new Job("csv", IOT, Set.of(SILT, DUCKDB_V1, DUCKDB_V2), TextWrites::csv),
            new Job("commit", IOT, Set.of(SILT, DELTA_RS, SPARK, KERNEL), Commits::many),
            new Job("first-commit", IOT, Set.of(SILT, DELTA_RS, SPARK, KERNEL), FirstCommits::inNewProcess),
            new Job("compact", IOT, Set.of(SILT, DUCKDB_V1, DUCKDB_V2, DELTA_RS, SPARK), Maintenance::compact),
            new Job("s3-compact", IOT, Set.of(SILT, DELTA_RS), RemoteCompaction::run),
            new Job("zorder", IOT, Set.of(SILT, DELTA_RS, SPARK), Maintenance::zOrder),
            new Job("upsert", IOT, Set.of(SILT, DELTA_RS, SPARK), Changes::upsert),
            new Job("delete", IOT, Set.of(SILT, DELTA_RS, SPARK), Changes::delete),
            new Job("merge-soak", IOT, Set.of(SILT), Changes::soak),
            new Job("reports", IOT, Set.of(SILT, SPARK), Statements::reports),
            new Job("tutorial", IOT, Set.of(SILT, SPARK), Statements::tutorial),
            new Job("features", IOT, Set.of(SILT), Writes::withFeatures),
            new Job("sort-soak", IOT, Set.of(SILT), Writes::soak),
            new Job("maintenance-soak", IOT, Set.of(SILT), Maintenance::soak));

    private Jobs() {}

    /** The jobs that run unless others are asked for. */
    public static List<Job> usual() {
        return JOBS.stream().filter(job -> !job.name().endsWith("soak")).toList();
    }

    public static Job named(String name) {
        return JOBS.stream()
                .filter(job -> job.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The jobs are " + JOBS + "."));
    }
}
