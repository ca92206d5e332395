package dev.silt.table;

import static dev.silt.table.Tables.item;
import static dev.silt.table.TamperedStorage.losingTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.table.Tables.Item;
import dev.silt.table.commit.ConflictException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteRacesTest {
    @TempDir
    Path folder;

    @Test
    void twoOverwritesOfOnePartitionLeaveOneSetOfRows() {
        DeltaTable table = Tables.items(folder);
        table.append(List.of(item(1, "a"), item(2, "b")));

        losingTo(
                        folder,
                        () -> table.write(List.of(item(3, "a")))
                                .overwritePartitions()
                                .run())
                .write(List.of(item(4, "a")))
                .overwritePartitions()
                .run();

        assertThat(Tables.ids(table)).containsExactly(2L, 4L);
        Tables.assertNoStrayFiles(table);
    }

    @Test
    void anOverwriteOfAnEmptyTableReplacesAnAppendThatWon() {
        DeltaTable table = Tables.items(folder);
        losingTo(folder, () -> table.append(List.of(item(1, "b"))))
                .write(List.of(item(2, "a")))
                .overwrite()
                .run();
        assertThat(Tables.ids(table)).containsExactly(2L);
    }

    @Test
    void replaceWhereKeepsTheRewritesThatStillHoldAndDropsTheRest() {
        DeltaTable table = Tables.items(folder);
        table.append(List.of(item(1, "a"), item(11, "a"), item(2, "b"), item(12, "b")));
        List<String> beforeTheRace = new ArrayList<>();
        Runnable winner = () -> {
            beforeTheRace.addAll(Tables.dataFiles(folder));
            table.write(List.of(item(3, "b"), item(13, "b")))
                    .overwritePartitions()
                    .run();
        };

        losingTo(folder, winner)
                .write(List.of(item(20, "c")))
                .replaceWhere("id > 10")
                .run();

        assertThat(Tables.ids(table)).containsExactly(1L, 3L, 20L);
        assertThat(table.snapshot().files())
                .filteredOn(file -> beforeTheRace.contains(file.storagePath()))
                .hasSize(2);
        Tables.assertNoStrayFiles(table);
    }

    @Test
    void replaceWhereKeepsAColumnThatTheWinnerAdded() {
        DeltaTable table = Tables.items(folder);
        Runnable winner = () -> table.write(List.of(Map.of("id", 1, "extra", "kept"), Map.of("id", 11)))
                .mergeSchema()
                .run();

        losingTo(folder, winner)
                .write(List.of(item(20, "c")))
                .replaceWhere("id > 10")
                .run();

        assertThat(Tables.ids(table)).containsExactly(1L, 20L);
        assertThat(Tables.rows(table.snapshot().scan().where("extra = 'kept'"))).hasSize(1);
    }

    @Test
    void aWriteThatLosesTheCreationAppendsIfItsFilesFit() {
        losingTo(folder, () -> DeltaTable.at(folder.toString()).append(List.of(item(1, "a"))))
                .append(List.of(item(2, "a")));
        assertThat(Tables.ids(DeltaTable.open(folder))).containsExactly(1L, 2L);
    }

    @Test
    void aWriteThatLosesTheCreationToAnotherSchemaLeavesTheWinnerWhole() {
        DeltaTable loser = losingTo(folder, () -> Tables.items(folder).append(List.of(item(1, "a"))));

        assertThatThrownBy(() -> loser.append(List.of(Map.of("id", "text")))).isInstanceOf(ConflictException.class);

        assertThat(Tables.ids(DeltaTable.open(folder))).containsExactly(1L);
        Tables.assertNoStrayFiles(DeltaTable.open(folder));
    }

    @Test
    void twoWritesThatAddDifferentColumnsBothSucceed() {
        DeltaTable table = Tables.items(folder);

        losingTo(
                        folder,
                        () -> table.write(List.of(Map.of("id", 1, "x", 1)))
                                .mergeSchema()
                                .run())
                .write(List.of(Map.of("id", 2, "y", 2)))
                .mergeSchema()
                .run();

        assertThat(table.snapshot().schema().fieldNames()).containsExactly("id", "part", "value", "x", "y");
        assertThat(Tables.rows(table.snapshot().scan().where("x = 1 OR y = 2"))).hasSize(2);
    }

    @Test
    void anAppendFailsOnASchemaThatItNoLongerFits() {
        DeltaTable table = Tables.items(folder);
        DeltaTable loser = losingTo(
                folder,
                () -> table.write(List.of(Map.of("id", "text")))
                        .overwrite()
                        .overwriteSchema()
                        .run());

        assertThatThrownBy(() -> loser.append(List.of(item(1, "a"))))
                .isInstanceOf(ConflictException.class)
                .hasMessageEndingWith("partitioning. Nothing was committed.");

        Tables.assertNoStrayFiles(table);
    }

    @Test
    void anOverwriteFailsOnATableThatHasBecomeAppendOnly() {
        DeltaTable table = Tables.items(folder);
        table.append(List.of(item(1, "a")));
        DeltaTable loser = losingTo(folder, () -> table.setProperties(Map.of("delta.appendOnly", "true")));

        assertThatThrownBy(() -> loser.write(List.of(item(2, "a"))).overwrite().run())
                .hasMessageContaining("delta.appendOnly");

        assertThat(Tables.ids(table)).containsExactly(1L);
        Tables.assertNoStrayFiles(table);
    }

    @Test
    void aRepeatThatLosesTheRaceIsSkippedAndLeavesNoFile() {
        DeltaTable table = Tables.items(folder);
        List<Item> rows = List.of(item(1, "a"));

        WriteResult result = losingTo(
                        folder, () -> table.write(rows).transaction("job", 1).run())
                .write(rows)
                .transaction("job", 1)
                .run();

        assertThat(result.skipped()).isTrue();
        assertThat(Tables.ids(table)).containsExactly(1L);
        Tables.assertNoStrayFiles(table);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCommitWhoseReplyIsLostIsThereOnce(boolean kept) {
        DeltaTable table = Tables.items(folder);
        AtomicBoolean failed = new AtomicBoolean();
        DeltaTable flaky = TamperedStorage.table(folder, "putIfAbsent", call -> {
            if (failed.getAndSet(true)) {
                return call.proceed();
            }
            if (kept) {
                call.proceed();
            }
            throw new IOException("connection reset");
        });

        WriteResult result =
                flaky.write(List.of(item(1, "a"))).transaction("job", 1).run();

        assertThat(result)
                .extracting(WriteResult::version, WriteResult::skipped)
                .containsExactly(1L, false);
        assertThat(Tables.ids(table)).containsExactly(1L);
    }

    @Test
    void threadsThatShareATableLoseNothing() {
        DeltaTable table = Tables.items(folder);
        LongStream.range(0, 40).parallel().forEach(id -> table.append(List.of(item(id, "a"))));
        assertThat(Tables.ids(table)).isEqualTo(LongStream.range(0, 40).boxed().toList());
    }
}
