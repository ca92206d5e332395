package dev.silt.bench.trial;

import dev.silt.peer.Commands;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The engines under test, and how their programs are started. */
public enum Engine {
    SILT,
    /** DuckDB with its default Parquet encodings. */
    DUCKDB_V1,
    /** DuckDB with the DELTA and BYTE_STREAM_SPLIT encodings too. */
    DUCKDB_V2,
    /** The same in row groups of a million rows, which is slower and gives smaller files. */
    DUCKDB_V2_1M,
    DELTA_RS,
    SPARK,
    KERNEL;

    /** The JVM options of Spark and Kernel, which Silt gets too when it holds the same Java objects. */
    static final List<String> LARGE_HEAP = List.of("-XX:MaxRAMPercentage=50", "-XX:+UseParallelGC");

    private static final Path DELTA_RS_SCRIPTS = Path.of("interop", "peers", "deltars");

    public boolean isJvm() {
        return this == SILT || this == SPARK || this == KERNEL;
    }

    /** DuckDB writes bare Parquet files. */
    public boolean keepsLog() {
        return this == DELTA_RS || isJvm();
    }

    /** The program that answers the jobs' requests. */
    List<String> worker(List<String> jvmOptions) {
        return switch (this) {
            case SILT -> own("SiltWorker", jvmOptions);
            case DUCKDB_V1 -> duckDb("PARQUET_VERSION V1");
            case DUCKDB_V2 -> duckDb("PARQUET_VERSION V2");
            case DUCKDB_V2_1M -> duckDb("PARQUET_VERSION V2, ROW_GROUP_SIZE 1000000");
            case DELTA_RS -> python("worker.py");
            case SPARK -> Commands.spark("SparkWorker", LARGE_HEAP);
            case KERNEL -> Commands.kernel("KernelWorker", LARGE_HEAP);
        };
    }

    /** The program that makes one small commit, to the table that its argument names, and prints a line. */
    public List<String> firstCommit(List<String> jvmOptions) {
        return switch (this) {
            case SILT -> own("SiltFirstCommit", jvmOptions);
            case DELTA_RS -> python("first_commit.py");
            case SPARK -> Commands.spark("SparkFirstCommit", jvmOptions);
            case KERNEL -> Commands.kernel("KernelFirstCommit", jvmOptions);
            case DUCKDB_V1, DUCKDB_V2, DUCKDB_V2_1M -> throw new IllegalStateException("DuckDB makes no commits.");
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static List<String> own(String program, List<String> jvmOptions) {
        return Commands.java(System.getProperty("java.class.path"), "dev.silt.bench.worker." + program, jvmOptions);
    }

    private static List<String> duckDb(String copyOptions) {
        return own("DuckDbWorker", List.of("-Dcopy.options=" + copyOptions));
    }

    private static List<String> python(String script) {
        return Commands.python("SILT_DELTARS_TIMING", DELTA_RS_SCRIPTS.resolve(script));
    }
}
