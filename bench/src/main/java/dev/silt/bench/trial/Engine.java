package dev.silt.bench.trial;

import dev.silt.peer.Commands;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The engines under test, and how their programs are started. */
public enum Engine {
    SILT("Silt"),
    /** DuckDB with its default Parquet encodings. */
    DUCKDB_V1("DuckDB"),
    /** DuckDB with the DELTA and BYTE_STREAM_SPLIT encodings too. */
    DUCKDB_V2("DuckDB"),
    /** The same in row groups of a million rows, which is slower and gives smaller files. */
    DUCKDB_V2_1M("DuckDB"),
    POLARS("Polars"),
    DELTA_RS("delta-rs"),
    SPARK("Spark"),
    KERNEL("Kernel");

    /** The JVM options of Spark and Kernel, which Silt gets too when it holds the same Java objects. */
    static final List<String> LARGE_HEAP = List.of("-XX:MaxRAMPercentage=50", "-XX:+UseParallelGC");

    private static final Path SCRIPTS = Path.of("interop", "peers", "deltars");

    private final String product;

    Engine(String product) {
        this.product = product;
    }

    /** The name that its makers use, which all settings of one engine share. */
    public String product() {
        return product;
    }

    public boolean isJvm() {
        return this == SILT || this == SPARK || this == KERNEL;
    }

    /** DuckDB and Polars write bare Parquet files. */
    public boolean keepsLog() {
        return this == DELTA_RS || isJvm();
    }

    /** The program that answers the jobs' requests. One in Python runs a request that follows it, and ends. */
    List<String> worker(List<String> jvmOptions) {
        return switch (this) {
            case SILT -> own("SiltWorker", jvmOptions);
            case DUCKDB_V1 -> python("duckdb_worker.py", "PARQUET_VERSION V1");
            case DUCKDB_V2 -> python("duckdb_worker.py", "PARQUET_VERSION V2");
            case DUCKDB_V2_1M -> python("duckdb_worker.py", "PARQUET_VERSION V2, ROW_GROUP_SIZE 1000000");
            case POLARS -> python("polars_worker.py");
            case DELTA_RS -> python("deltars_worker.py");
            case SPARK -> Commands.spark("SparkWorker", jvmOptions);
            case KERNEL -> Commands.kernel("KernelWorker", jvmOptions);
        };
    }

    /** The program that makes one small commit, to the table that its argument names, and prints a line. */
    public List<String> firstCommit(List<String> jvmOptions) {
        return switch (this) {
            case SILT -> own("SiltFirstCommit", jvmOptions);
            case DELTA_RS -> python("first_commit.py");
            case SPARK -> Commands.spark("SparkFirstCommit", jvmOptions);
            case KERNEL -> Commands.kernel("KernelFirstCommit", jvmOptions);
            default -> throw new IllegalStateException(product + " makes no commits.");
        };
    }

    /** The program that plans a read of one partition of the table that its argument names, and prints the number of files. */
    public List<String> partitionPlan() {
        return switch (this) {
            case SILT -> own("SiltPartitionPlan", List.of());
            case DELTA_RS -> python("partition_plan.py");
            case KERNEL -> Commands.kernel("KernelPartitionPlan", List.of());
            default -> throw new IllegalStateException(product + " has no such program.");
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static List<String> own(String program, List<String> jvmOptions) {
        return Commands.java(System.getProperty("java.class.path"), "dev.silt.bench.worker." + program, jvmOptions);
    }

    static List<String> python(String script, String... arguments) {
        return Stream.concat(
                        Commands.python("SILT_DELTARS_CHECK", SCRIPTS.resolve(script)).stream(), Stream.of(arguments))
                .toList();
    }
}
