package dev.silt.table;

import static dev.silt.columnar.testing.Rows.row;
import static dev.silt.table.MergeTest.batch;
import static dev.silt.table.MergeTest.rows;
import static dev.silt.table.Tables.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.io.LocalInputFile;
import dev.silt.columnar.parquet.read.ParquetFile;
import dev.silt.columnar.parquet.read.ParquetReader;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.Tables.Item;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.storage.NotWrittenException;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpdateAndDeleteTest {
    private static final Map<String, String> VECTORS = Map.of("delta.enableDeletionVectors", "true");

    @TempDir
    Path folder;

    @Test
    void aDeleteOfWholePartitionsOrFilesOpensNone() {
        DeltaTable table = Tables.items(folder);
        table.append(List.of(item(1, "a"), item(2, "a"), item(3, "b"), item(9, "c")));
        DeltaTable blind = TamperedStorage.table(folder, "open", call -> {
            throw new IOException("no file may be opened");
        });
        assertThat(blind.delete("part = ?", "a").rowsDeleted()).isEqualTo(2);
        assertThat(blind.delete("id < 5").rowsDeleted()).isEqualTo(1);
        assertThat(Tables.ids(table)).containsExactly(9L);
    }

    @Test
    void aDeleteByManyKeysKeepsThemOutOfTheHistory() {
        DeltaTable table = Tables.items(folder);
        table.append(
                LongStream.range(0, 1000).mapToObj(id -> item(id * 301, "a")).toList());
        ChangeResult result = table.delete(
                "id IN (?) OR value = ?",
                LongStream.range(0, 100_000).map(id -> id * 2).boxed().toList(),
                "secret");
        assertThat(result.rowsDeleted()).isEqualTo(333);
        assertThat(table.history(1).toString())
                .contains("DELETE", "id IN (?) OR value = ?", "numDeletedRows=333", "numCopiedRows=667")
                .doesNotContain("secret");
    }

    @Test
    void aConditionThatIsNullChangesNothing() {
        DeltaTable table = DeltaTable.create(folder.toString(), "id INT, n INT").run();
        table.append(batch("id INT, n INT", row(1, null), row(2, 5), row(3, 7)));
        table.delete("n != 5");
        assertThat(table.update().set("n = 0").where("n > 9").run().version()).isEqualTo(2);
        assertThat(rows(table)).containsExactly("[1, null]", "[2, 5]");
    }

    @Test
    void anUpdateSeesOldValuesSetsFieldsAndRecomputesGeneratedColumns() {
        String ddl = "a INT, b INT, ts TIMESTAMP, at STRUCT<x: INT, y: INT>";
        DeltaTable table = DeltaTable.create(folder.toString(), ddl)
                .partitionBy("dt = date(ts)")
                .run();
        table.append(batch(ddl, row(1, 2, Instant.EPOCH, Map.of("x", 3, "y", 4))));
        table.update()
                .targetAlias("u")
                .set("u.a = b, b = u.a, at.y = at.x, ts = ts + INTERVAL 1 DAY")
                .run();
        assertThat(rows(table)).containsExactly("[2, 1, 1970-01-02T00:00:00Z, {x=3, y=3}, 1970-01-02]");
        assertThat(table.snapshot().files())
                .singleElement()
                .extracting(DataFile::partitionValues)
                .isEqualTo(Map.of("dt", "1970-01-02"));
        assertThatThrownBy(() -> table.update().set("dt = DATE '2000-01-01'").run())
                .isInstanceOf(BadRowException.class);
        assertThatThrownBy(() -> table.update().set("a = 2147483647 + a").run())
                .hasMessageContainingAll("overflow", "Nothing was committed.");
        Tables.assertNoStrayFiles(table);
    }

    @Test
    void aRewrittenFileKeepsItsTagsAndClaimsOnlyAnOrderThatItHas() throws IOException {
        DeltaTable table = DeltaTable.create(folder.toString(), Item.class).run();
        table.append(List.of(item(13, "a"), item(11, "a"), item(12, "a")));
        table.write(List.of(item(3, "a"), item(1, "a"), item(2, "a")))
                .sortBy("id")
                .run();
        TableState state = Internals.log(table).latest();
        List<DataFile> tagged = state.files().stream()
                .map(file -> file.withTags(Map.of("k", "v")))
                .toList();
        Transaction.commit(
                Internals.log(table), Commit.on(state, "TAG").add(tagged).dataChange(false));

        table.update()
                .set("id = if(id % 10 = 2, id + 100, id), value = 'new'")
                .where("id % 10 < 3")
                .run();

        List<String> files = new ArrayList<>();
        for (DataFile file : table.snapshot().files()) {
            Path path = folder.resolve(file.storagePath());
            try (ParquetFile footer = ParquetFile.open(new LocalInputFile(path));
                    ParquetReader reader = ParquetReader.open(new LocalInputFile(path), Resources.defaults())) {
                files.add(Rows.of(reader.next().column("id")) + " "
                        + footer.isSortedBy(List.of(SortKey.ascending(ColumnPath.of("id")))) + " " + file.tags());
            }
        }
        assertThat(files).containsExactlyInAnyOrder("[13, 11, 112] false {k=v}", "[1, 3] true {k=v}", "[102] true {}");
    }

    @Test
    void vectorsShareAFileGrowAndEndWithTheirDataFile() {
        DeltaTable table = Tables.items(folder);
        table.setProperties(VECTORS);
        table.append(
                LongStream.range(0, 12).mapToObj(id -> item(id, "p" + id % 3)).toList());
        assertThat(table.delete("id < 3").filesMarked()).isEqualTo(3);
        assertThat(Tables.dataFiles(folder))
                .filteredOn(name -> name.endsWith(".bin"))
                .hasSize(1);
        table.delete("id IN (3, 4, 6, 9)");
        assertThat(Tables.ids(table)).containsExactly(5L, 7L, 8L, 10L, 11L);
        assertThat(table.snapshot().files())
                .hasSize(2)
                .allSatisfy(file -> assertThat(file.statistics())
                        .contains("\"numRecords\":4")
                        .containsOnlyOnce("tightBounds")
                        .endsWith("\"tightBounds\":false}"));
        table.write(List.of(item(70, "p1"))).replaceWhere("id % 7 = 0").run();
        assertThat(Tables.ids(table)).containsExactly(5L, 8L, 10L, 11L, 70L);
        Tables.assertNoStrayFiles(table);
    }

    @Test
    void aFailedCommitDeletesItsVectorsButNotTheFilesThatTheyMark() {
        DeltaTable table = Tables.items(folder);
        table.setProperties(VECTORS);
        table.append(List.of(item(1, "a"), item(2, "a")));
        DeltaTable failing = TamperedStorage.table(folder, "putIfAbsent", call -> {
            throw new NotWrittenException(new IOException("disk full"));
        });
        assertThatThrownBy(() ->
                        failing.update().set("value = 'x'").where("id = 1").run())
                .hasMessageContaining("disk full");
        assertThat(Tables.ids(table)).containsExactly(1L, 2L);
        Tables.assertNoStrayFiles(table);
    }

    @Test
    void rowsOfAnyTypeSurviveAnUpsertAndADelete() {
        for (int seed = 0; seed < 24; seed++) {
            RandomData data = new RandomData(seed);
            StructType value = data.schema(2);
            DeltaTable table = DeltaTable.create(
                            folder.resolve("t" + seed).toString(), value.add("row_key", LongType.LONG))
                    .property("delta.enableDeletionVectors", "" + (seed % 3 == 0))
                    .run();
            Map<Object, Object> expected = new HashMap<>();
            for (int step : new int[] {1, 2 + seed % 5}) {
                List<Vector> columns = new ArrayList<>(data.batch(value, 100).columns());
                columns.add(LongVector.of(
                        LongType.LONG,
                        LongStream.range(0, 100).map(key -> key * step).toArray()));
                Batch source = new Batch(value.add("row_key", LongType.LONG), 100, columns);
                table.merge(source)
                        .on("row_key")
                        .whenMatchedUpdateAll()
                        .whenNotMatchedInsertAll()
                        .run();
                Rows.of(source).forEach(row -> expected.put(((Map<?, ?>) row).get("row_key"), row));
            }
            table.delete("row_key % 7 < 2");
            expected.keySet().removeIf(key -> (long) key % 7 < 2);
            assertThat(Tables.rows(table.snapshot().scan()))
                    .as("seed %d", seed)
                    .containsExactlyInAnyOrderElementsOf(expected.values());
        }
    }
}
