package dev.silt.table;

import static dev.silt.table.Tables.item;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.Tables.Item;
import dev.silt.table.model.DataFile;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MergeRacesTest {
    @TempDir
    Path folder;

    private DeltaTable table(boolean vectors) {
        DeltaTable table = Tables.items(folder);
        table.setProperties(Map.of("delta.enableDeletionVectors", "" + vectors));
        table.append(List.of(item(1, "a"), item(2, "a"), item(3, "b"), item(4, "b")));
        return table;
    }

    private static ChangeResult mark(DeltaTable table, String suffix, long... ids) {
        return table.merge(LongStream.of(ids).mapToObj(id -> new Item(id, "new", suffix)))
                .on("id")
                .whenMatched()
                .update("value = t.value || s.value")
                .whenNotMatchedInsertAll()
                .run();
    }

    private static List<String> values(DeltaTable table) {
        Tables.assertNoStrayFiles(table);
        return Tables.items(table.snapshot()).stream().map(Item::value).toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theLoserActsAsIfItHadComeSecond(boolean vectors) {
        DeltaTable table = table(vectors);
        ChangeResult result = mark(TamperedStorage.losingTo(folder, () -> mark(table, "x", 1, 9)), "y", 1, 3, 8, 9);
        assertThat(values(table)).containsExactly("v1xy", "v2", "v3y", "v4", "y", "xy");
        assertThat(List.of(result.rowsUpdated(), result.rowsInserted())).containsExactly(3L, 1L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRowThatTheWinnerDeletedIsInserted(boolean vectors) {
        DeltaTable table = table(vectors);
        mark(TamperedStorage.losingTo(folder, () -> table.delete("id IN (1, 4)")), "y", 1, 3);
        assertThat(values(table)).containsExactly("y", "v2", "v3y");
    }

    @Test
    void twoInsertOnlyMergesOfOneKeyInsertItOnce() {
        DeltaTable table = table(false);
        Function<DeltaTable, ChangeResult> insert = into -> into.merge(List.of(item(9, "c")))
                .on("id")
                .whenNotMatchedInsertAll()
                .run();
        assertThat(insert.apply(TamperedStorage.losingTo(
                                folder,
                                () -> assertThat(insert.apply(table).rowsInserted())
                                        .isOne()))
                        .rowsInserted())
                .isZero();
        assertThat(values(table)).containsExactly("v1", "v2", "v3", "v4", "v9");
    }

    @Test
    void aColumnThatTheWinnerAddedSurvives() {
        DeltaTable table = table(false);
        mark(
                TamperedStorage.losingTo(
                        folder,
                        () -> table.merge(List.of(Map.of("id", 2, "extra", "e")))
                                .on("id")
                                .whenMatchedUpdateAll()
                                .mergeSchema()
                                .run()),
                "y",
                1);
        assertThat(MergeTest.rows(table)).startsWith("[1, a, v1y, null]", "[2, a, v2, e]");
    }

    @Test
    void losingToAppendsWritesNoFileTwice() {
        DeltaTable table = table(false);
        AtomicInteger races = new AtomicInteger();
        Set<String> staged = new HashSet<>();
        DeltaTable loser = TamperedStorage.table(folder, "putIfAbsent", call -> {
            if (races.get() == 0) {
                staged.addAll(Tables.dataFiles(folder));
            }
            if (races.incrementAndGet() <= 30) {
                // The first are inside the range of the merge's keys without being one of them, and the later ones
                // match.
                table.append(races.get() <= 15 ? List.of(item(0, "c"), item(99, "c")) : List.of(item(50, "c")));
            }
            return call.proceed();
        });
        assertThat(mark(loser, "y", 1, 3, 50).rowsUpdated()).isEqualTo(17);
        assertThat(values(table)).filteredOn("v50y"::equals).hasSize(15);
        assertThat(table.snapshot().files())
                .filteredOn(file -> !file.path().startsWith("part=c"))
                .extracting(DataFile::path)
                .hasSize(2)
                .isSubsetOf(staged);
    }

    @Test
    void aWinnerThatChangesOneOfTheJoinedFilesMakesAllOfThemAndTheirMovedRowsBeRedone() {
        DeltaTable table = table(false);
        table.append(List.of(item(5, "a"), item(6, "a"), item(7, "b"), item(8, "b")));
        table.append(List.of(item(9, "a"), item(10, "a")));
        TamperedStorage.losingTo(folder, () -> table.delete("id = 10"))
                .update()
                .set("value = value || 'y', part = if(id IN (1, 7), 'c', part)")
                .where("id % 2 = 1")
                .run();
        assertThat(values(table)).containsExactly("v1y", "v2", "v3y", "v4", "v5y", "v6", "v7y", "v8", "v9y");
    }
}
