package dev.silt.table;

import static dev.silt.columnar.testing.Rows.row;
import static dev.silt.table.Tables.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.table.Tables.Item;
import dev.silt.table.sql.Sql;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MergeTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anUpsertUpdatesInsertsAndMovesRowsBetweenPartitions(boolean vectors) {
        DeltaTable table = items(vectors, item(1, "a"), item(2, "a"), item(3, "b"), item(5, "a"));
        List<Item> source = List.of(new Item(1, "a", "new"), item(2, "b"), item(4, "c"));
        ChangeResult result = upsert(table, source).run();
        assertThat(Tables.items(table.snapshot()))
                .containsExactly(source.get(0), item(2, "b"), item(3, "b"), item(4, "c"), item(5, "a"));
        assertThat(List.of(result.sourceRows(), result.rowsUpdated(), result.rowsInserted(), result.rowsCopied()))
                .containsExactly(3L, 2L, 1L, vectors ? 0L : 1L);
        assertThat(result.filesMarked()).isEqualTo(vectors ? 1 : 0);
        Tables.assertNoStrayFiles(table);
    }

    @Test
    void aConditionWithAParameterNarrowsTheMatch() {
        DeltaTable table = items(false, item(1, "a"), item(2, "a"));
        table.merge(List.of(item(1, "a"), item(2, "a")))
                .on("id")
                .onCondition("t.id > ?", 1)
                .whenMatched()
                .delete()
                .run();
        assertThat(Tables.items(table.snapshot())).containsExactly(item(1, "a"));
    }

    @Test
    void aMissingDataFileIsNamedWithWhatToDo() throws IOException {
        DeltaTable table = items(false, item(1, "a"));
        String path = table.snapshot().files().get(0).path();
        Files.delete(Path.of(table.location()).resolve(path));
        assertThatThrownBy(() -> upsert(table, List.of(item(1, "a"))).run())
                .isInstanceOf(StorageException.class)
                .hasMessageContainingAll(path, "A vacuum deletes", "Verify.of", "Nothing was committed.");
    }

    @Test
    void twoSourceRowsForOneTargetRowAreAnErrorThatNamesTheKey() {
        DeltaTable table = items(false, item(1, "a"), item(7, "a"));
        assertThatThrownBy(() -> upsert(table, List.of(item(7, "a"), item(9, "a"), item(7, "b")))
                        .run())
                .isInstanceOf(SiltException.class)
                .hasMessageContainingAll("id = 7", "row 3", "Nothing was committed.");
        assertThat(table.snapshot().version()).isEqualTo(1);
        Tables.assertNoStrayFiles(table);
    }

    @Test
    void twoMatchesAreFineIfOnlyOneMeetsAClauseOrTheOnlyClauseDeletes() {
        DeltaTable table = items(false, item(1, "a"), item(2, "a"));
        List<Item> source = List.of(new Item(1, "a", "x"), new Item(1, "a", "y"));
        table.merge(source).on("id").whenMatched("s.value = ?", "y").updateAll().run();
        assertThat(Tables.items(table.snapshot())).containsExactly(source.get(1), item(2, "a"));
        assertThat(table.merge(source).on("id").whenMatched().delete().run().rowsDeleted())
                .isEqualTo(1);
        assertThat(Tables.ids(table)).containsExactly(2L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNewColumnIsNullInUntouchedRows(boolean vectors) {
        DeltaTable table = table(vectors, "id BIGINT NOT NULL, v STRING", row(1L, "a"), row(2L, "b"));
        Batch source = batch("id BIGINT, v STRING, extra INT", row(2L, "c", 5), row(3L, "d", 6));
        assertThatThrownBy(() -> upsert(table, List.of(source)).run())
                .hasMessageContainingAll("\"extra\"", "mergeSchema");
        upsert(table, List.of(source)).mergeSchema().run();
        assertThat(rows(table)).containsExactly("[1, a, null]", "[2, c, 5]", "[3, d, 6]");
        assertThat(table.snapshot().schema().get("id").isNullable()).isFalse();
    }

    @Test
    void aNullKeyMatchesOnlyNullSafely() {
        DeltaTable table = table(false, "id INT, v STRING", row(null, "old"));
        Batch source = batch("id INT, v STRING", row(null, "new"));
        table.merge(source)
                .on("t.id <=> s.id")
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .run();
        assertThat(rows(table)).containsExactly("[null, new]");
        upsert(table, List.of(source)).run();
        assertThat(rows(table)).containsExactly("[null, new]", "[null, new]");
    }

    @Test
    void keysAreEqualAsInSql() {
        DeltaTable table =
                table(false, "id DOUBLE, v STRING", row(-0.0, "a"), row(Double.NaN, "b"), row(2.0, "c"), row(2.5, "d"));
        double otherNaN = Double.longBitsToDouble(0xfff8000000000001L);
        table.merge(batch("id DOUBLE", row(0.0), row(otherNaN)))
                .on("id")
                .whenMatched()
                .update("v = 'hit'")
                .run();
        table.merge(batch("id INT", row(2)))
                .on("id")
                .whenMatched()
                .update("v = 'int'")
                .run();
        table.merge(batch("id DECIMAL(30,3)", row(new BigDecimal("2.500"))))
                .on("id")
                .whenMatched()
                .delete()
                .run();
        assertThat(rows(table)).containsExactly("[-0.0, hit]", "[2.0, int]", "[NaN, hit]");
    }

    @Test
    void structsCanBeKeys() {
        String ddl = "id STRUCT<a: INT, b: STRING>, v STRING";
        DeltaTable table =
                table(false, ddl, row(Map.of("a", 1, "b", "x"), "old"), row(Map.of("a", 1, "b", "y"), "old"));
        upsert(table, List.of(batch(ddl, row(Map.of("a", 1, "b", "y"), "new")))).run();
        assertThat(rows(table)).containsExactly("[{a=1, b=x}, old]", "[{a=1, b=y}, new]");
    }

    @Test
    void oneKeyReadsAndRewritesOneFileAndAnEmptySourceCommitsNothing() {
        DeltaTable table = items(false);
        for (int file = 0; file < 20; file++) {
            table.append(LongStream.range(file * 100L, file * 100L + 100)
                    .mapToObj(id -> item(id, "a"))
                    .toList());
        }
        ChangeResult one = upsert(table, List.of(new Item(750, "a", "new"))).run();
        assertThat(List.of(one.filesRead(), one.filesRemoved(), one.filesAdded()))
                .containsExactly(1, 1, 1);
        List<Item> ends = LongStream.range(0, 2000)
                .filter(id -> id < 200 || id >= 1800)
                .mapToObj(id -> item(id, "a"))
                .toList();
        assertThat(upsert(table, ends).run().filesRead()).isEqualTo(4);
        assertThat(upsert(table, List.of()).deleteWhen("op = 'D'").run().version())
                .isEqualTo(22);
        assertThat(table.snapshot().version()).isEqualTo(22);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theFirstClauseThatHoldsApplies(boolean vectors) {
        DeltaTable table =
                table(vectors, "id INT, n INT", row(1, 10), row(2, 20), row(3, 30), row(4, 40), row(5, 50), row(6, 60));
        table.merge(batch("k BIGINT, d INT", row(1L, 0), row(2L, 5), row(3L, -1), row(7L, 7), row(8L, 0)))
                .targetAlias("old")
                .sourceAlias("new")
                .on("old.id = k")
                .whenMatched("d = 0")
                .delete()
                .whenMatched("100 / d > 0")
                .update("old.n = n + new.d")
                .whenNotMatched("d > 0")
                .insert("id = k, n = d * 1.5")
                .whenNotMatchedBySource("id = 4")
                .delete()
                .whenNotMatchedBySource("id < 6")
                .update("n = -n")
                .run();
        assertThat(rows(table)).containsExactly("[2, 25]", "[3, 30]", "[5, -50]", "[6, 60]", "[7, 10]");
    }

    @Test
    void aConditionNeedsNoEquality() {
        DeltaTable table = table(false, "id INT, v STRING", row(1, null), row(5, null), row(9, null));
        table.merge(batch("low INT, high INT, v STRING", row(0, 2, "a"), row(3, 6, "b")))
                .on("t.id BETWEEN low AND high")
                .whenMatchedUpdateAll()
                .run();
        assertThat(rows(table)).containsExactly("[1, a]", "[5, b]", "[9, null]");
    }

    @Test
    void theLatestEventOfAKeyWinsAndAReplayChangesNothing() {
        DeltaTable table = table(
                false,
                "id INT, seq INT, v STRING",
                row(1, 5, "kept"),
                row(2, 5, "old"),
                row(3, 5, "doomed"),
                row(4, 5, "kept"));
        Batch events = batch(
                "id INT, seq INT, v STRING, op STRING",
                row(1, 4, "late", "U"),
                row(2, 7, "tie", "U"),
                row(2, 7, "last", null),
                row(2, 6, "earlier", "D"),
                row(3, 6, null, "D"),
                row(4, 5, null, "D"),
                row(5, 1, "born", "I"),
                row(5, 2, null, "D"),
                row(6, 1, "born", "I"));
        for (int replay = 0; replay < 2; replay++) {
            assertThat(upsert(table, List.of(events))
                            .sequenceBy("seq")
                            .deleteWhen("op = 'D'")
                            .mergeSchema()
                            .run()
                            .version())
                    .isEqualTo(2);
            assertThat(rows(table)).containsExactly("[1, 5, kept]", "[2, 7, last]", "[4, 5, kept]", "[6, 1, born]");
        }
        assertThatThrownBy(() -> upsert(table, List.of(batch("id INT, seq INT", row(1, 9), row(2, null))))
                        .sequenceBy("seq")
                        .run())
                .isInstanceOf(BadRowException.class)
                .hasMessageContainingAll("row 2", "\"seq\"");
    }

    @Test
    void columnsThatTheSourceLacksKeepTheirValues() {
        DeltaTable table = items(false, item(1, "a"));
        upsert(table, List.of(Map.of("ID", 1, "value", "new"), Map.of("ID", 2, "value", "born")))
                .run();
        assertThat(Tables.items(table.snapshot())).containsExactly(new Item(1, "a", "new"), new Item(2, null, "born"));
    }

    @Test
    void anEmptyPartitionValueMatchesAsNull() {
        DeltaTable table = items(false, item(1, ""));
        table.merge(List.of(new Item(1, "", "new")))
                .on("id", "t.part <=> s.part")
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .run();
        assertThat(Tables.items(table.snapshot())).containsExactly(new Item(1, null, "new"));
    }

    @Test
    void aRepeatedTransactionIsSkipped() {
        DeltaTable table = table(false, "id INT, n INT", row(1, 0));
        for (boolean repeat : new boolean[] {false, true}) {
            assertThat(table.merge(batch("id INT", row(1)))
                            .on("id")
                            .whenMatched()
                            .update("n = n + 1")
                            .transaction("job", 3)
                            .run()
                            .skipped())
                    .isEqualTo(repeat);
        }
        assertThat(rows(table)).containsExactly("[1, 1]");
    }

    @Test
    void anAppendOnlyTableTakesOnlyInserts() {
        DeltaTable table = items(false, item(1, "a"));
        table.setProperties(Map.of("delta.appendOnly", "true"));
        List<Item> source = List.of(new Item(1, "a", "new"), item(2, "a"));
        assertThatThrownBy(() -> upsert(table, source).run()).hasMessageContaining("appendOnly");
        table.merge(source).on("id").whenNotMatchedInsertAll().run();
        assertThat(Tables.items(table.snapshot())).containsExactly(item(1, "a"), item(2, "a"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            t.id = s.idd   | value = 'x'              | idd
            id = 1         | value = 'x'              | ambiguous
            t.id + s.id    | value = 'x'              | BOOLEAN
            id             | value = nope(s.value)    | nope
            id             | nope = 1                 | no column "nope"
            id             | value = 'x', VALUE = 'y' | set twice
            id             | value                    | given no value
            id             | value.x = 1              | no field
            id             | id = NULL                | NOT NULL
            id             | id = s.value             | v1
            """)
    void aMistakeIsNamedAndChangesNothing(String on, String set, String message) {
        DeltaTable table = items(false, item(1, "a"));
        assertThatThrownBy(() -> table.merge(List.of(item(1, "a")))
                        .on(on)
                        .whenMatched()
                        .update(set)
                        .run())
                .isInstanceOf(SiltException.class)
                .hasMessageContaining(message);
        assertThat(table.snapshot().version()).isEqualTo(1);
        Tables.assertNoStrayFiles(table);
    }

    private static MergeBuilder upsert(DeltaTable table, List<?> source) {
        return table.merge(source).on("id").whenMatchedUpdateAll().whenNotMatchedInsertAll();
    }

    private DeltaTable items(boolean vectors, Item... items) {
        DeltaTable table = DeltaTable.create(folder.toString(), Item.class)
                .partitionBy("part")
                .property("delta.enableDeletionVectors", "" + vectors)
                .run();
        table.append(List.of(items));
        return table;
    }

    private DeltaTable table(boolean vectors, String ddl, Object[]... rows) {
        DeltaTable table = DeltaTable.create(folder.toString(), ddl)
                .property("delta.enableDeletionVectors", "" + vectors)
                .run();
        table.append(batch(ddl, rows));
        return table;
    }

    static Batch batch(String ddl, Object[]... rows) {
        return Rows.batch(Sql.schema(ddl), rows);
    }

    static List<String> rows(DeltaTable table) {
        return Tables.rows(table.snapshot().scan()).stream()
                .map(row -> ((Map<?, ?>) row).values().toString())
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theSmallFilesOfAPartitionAreJoinedUnlessTheyAreSorted(boolean sorted) {
        DeltaTable table = items(false);
        table.setProperties(sorted ? Map.of("silt.sortBy", "id") : Map.of());
        for (long id = 0; id < 20; id += 4) {
            table.append(List.of(item(id, "a"), item(id + 1, "a"), item(id + 2, "b"), item(id + 3, "b")));
        }
        ChangeResult result = table.delete("id % 2 = 0");
        assertThat(List.of(result.filesRemoved(), result.filesAdded())).containsExactly(10, sorted ? 10 : 2);
        assertThat(result.rowsCopied()).isEqualTo(10);
        assertThat(Tables.ids(table)).containsExactly(1L, 3L, 5L, 7L, 9L, 11L, 13L, 15L, 17L, 19L);
        Tables.assertNoStrayFiles(table);
    }
}
