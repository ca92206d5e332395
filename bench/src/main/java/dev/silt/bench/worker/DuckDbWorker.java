package dev.silt.bench.worker;

import dev.silt.peer.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** DuckDB's side of the benchmarks. It writes folders of Parquet files, with no log. */
public final class DuckDbWorker {
    private static final String PARQUET =
            "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 3, " + System.getProperty("copy.options");

    private final DuckDb duckDb = new DuckDb();

    private DuckDbWorker() {}

    public static void main(String[] arguments) throws IOException {
        Server.serve(new DuckDbWorker()::handle);
    }

    private Object handle(List<String> request) throws IOException {
        switch (request.get(0)) {
            case "version" -> {
                return duckDb.query("SELECT version()").get(0).get(0);
            }
            case "load" -> load(request.get(1));
            case "scan" -> {
                return load(request.get(1) + "/*.parquet");
            }
            case "append" -> write("FROM input", request.get(1));
            case "sorted-write" -> sortedWrite(request.get(1), request.get(2), request.get(3));
            case "jsonl" -> write(text("read_json", request.get(2), request.get(4)), request.get(1));
            case "csv" -> write(text("read_csv", request.get(2), request.get(4)), request.get(1));
            case "optimize" ->
                write(
                        "FROM read_parquet(" + DuckDb.quote(request.get(1) + "/*.parquet") + ")",
                        request.get(1) + "/compacted");
            default -> throw new IllegalArgumentException("Unknown request " + request);
        }
        return true;
    }

    private long load(String files) {
        duckDb.execute("DROP TABLE IF EXISTS input");
        duckDb.execute("CREATE TABLE input AS FROM read_parquet(" + DuckDb.quote(files) + ")");
        return Long.parseLong(duckDb.query("SELECT count(*) FROM input").get(0).get(0));
    }

    private void write(String query, String folder) {
        duckDb.execute("COPY (" + query + ") TO " + DuckDb.quote(folder) + " (" + PARQUET + ", PER_THREAD_OUTPUT)");
    }

    // PARTITION_BY loses a query's order, and with ORDER_BY it writes sorted files that overlap.
    private void sortedWrite(String folder, String partition, String keys) throws IOException {
        for (List<String> row : duckDb.query("SELECT DISTINCT " + partition + " FROM input")) {
            Path file = Files.createDirectories(Path.of(folder, partition + "=" + row.get(0)))
                    .resolve("data.parquet");
            duckDb.execute("COPY (SELECT * EXCLUDE (" + partition + ") FROM input WHERE " + partition + " = "
                    + DuckDb.quote(row.get(0)) + " ORDER BY " + keys + ") TO " + DuckDb.quote(file) + " (" + PARQUET
                    + ")");
        }
    }

    private String text(String function, String file, String queryWithSameColumns) {
        return duckDb.query("DESCRIBE " + queryWithSameColumns).stream()
                .map(column -> column.get(0) + ": " + DuckDb.quote(column.get(1)))
                .collect(Collectors.joining(
                        ", ", "FROM " + function + "(" + DuckDb.quote(file) + ", columns = {", "})"));
    }
}
