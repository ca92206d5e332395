package dev.silt.bench.worker;

import dev.silt.peer.Server;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** DuckDB's side of the benchmarks. It writes folders of Parquet files, with no log. */
public final class DuckDbWorker {
    private static final String PARQUET = "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 3, PARQUET_VERSION "
            + System.getProperty("parquet.version");

    private final DuckDb duckDb = new DuckDb();

    private DuckDbWorker() {}

    public static void main(String[] arguments) throws IOException {
        Server.serve(new DuckDbWorker()::handle);
    }

    private Object handle(List<String> request) {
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
        copy(query, folder, "PER_THREAD_OUTPUT");
    }

    private void sortedWrite(String folder, String partition, String keys) {
        copy("FROM input", folder, "PARTITION_BY (" + partition + "), ORDER_BY (" + keys + ")");
    }

    private void copy(String query, String folder, String options) {
        duckDb.execute("COPY (" + query + ") TO " + DuckDb.quote(folder) + " (" + PARQUET + ", " + options + ")");
    }

    private String text(String function, String file, String queryWithSameColumns) {
        return duckDb.query("DESCRIBE " + queryWithSameColumns).stream()
                .map(column -> column.get(0) + ": " + DuckDb.quote(column.get(1)))
                .collect(Collectors.joining(
                        ", ", "FROM " + function + "(" + DuckDb.quote(file) + ", columns = {", "})"));
    }
}
