package dev.silt.bench.job;

import static dev.silt.bench.job.Job.Group.FIRST_RUN;
import static dev.silt.bench.job.Job.Group.LIBRARY;
import static dev.silt.bench.job.Job.Group.SOAK;
import static dev.silt.bench.job.Job.Group.WARM;
import static dev.silt.bench.trial.Engine.DELTA_RS;
import static dev.silt.bench.trial.Engine.DUCKDB_V1;
import static dev.silt.bench.trial.Engine.DUCKDB_V2;
import static dev.silt.bench.trial.Engine.DUCKDB_V2_1M;
import static dev.silt.bench.trial.Engine.KERNEL;
import static dev.silt.bench.trial.Engine.POLARS;
import static dev.silt.bench.trial.Engine.SILT;
import static dev.silt.bench.trial.Engine.SPARK;

import dev.silt.bench.shape.Shape;
import dev.silt.bench.trial.Engine;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Predicate;

/** All jobs, in the order in which they run. */
public final class Jobs {
    private static final Predicate<Shape> ALL = Jobs::anyShape;
    private static final Predicate<Shape> IOT = Shape.IOT::equals;
    private static final Predicate<Shape> IOT_AND_DRAWN = Shape::hasEdits;
    private static final List<Job> JOBS = List.of(
            job("first-parquet", FIRST_RUN, IOT_AND_DRAWN, FirstRuns::parquet, DUCKDB_V1, DUCKDB_V2, POLARS, DELTA_RS),
            job("first-csv", FIRST_RUN, IOT_AND_DRAWN, FirstRuns::csv, DUCKDB_V1, DUCKDB_V2, POLARS),
            // Polars infers no times in JSON and leaves them as text, which is less work.
            job("first-jsonl", FIRST_RUN, IOT_AND_DRAWN, FirstRuns::jsonLines, DUCKDB_V1, DUCKDB_V2),
            job("first-sorted", FIRST_RUN, IOT_AND_DRAWN, FirstRuns::sorted, DUCKDB_V1, DUCKDB_V2, POLARS),
            job("first-compact", FIRST_RUN, IOT_AND_DRAWN, FirstRuns::compact, DUCKDB_V1, DUCKDB_V2, DELTA_RS),
            job("first-zorder", FIRST_RUN, IOT_AND_DRAWN, FirstRuns::zOrder, DELTA_RS),
            job("first-upsert", FIRST_RUN, IOT_AND_DRAWN, FirstRuns::upsert, DELTA_RS),
            job("first-delete", FIRST_RUN, IOT_AND_DRAWN, FirstRuns::delete, DELTA_RS),
            job("library-records", LIBRARY, IOT, FirstCalls::records, KERNEL),
            job("library-batches", LIBRARY, ALL, FirstCalls::batches, DUCKDB_V1, DUCKDB_V2, POLARS, DELTA_RS),
            job("library-file", LIBRARY, ALL, FirstCalls::file, DUCKDB_V1, DUCKDB_V2, POLARS, DELTA_RS),
            job("first-commit", LIBRARY, IOT, FirstCommits::inNewProcess, DELTA_RS, SPARK, KERNEL),
            job("tutorial", LIBRARY, IOT, Statements::tutorial, SPARK),
            job("append", WARM, ALL, Writes::append, Engine.values()),
            job("sorted-write", WARM, ALL, Writes::sorted, DUCKDB_V1, DUCKDB_V2, DUCKDB_V2_1M, POLARS, DELTA_RS, SPARK),
            job("scan", WARM, ALL, Scans::everything, DUCKDB_V1, DUCKDB_V2, POLARS, DELTA_RS),
            job("records", WARM, IOT, Writes::records, KERNEL),
            job("jsonl", WARM, IOT_AND_DRAWN, TextWrites::jsonLines, DUCKDB_V1, DUCKDB_V2, POLARS),
            job("csv", WARM, IOT_AND_DRAWN, TextWrites::csv, DUCKDB_V1, DUCKDB_V2, POLARS),
            job("commit", WARM, IOT, Commits::many, DELTA_RS, SPARK, KERNEL),
            job("compact", WARM, IOT_AND_DRAWN, Maintenance::compact, DUCKDB_V1, DUCKDB_V2, DELTA_RS, SPARK),
            job("s3-compact", WARM, IOT, RemoteCompaction::run, DELTA_RS),
            job("zorder", WARM, IOT_AND_DRAWN, Maintenance::zOrder, DELTA_RS, SPARK),
            job("upsert", WARM, IOT_AND_DRAWN, Changes::upsert, DELTA_RS, SPARK),
            job("delete", WARM, IOT_AND_DRAWN, Changes::delete, DELTA_RS, SPARK),
            // Of the peers, only Spark writes deletion vectors.
            job("deletion-vectors", WARM, IOT_AND_DRAWN, Changes::withDeletionVectors, SPARK),
            job("reports", WARM, IOT, Statements::reports, SPARK),
            job("features", WARM, IOT, Writes::withFeatures),
            job("plan-partition", SOAK, IOT, PartitionPlans::inNewProcess, DELTA_RS, KERNEL),
            job("merge-soak", SOAK, IOT, Changes::soak),
            job("sort-soak", SOAK, IOT, Writes::soak),
            job("maintenance-soak", SOAK, IOT, Maintenance::soak));

    private Jobs() {}

    /**
     * The job with this name, or the jobs of the group with this name.
     *
     * @throws IllegalArgumentException if there is neither
     */
    public static List<Job> named(String name) {
        List<Job> jobs = JOBS.stream()
                .filter(job -> job.name().equals(name) || job.group().toString().equals(name))
                .toList();
        if (jobs.isEmpty()) {
            throw new IllegalArgumentException(
                    "The jobs are " + JOBS + ", and their groups are " + List.of(Job.Group.values()) + ".");
        }
        return jobs;
    }

    private static boolean anyShape(Shape unused) {
        return true;
    }

    private static Job job(String name, Job.Group group, Predicate<Shape> shapes, Job.Body body, Engine... peers) {
        return new Job(name, group, shapes, EnumSet.of(SILT, peers), body);
    }
}
