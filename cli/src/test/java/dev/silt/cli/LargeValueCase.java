package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What {@link LargeValuesTest} runs, each in a process of its own. */
enum LargeValueCase {
    VALUES_OF_25_MB_PASS_THROUGH_EVERY_OPERATION {
        @Override
        void run(Path folder) throws IOException {
            Path table = folder.resolve("t");
            String expected = "4," + LargeFiles.text(folder.resolve("a.csv"), 0, 4, 25_000_000);
            Silt.ok("write", table, folder.resolve("a.csv"));
            assertThat(digest(table)).isEqualTo(expected);

            for (String format : List.of("csv", "jsonl")) {
                Path printed = folder.resolve("out." + format);
                Silt.ok("read", table, "--output", printed);
                Silt.ok("write", folder.resolve(format), printed, "--sort-by", "id DESC");
                assertThat(digest(folder.resolve(format))).isEqualTo(expected);
                Files.delete(printed);
            }
            Silt.ok("read", table, "--format", "table", "--output", folder.resolve("out.txt"));
            assertThat(folder.resolve("out.txt").toFile().length()).isGreaterThan(100_000_000);

            long changed = LargeFiles.text(folder.resolve("b.csv"), 3, 6, 24_000_000);
            Silt.ok("merge", table, folder.resolve("b.csv"), "--on", "id");
            expected = "6," + (LargeFiles.text(folder.resolve("a.csv"), 0, 3, 25_000_000) + changed);
            Silt.ok("optimize", table);
            Silt.ok("optimize", table, "--zorder-by", "id,text");
            assertThat(digest(table)).isEqualTo(expected);
            assertThat(sql("SELECT count(DISTINCT text), substr(max(text), 1, 1) FROM delta.`" + table + "`"))
                    .isEqualTo("6,5");
        }
    },
    SMALL_FILES_OF_LARGE_VALUES_TAKE_TURNS {
        @Override
        void run(Path folder) {
            String table = "delta.`" + folder.resolve("t") + "`";
            sql("CREATE TABLE " + table + " (id BIGINT, part BIGINT, text STRING) PARTITIONED BY (part)");
            sql("INSERT INTO " + table + " SELECT id, id, repeat(concat(id, repeat('x', 999)), 25000) FROM range(8)");
            sql("INSERT INTO " + table + " SELECT id + 8, id, 'short' FROM range(8)");
            Silt.ok("optimize", folder.resolve("t"), "--threads", "4");
            Silt.ok("update", folder.resolve("t"), "--set", "text = concat(text, '!')", "--threads", "4");
            assertThat(sql("SELECT count(*), sum(octet_length(text)) FROM " + table))
                    .isEqualTo("16,200000056");
        }
    },
    A_PAGE_OF_400_MB_IS_STREAMED {
        @Override
        void run(Path folder) throws IOException {
            long checksums = LargeFiles.oneDictionaryPage(folder.resolve("a.parquet"), 400, 1_000_000);
            Silt.ok("write", folder.resolve("t"), folder.resolve("a.parquet"));
            assertThat(digest(folder.resolve("t"))).isEqualTo("400," + checksums);
        }
    },
    RESULTS_FAR_LARGER_THAN_THEIR_INPUTS_ARE_MADE_IN_PARTS {
        @Override
        void run(Path folder) {
            Path table = folder.resolve("t");
            String name = "delta.`" + table + "`";

            assertThat(sql("SELECT sum(length(repeat(cast(id AS string), 10000))) FROM range(30000)"))
                    .isEqualTo("1388900000");
            sql("CREATE TABLE " + name + " AS SELECT id, 'x' AS text FROM range(3000)");
            sql("UPDATE " + name + " SET text = concat(lpad(cast(id AS string), 4, '0'), repeat('y', 99996))");
            assertThat(sql("SELECT sum(length(text)), sum(cast(substr(text, 1, 4) AS INT) - id) FROM " + name))
                    .isEqualTo("300000000,0");
            sql("INSERT OVERWRITE " + name + " SELECT id, 'x' FROM range(3000)");
            sql(
                    "MERGE INTO " + name
                            + " t USING (SELECT 0 AS k, concat(id, repeat('z', 99999)) AS text FROM range(1)) s ON t.id * 0 = s.k WHEN MATCHED THEN UPDATE SET text = s.text");
            assertThat(sql("SELECT sum(length(text)) FROM " + name)).isEqualTo("300000000");

            String generated = "delta.`" + folder.resolve("g") + "`";
            sql(
                    "CREATE TABLE " + generated
                            + " (id BIGINT, text STRING GENERATED ALWAYS AS (concat(lpad(cast(id AS string), 4, '0'), repeat('y', 99996))))");
            sql("INSERT INTO " + generated + " (id) SELECT id FROM range(3000)");
            assertThat(sql("SELECT sum(length(text)) FROM " + generated)).isEqualTo("300000000");
        }
    },
    A_STATEMENT_OF_2_MB_RUNS {
        @Override
        void run(Path folder) {
            String rows = IntStream.range(0, 150_000)
                    .mapToObj(id -> "(" + id + ",'abc')")
                    .collect(Collectors.joining(","));
            assertThat(sql("SELECT count(col2), sum(col1) FROM VALUES " + rows)).isEqualTo("150000,11249925000");
        }
    },
    WHAT_THE_HEAP_CANNOT_HOLD_IS_REFUSED_WITH_THE_HEAP_THAT_IT_NEEDS {
        @Override
        void run(Path folder) throws IOException {
            Path table = folder.resolve("t");
            LargeFiles.oneDictionaryPage(folder.resolve("a.parquet"), 1, 40_000_000);
            Silt.run("write", table, folder.resolve("a.parquet"))
                    .failed(1, "a.parquet row 1, column \"text\"", "the value takes 39 MiB", "-Xmx384m");
            LargeFiles.text(folder.resolve("a.csv"), 0, 1, 40_000_000);
            Silt.run("write", table, folder.resolve("a.csv")).failed(1, "a.csv line 2", "-Xmx");
            Files.writeString(folder.resolve("a.jsonl"), "{\"numbers\":[" + "1,".repeat(10_000_000) + "1]}");
            Silt.run("write", table, folder.resolve("a.jsonl")).failed(1, "a.jsonl line 1", "-Xmx");

            Silt.run("sql", "SELECT replace(repeat('x', 100000), 'x', repeat('y', 100000))")
                    .failed(1, "replace(", "9537 MiB, which is over the limit of 128 MiB");
            Silt.run("sql", "SELECT repeat('x', 100000000)").failed(1, "the result takes 96 MiB", "-Xmx896m");
            Silt.run("sql", "SELECT repeat('x', 20000000) a, repeat('y', 20000000) b")
                    .failed(1, "one row", "-Xmx384m");
            Silt.run("sql", "SELECT split(repeat('x,', 10000000), ',')").failed(1, "the parts take", "-Xmx");
            Silt.run("sql", "VALUES " + "(1),".repeat(1_000_000) + "(1)").failed(1, "statement is too long", "-Xmx");
        }
    };

    public static void main(String[] arguments) throws IOException {
        valueOf(arguments[0]).run(Path.of(arguments[1]));
    }

    abstract void run(Path folder) throws IOException;

    /** The last line of a statement's result, as CSV. */
    private static String sql(String statement) {
        Silt run = Silt.run("sql", statement, "--format", "csv");
        assertThat(run.status()).as(run.err()).isZero();
        return run.out().lines().reduce("", (first, second) -> second);
    }

    /** The number of rows, and the sum of the checksums of their texts. */
    private static String digest(Path table) {
        return sql("SELECT count(*), sum(crc32(text)) FROM delta.`" + table + "`");
    }
}
