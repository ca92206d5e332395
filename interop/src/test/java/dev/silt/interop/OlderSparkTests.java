package dev.silt.interop;

import static dev.silt.interop.Tables.assertSameRows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.compaction.Compaction;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.peer.Peer;
import dev.silt.sql.SqlSession;
import dev.silt.table.DeltaTable;
import dev.silt.zorder.ZOrder;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** An older Spark reads and appends to Silt's default tables, and reads its own after Silt has changed them. */
@Tag("services")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OlderSparkTests {
    private final Peer spark;

    Path folder;
    String name;

    OlderSparkTests(String version) {
        spark = Spark.startOlder(version);
        // The random rows have dates before 1582, which these versions write only if told how.
        sql("SET spark.sql.parquet.datetimeRebaseModeInWrite = CORRECTED");
        sql("SET spark.sql.parquet.int96RebaseModeInWrite = CORRECTED");
    }

    /** The types of {@link ReadsSiltTables#EVERY_TYPE} that this Spark has. */
    abstract StructType everyType();

    /** The properties, as SQL, of this Spark's table with a timestamp partition. */
    abstract String propertiesOfTimestampTable();

    @BeforeEach
    void locateTable(@TempDir Path temporary) {
        folder = temporary;
        name = Spark.table(folder);
    }

    @AfterAll
    void stopSpark() throws IOException {
        spark.close();
    }

    @Test
    void readsAndAppendsToEveryTypeWithAndWithoutDictionaries() throws IOException {
        RandomData data = new RandomData(1);
        List<Batch> batches = new ArrayList<>(data.batches(everyType(), 3000));
        DeltaTable table = Tables.at(folder);
        table.write(batches).partitionBy("yes").run();
        // So few values, so often, get a dictionary in every column.
        List<Batch> repeated = Collections.nCopies(200, data.batch(everyType(), 5));
        table.append(repeated);
        batches.addAll(repeated);
        Tables.deleteLogBefore(folder, table.checkpoint());
        List<Object> rows = Rows.of(batches);

        assertSameRows("Spark", read(), rows);

        sql("INSERT INTO " + name + " SELECT * FROM " + name);
        assertSameRows(
                "Silt",
                Tables.rows(table.snapshot()),
                Stream.concat(rows.stream(), rows.stream()).toList());
    }

    @Test
    void readsSortedColumnsOfDistinctValuesOverManyPages() {
        Batch rows = Tables.batch(
                "id BIGINT, n INT, ts TIMESTAMP, url STRING, hash BINARY, tags ARRAY<STRING>",
                IntStream.range(0, 40_000)
                        .mapToObj(i -> Rows.row(
                                3L * i,
                                i,
                                Instant.ofEpochSecond(1_700_000_000L + i),
                                i % 50 == 0 ? null : "https://example.com/item/" + i,
                                Integer.toHexString(i * 0x9e3779b1).getBytes(StandardCharsets.UTF_8),
                                List.of("tag " + i)))
                        .toArray(Object[][]::new));
        Tables.at(folder).write(rows).sortBy("id").run();

        assertSameRows("Spark", read(), Rows.of(List.of(rows)));
    }

    @Test
    void readsItsOwnTableAfterEachOfSiltsOperations() {
        sql("CREATE TABLE " + name + " USING delta PARTITIONED BY (p) AS SELECT id, concat('row ', id) AS text,"
                + " named_struct('tags', array(string(id))) AS s, int(id % 2) AS p FROM range(300)");
        DeltaTable table = Tables.at(folder);
        Map<Long, String> texts = new TreeMap<>();
        LongStream.range(0, 300).forEach(id -> texts.put(id, "row " + id));

        table.append(rows(300, 400, "row ", texts));
        table.merge(rows(250, 450, "merged ", texts))
                .on("id")
                .whenMatched()
                .updateAll()
                .whenNotMatched()
                .insertAll()
                .run();
        assertTexts(texts);

        table.update().set("text = 'updated'").where("id = 1").run();
        texts.put(1L, "updated");
        table.delete("id = 2");
        texts.remove(2L);
        assertTexts(texts);

        table.append(rows(450, 460, "row ", texts));
        assertThat(Compaction.of(table).run().filesRemoved()).isPositive();
        assertTexts(texts);

        assertThat(ZOrder.of(table, "id", "text").run().filesRemoved()).isPositive();
        table.checkpoint();
        assertThat(Vacuum.of(table).retain(Duration.ZERO).force().run().files()).isNotEmpty();
        assertTexts(texts);
    }

    @Test
    void rowsStayInATimestampPartitionThatHasNoZone() {
        sql("SET TIME ZONE 'America/Los_Angeles'");
        try {
            sql("CREATE TABLE " + name + " USING delta PARTITIONED BY (h) TBLPROPERTIES ("
                    + propertiesOfTimestampTable()
                    + ") AS SELECT id, 0 AS v, TIMESTAMP '2024-01-01 10:00:00' AS h FROM range(0, 10, 1, 2)");
            assertThat(Tables.at(folder).snapshot().files().get(0).partitionValues())
                    .containsEntry("h", "2024-01-01 10:00:00");
            SqlSession silt = new SqlSession().register("t", Tables.at(folder));

            silt.executeScript(
                    "UPDATE t SET v = 1 WHERE id = 1; DELETE FROM t WHERE id = 2;"
                            + " MERGE INTO t USING (SELECT 7 AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = 2;"
                            + " OPTIMIZE t; OPTIMIZE t ZORDER BY (id, v); RESTORE TABLE t TO VERSION AS OF 3; OPTIMIZE t",
                    (statement, result) -> result.rows());

            forget();
            assertThat(sql("SELECT string(h), count(*), sum(v) FROM " + name + " GROUP BY h")
                            .values())
                    .containsExactly(List.of("2024-01-01 10:00:00", 9L, 3L));
            assertThat(sql("SELECT DISTINCT string(h) FROM table_changes_by_path('" + folder + "', 1)")
                            .column(0))
                    .containsExactly("2024-01-01 10:00:00");
        } finally {
            sql("SET TIME ZONE 'UTC'");
        }
    }

    final Spark.Result sql(String statement) {
        return Spark.sql(spark, statement);
    }

    final List<Object> read() {
        forget();
        return sql("SELECT * FROM " + name).rows();
    }

    private void forget() {
        spark.call("forget");
    }

    /** Rows for the table of texts, which are noted in {@code texts} too. */
    private static Batch rows(long from, long to, String prefix, Map<Long, String> texts) {
        Map<Long, String> added = new TreeMap<>();
        LongStream.range(from, to).forEach(id -> added.put(id, prefix + id));
        texts.putAll(added);
        return rows(added);
    }

    private static Batch rows(Map<Long, String> texts) {
        return Tables.batch(
                "id BIGINT, text STRING, s STRUCT<tags: ARRAY<STRING>>, p INT",
                texts.keySet().stream()
                        .map(id -> Rows.row(id, texts.get(id), Map.of("tags", List.of(id.toString())), (int) (id % 2)))
                        .toArray(Object[][]::new));
    }

    private void assertTexts(Map<Long, String> texts) {
        assertSameRows("Spark", read(), Rows.of(List.of(rows(texts))));
    }
}
