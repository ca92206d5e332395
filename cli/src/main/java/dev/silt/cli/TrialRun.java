package dev.silt.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs the local commands on sample rows, so that the launcher can put the classes that they load in a class-data
 * archive.
 */
final class TrialRun {
    private TrialRun() {}

    /** Takes a new folder to work in, which the launcher removes. */
    public static void main(String[] arguments) throws IOException {
        new Preload().run();
        run(Files.createDirectory(Path.of(arguments[0])));
    }

    static void run(Path folder) throws IOException {
        String table = folder.resolve("table").toString();
        String parquet = folder.resolve("a.parquet").toString();
        Path csv = Files.writeString(
                folder.resolve("a.csv"), "id,ts,name,price\n1,2024-01-31T09:30:00Z,a 1,1.5\n2,2024-02-01 09:30,b,NA\n");
        Path json = Files.writeString(
                folder.resolve("a.json"),
                "{\"id\":3,\"ts\":\"2024-02-02\",\"name\":\"c\",\"price\":2,\"at\":{\"x\":[1]}}");
        silt(
                "write",
                table,
                csv.toString(),
                "--partition-by",
                "dt=date(ts)",
                "--sort-by",
                "name,id",
                "--memory",
                "32MiB");
        silt("write", table, json.toString(), "--merge-schema", "--json");
        silt("checkpoint", table);
        silt("read", table, "--where", "id > 1 AND name <> 'x'", "--output", parquet);
        silt("write", table, parquet, "--mode", "overwrite");
        silt("read", table, "--version", "1", "--limit", "2");
        silt("read", table, "--format", "csv");
        silt("read", table, "--format", "jsonl");
        silt(
                "sql",
                "--table",
                "t=" + table,
                "SELECT name, count(*), avg(price) FROM t WHERE id > 0 GROUP BY name ORDER BY 2 DESC LIMIT 2");
        silt("merge", table, csv.toString(), "--on", "id");
        silt("update", table, "--set", "price = price * 2", "--where", "id = 2");
        silt("delete", table, "--where", "id = 1");
        silt("sql", "--table", "t=" + table, "INSERT INTO t (id, ts) VALUES (4, TIMESTAMP '2024-02-02 10:00:00')");
        silt("optimize", table);
        silt("optimize", table, "--zorder-by", "id,price");
        silt("inspect", table);
        silt("restore", table, "--version", "2");
        silt("vacuum", table);
        silt("history", table);
        largeRun(folder);
        silt("help");
        silt("write", "--help");
    }

    /**
     * Uses enough rows to reach the code for threads, dictionaries and delta encodings, and Snappy, which most other
     * writers use.
     */
    private static void largeRun(Path folder) {
        String table = folder.resolve("large").toString();
        String copy = folder.resolve("copy").toString();
        String parquet = folder.resolve("large.parquet").toString();
        silt(
                "sql",
                "CREATE TABLE delta.`" + table
                        + "` TBLPROPERTIES ('delta.parquet.compression.codec' = 'snappy', 'silt.plainEncodings' = 'true', 'delta.checkpointInterval' = '1') AS"
                        + " SELECT id, concat('p', id % 3) AS part, md5(CAST(id AS STRING)) AS text, CAST(id % 1000 AS DECIMAL(38, 2)) AS amount, id % 2 = 0 AS flag,"
                        + " IF(id % 5 = 0, NULL, CAST(id * 7919 % 1000 AS INT)) AS n, array(id) AS list, named_struct('x', id / 7) AS at FROM range(30000)");
        silt("read", table, "--output", parquet);
        silt("merge", table, parquet, "--on", "id");
        silt("write", copy, parquet, "--partition-by", "part", "--sort-by", "n,text");
        silt("write", table, parquet);
        silt("optimize", table, "--zorder-by", "n,text", "--target-file-size", "1MiB");
        silt("delete", table, "--where", "part = 'p1'");
        for (String format : List.of("csv", "jsonl")) {
            String text = folder.resolve("large." + format).toString();
            silt("read", copy, "--output", text);
            silt("write", folder.resolve(format).toString(), text);
        }
    }

    private static void silt(String... arguments) {
        Terminal terminal =
                new Terminal(InputStream.nullInputStream(), OutputStream.nullOutputStream(), System.err, false, 80);
        if (Main.run(List.of(arguments), terminal) != 0) {
            throw new IllegalStateException("The trial of silt " + arguments[0] + " failed.");
        }
    }
}
