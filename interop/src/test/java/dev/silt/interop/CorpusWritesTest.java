package dev.silt.interop;

import static dev.silt.interop.Tables.assertSameRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.testing.Corpus;
import dev.silt.columnar.testing.Rows;
import dev.silt.compaction.Compaction;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.table.DeltaTable;
import dev.silt.table.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Spark gives the right rows after Silt has appended to, deleted from and compacted a copy of one of Delta's golden tables.
 * It takes those with features; {@code -Dsilt.tables=PATTERN} takes those whose names match, and {@code .*} all.
 */
@Tag("corpus")
class CorpusWritesTest {
    private static final Set<String> USUAL = Set.of(
            "dv-with-columnmapping",
            "table-with-columnmapping-mode-id",
            "table-with-icebegCompatV2Enabled",
            "type-widening-nested",
            "v2-checkpoint-json");
    private static final Map<String, String> REFUSED =
            Map.of("collations-table", "collations", "collations-preview-table", "collations");

    private static final int MOST_ROWS_COMPARED = 100_000;

    @TempDir
    Path copies;

    @TestFactory
    Stream<DynamicTest> tables() throws IOException {
        return Files.readAllLines(Corpus.resolve("tables/rows.tsv")).stream()
                .skip(1)
                .map(line -> line.substring(0, line.indexOf('\t')))
                .filter(name -> name.matches(System.getProperty("silt.tables", String.join("|", USUAL)))
                        || REFUSED.containsKey(name))
                .map(name -> DynamicTest.dynamicTest(name, () -> check(name, copy(name))));
    }

    @Test
    void theTableWithVariantsTakesEveryWriteAndKeepsItsPreviewFeature() throws IOException {
        Path folder = copy("spark-variant-checkpoint");
        check("variants", folder);
        DeltaTable table = DeltaTable.open(folder);
        table.merge(List.of(Map.of("id", 5L, "v", List.of(1)), Map.of("id", -1L, "v", Map.of("a", "b"))))
                .on("id")
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .run();
        assertThat(Vacuum.of(table).retain(Duration.ZERO).force().run().files()).isNotEmpty();
        Spark.sql("UPDATE " + Spark.table(folder) + " SET v = v:a WHERE id = -1");

        Snapshot snapshot = DeltaTable.open(folder).snapshot();
        assertSameRows("variants", Tables.rows(snapshot), Spark.read(folder, snapshot.version()));
        assertThat(Rows.of(snapshot.scan().select("v").where("id IN (5, -1)").batches()))
                .containsOnly(Map.of("v", "[1]"), Map.of("v", "\"b\""));
        assertThat(Spark.sql("DESCRIBE DETAIL " + Spark.table(folder)).rows().toString())
                .containsOnlyOnce("variantType")
                .contains("variantType-preview");
    }

    private static void check(String name, Path folder) {
        if (REFUSED.containsKey(name)) {
            assertThatThrownBy(() -> DeltaTable.open(folder).delete("true"))
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining(REFUSED.get(name));
            return;
        }
        DeltaTable table = DeltaTable.open(folder);
        Snapshot before = table.snapshot();
        String compared = before.scan().count() > MOST_ROWS_COMPARED ? "id % 97 = 1" : "true";
        Expression doomed = someRows(before);
        List<Object> kept = Rows.of(
                before.scan().where(compared).where(Expressions.not(doomed)).batches());
        List<Object> deleted =
                Rows.of(before.scan().where(compared).where(doomed).batches());

        table.append((target, resources) -> before.scan().batches());
        table.delete(doomed);
        table.append((target, resources) -> before.scan().where(doomed).batches());
        Compaction.of(table).purge().run();
        table.checkpoint();

        assertSameRows(
                name,
                Spark.sql("SELECT * FROM " + Spark.table(folder) + " WHERE " + compared)
                        .rows(),
                Stream.of(kept, kept, deleted).flatMap(List::stream).toList());
    }

    /** The rows that agree with the first in its first column that can be compared. */
    private static Expression someRows(Snapshot snapshot) {
        try (Stream<Map<String, Object>> rows = snapshot.scan().limit(1).maps()) {
            return rows.flatMap(row -> row.entrySet().stream())
                    .filter(cell -> !(cell.getValue() instanceof Map || cell.getValue() instanceof List))
                    .map(cell -> cell.getValue() == null
                            ? Expressions.column(cell.getKey()).isNull()
                            : Expressions.column(cell.getKey()).nullSafeEqualTo(cell.getValue()))
                    .findFirst()
                    .orElse(Expressions.TRUE);
        }
    }

    private Path copy(String name) throws IOException {
        Path source = Corpus.resolve("tables/" + name);
        Files.createDirectories(copies.resolve(name).getParent());
        try (Stream<Path> paths = Files.walk(source)) {
            for (Path path : paths.toList()) {
                Files.copy(path, copies.resolve(name).resolve(source.relativize(path)));
            }
        }
        return copies.resolve(name);
    }
}
