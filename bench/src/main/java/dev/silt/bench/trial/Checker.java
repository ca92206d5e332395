package dev.silt.bench.trial;

import dev.silt.peer.Commands;
import dev.silt.peer.Peer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Checks results without Silt: Kernel's default engine lists a table's files, and DuckDB reads them. */
public final class Checker implements AutoCloseable {
    private final DuckDb duckDb = new DuckDb();
    private final Peer kernel;
    private final Map<String, List<List<String>>> expectedChecksums = new HashMap<>();

    public Checker(Path folder) {
        duckDb.execute("SET temp_directory = " + DuckDb.quote(folder.resolve("duckdb")));
        // A peer may infer that times have no zone.
        duckDb.execute("SET TimeZone = 'UTC'");
        kernel = new Peer(
                Commands.kernel("KernelReader", List.of("-XX:TieredStopAtLevel=1")), folder.resolve("checker.log"));
        // Waiting for an answer keeps its start out of the first timing.
        kernel.call("ready");
    }

    /** The data files of the latest version. */
    List<Path> liveFiles(Path table) {
        return ((List<?>) kernel.call("files", table).value())
                .stream()
                        .map(path -> Path.of(path.toString().replaceFirst("^file:", "")))
                        .toList();
    }

    /** Fails unless the files hold the rows of a DuckDB query, in any order. */
    public void requireRows(List<Path> files, String query) {
        String checksum = duckDb.query("DESCRIBE " + query).stream()
                .map(column -> '"' + column.get(0) + "\"::" + column.get(1))
                .collect(Collectors.joining(", ", "SELECT count(*), sum(hash(", ")) "));
        List<List<String>> expected =
                expectedChecksums.computeIfAbsent(query, key -> duckDb.query(checksum + "FROM (" + query + ")"));
        List<List<String>> actual = duckDb.query(checksum + "FROM " + read(files));
        if (!actual.equals(expected)) {
            throw new IllegalStateException("The row count and checksum are " + actual + ", not " + expected + ".");
        }
    }

    /** Fails unless each file is in order, and the files in one folder do not overlap. */
    public void requireOrder(List<Path> files, List<String> columns) {
        String key = "row(" + String.join(", ", columns) + ")";
        String ranges = files.stream()
                .map(file -> "SELECT " + DuckDb.quote(String.valueOf(file.getParent()))
                        + " AS folder, min(k) AS low, max(k) AS high, count_if(previous > k) AS falls"
                        + " FROM (SELECT k, lag(k) OVER () AS previous FROM (SELECT " + key + " AS k FROM "
                        + read(List.of(file)) + "))")
                .collect(Collectors.joining(" UNION ALL "));
        List<List<String>> disorder = duckDb.query("SELECT folder FROM (" + ranges
                + ") QUALIFY falls > 0 OR lag(high) OVER (PARTITION BY folder ORDER BY low, high) > low");
        if (!disorder.isEmpty()) {
            throw new IllegalStateException("The rows in " + disorder + " are not sorted by " + columns + ".");
        }
    }

    /** The mean share of all rows that lie in the files whose range of a column holds a random value of it. */
    public double shareOpened(List<Path> files, String column) {
        String ranges = "SELECT min(" + column + ") AS low, max(" + column + ") AS high, count(*) AS n FROM "
                + read(files) + " GROUP BY filename";
        String probes =
                "SELECT " + column + " AS v FROM " + read(files) + " USING SAMPLE reservoir(2000 ROWS) REPEATABLE (1)";
        return Double.parseDouble(duckDb.query("SELECT sum(n) FILTER (v BETWEEN low AND high) / sum(n) FROM (" + ranges
                        + "), (" + probes + ")")
                .get(0)
                .get(0));
    }

    /** DuckDB's answer to a query in which {@code table} stands for the files. */
    public List<List<String>> query(String query, String table, List<Path> files) {
        return duckDb.query("WITH " + table + " AS (FROM " + read(files) + ")\n" + query);
    }

    void execute(String statement) {
        duckDb.execute(statement);
    }

    @Override
    public void close() throws IOException, SQLException {
        kernel.close();
        duckDb.close();
    }

    private static String read(List<Path> files) {
        return files.stream()
                .map(DuckDb::quote)
                .collect(Collectors.joining(", ", "read_parquet([", "], hive_partitioning = true)"));
    }
}
