package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.variant.Variant;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.DeltaTable;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VariantSqlTest {
    @TempDir
    Path folder;

    private Lake lake;
    private DeltaTable table;

    record Event(int id, Variant v) {}

    record Point(int x, Optional<String> label) {}

    record Shape(int id, List<Point> v) {}

    record Text(int id, String v) {}

    @BeforeEach
    void createTable() {
        lake = new Lake(folder);
        table = DeltaTable.create(folder.resolve("t").toString(), "id INT, v VARIANT")
                .run();
        lake.session.register("t", table);
    }

    @Test
    void javaValuesAreStoredAsWhatTheyAre() {
        table.append(List.of(new Event(1, Variant.parse("{\"a\": [1]}")), new Event(2, null)));
        table.append(List.of(new Shape(3, List.of(new Point(1, Optional.empty())))));
        table.append(List.of(Map.of("id", 4, "v", Map.of("when", LocalDate.EPOCH)), Map.of("id", 5, "v", "{}")));
        lake.session.execute("INSERT INTO t VALUES (6, ?)", Variant.of(1.5)).close();

        lake.gives(
                "SELECT * FROM t ORDER BY id",
                "1, {\"a\":[1]}",
                "2, null",
                "3, [{\"label\":null,\"x\":1}]",
                "4, {\"when\":\"1970-01-01\"}",
                "5, \"{}\"",
                "6, 1.5");
        try (Stream<Event> events = table.snapshot().scan().where("v:a[0]::INT = 1").stream(Event.class);
                Stream<Text> texts = table.snapshot().scan().where("id = 1").stream(Text.class)) {
            assertThat(events).containsExactly(new Event(1, Variant.of(Map.of("a", List.of(1)))));
            assertThat(texts).containsExactly(new Text(1, "{\"a\":[1]}"));
        }
        assertThatThrownBy(() -> table.append(List.of(Map.of("v", 1), Map.of("v", Map.of(1, 2)))))
                .isInstanceOf(BadRowException.class)
                .hasMessageContainingAll("row 2", "\"v\"", "must be strings");
    }

    @Test
    void aVariantDefinesAColumnAndRaisesTheProtocol() {
        DeltaTable created = DeltaTable.at(folder.resolve("new").toString());
        created.append(List.of(Map.of("id", 1)));
        created.write(List.of(Map.of("id", 2, "v", Variant.parse("[]"))))
                .mergeSchema()
                .run();

        lake.gives("SELECT v FROM delta.`LAKE/new` ORDER BY id", "null", "[]");
        assertThat(lake.run("DESCRIBE DETAIL delta.`LAKE/new`").get(0)).contains("variantType");
    }

    @Test
    void aColumnOfStringsIsNotTakenForJson() {
        StructType schema = Sql.schema("v STRING");
        assertThatThrownBy(() -> table.append(Batch.of(schema, Vector.of(StringType.STRING, List.of("{}")))))
                .hasMessageContaining("parse_json");
    }

    @Test
    void variantsSurviveSortingPartitioningAndClustering() {
        lake.run("""
                CREATE TABLE delta.`LAKE/p` (id BIGINT, p BIGINT, v VARIANT NOT NULL) PARTITIONED BY (p);
                INSERT INTO delta.`LAKE/p` SELECT 3000 - id, id % 3, parse_json('{"k' || id % 7 || '":0,"id":' || (3000 - id) || '}') FROM range(3000);
                INSERT INTO delta.`LAKE/p` SELECT id, p, v FROM delta.`LAKE/p` ORDER BY id;
                OPTIMIZE delta.`LAKE/p` ZORDER BY (id)""");

        lake.gives("SELECT count(*), count(v) FROM delta.`LAKE/p` WHERE v:id::BIGINT = id", "6000, 6000");
        lake.refuses("INSERT INTO delta.`LAKE/p` VALUES (1, 1, NULL)", "NOT NULL");
    }

    @Test
    void nullsAreCountedAndJsonsNullIsNotOne() {
        lake.run(
                "INSERT INTO t VALUES (1, parse_json('null')); INSERT INTO t VALUES (2, NULL); DELETE FROM t WHERE v IS NULL");

        lake.gives("SELECT id, is_variant_null(v) FROM t WHERE v IS NOT NULL", "1, true");
    }

    @Test
    void whatNeedsAnOrderIsRefused() {
        lake.run("INSERT INTO t VALUES (1, parse_json('1'))");
        lake.refuses("CREATE TABLE delta.`LAKE/p` (id INT, v VARIANT) PARTITIONED BY (v)", "cannot be partitioned");
        lake.refuses("CREATE TABLE delta.`LAKE/p` (id INT, v VARIANT) CLUSTER BY (v)", "VARIANT");
        lake.refuses(
                "CREATE TABLE delta.`LAKE/p` (s STRING, v VARIANT GENERATED ALWAYS AS (s::VARIANT))",
                "cannot be generated");
        lake.refuses(
                "CREATE TABLE delta.`LAKE/p` (v VARIANT, n INT GENERATED ALWAYS AS (v:n::INT))", "get_json_object");
        lake.refuses("OPTIMIZE t ZORDER BY (v)", "VARIANT");
        lake.refuses("SELECT max(v) FROM t", "no order");
        lake.refuses("SELECT id FROM t WHERE v:a = 1", "VARIANT");
        lake.refuses("MERGE INTO t USING t s ON t.v = s.v WHEN MATCHED THEN DELETE", "Variants cannot be compared");
        lake.refuses("SELECT v.a FROM t", "starts with a colon");
    }

    @Test
    void aFormulaOnAVariantIsStoredAsSparkSpellsIt() {
        assertThat(Sql.text(Sql.expression("v:a['b.c'][0]::INT > try_variant_get(v, '$.d', 'int')")))
                .isEqualTo("CAST(variant_get(v, '$.a[\\'b.c\\'][0]') AS INT) > try_variant_get(v, '$.d', 'INT')");
        lake.run(
                "ALTER TABLE t ADD CONSTRAINT positive CHECK (v:n::INT > 0); INSERT INTO t VALUES (1, parse_json('{\"n\":1}'))");
        lake.refuses("INSERT INTO t VALUES (1, parse_json('{\"n\":0}'))", "positive");
    }

    @Test
    void parquetFilesWithVariantsAreInput() throws IOException {
        lake.run("INSERT INTO t VALUES (1, parse_json('{\"a\":1}'))");
        try (Stream<Path> files = Files.list(folder.resolve("t"))) {
            Path file = files.filter(path -> path.toString().endsWith(".parquet"))
                    .findFirst()
                    .orElseThrow();
            Files.copy(file, Files.createDirectory(folder.resolve("plain")).resolve("a.parquet"));
        }

        lake.gives("SELECT v:a FROM parquet.`LAKE/plain`", "1");
        lake.gives(
                "CONVERT TO DELTA parquet.`LAKE/plain`; SELECT v FROM delta.`LAKE/plain` WHERE v IS NOT NULL",
                "{\"a\":1}");
    }

    @Test
    void emptyArraysAndMapsTakeTheTypesOfTheirColumns() {
        lake.run("""
                CREATE TABLE delta.`LAKE/e` (a ARRAY<STRUCT<x: INT>>, s STRUCT<m: MAP<DATE, ARRAY<INT>>>);
                INSERT INTO delta.`LAKE/e` VALUES (array(), named_struct('m', map()));
                UPDATE delta.`LAKE/e` SET a = array(), s.m = map(DATE '2024-01-01', array())""");

        lake.gives("SELECT * FROM delta.`LAKE/e`", "[], {m={2024-01-01=[]}}");
        lake.refuses("CREATE TABLE delta.`LAKE/f` AS SELECT array() AS a", "CAST(array() AS ARRAY<INT>)");
    }
}
