package dev.silt.table;

import static dev.silt.table.Tables.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.Tables.Item;
import dev.silt.table.log.TableState;
import dev.silt.table.scan.TableScan;
import dev.silt.table.schema.HiddenColumns;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeFeedTest {
    record Change(long id, String part, String value, String changeType, long commitVersion) {
        Item item() {
            return new Item(id, part, value);
        }
    }

    @TempDir
    Path folder;

    private DeltaTable table(boolean vectors) {
        return DeltaTable.create(folder.toString(), Item.class)
                .partitionBy("part")
                .property("delta.enableChangeDataFeed", "true")
                .property("delta.enableRowTracking", "true")
                .property("delta.columnMapping.mode", "id")
                .property("delta.enableDeletionVectors", String.valueOf(vectors))
                .run();
    }

    private static List<Change> read(Changes changes) {
        try (Stream<Change> rows = changes.stream(Change.class)) {
            return rows.toList();
        }
    }

    private static Map<Long, Object> rowIds(DeltaTable table) {
        TableState state = Internals.state(table.snapshot());
        Map<Long, Object> ids = new HashMap<>();
        try (Resources resources = Resources.defaults();
                BatchSource rows = new TableScan(
                                HiddenColumns.withRowIds(state.metadata()),
                                Internals.log(table).storage())
                        .batches(state.files(), resources)) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    ids.put((Long) batch.column(0).get(row), batch.column(3).get(row));
                }
            }
        }
        return ids;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theFeedRebuildsEveryVersionAndUpdatesKeepRowIds(boolean vectors) {
        DeltaTable table = table(vectors);
        Random random = new Random(7);
        Set<Item> mirror = new HashSet<>();
        for (long step = 0; step < 40; step++) {
            long from = table.snapshot().version() + 1;
            Map<Long, Object> idsBefore = rowIds(table);
            List<Item> fresh = LongStream.range(step * 6, step * 6 + 6)
                    .mapToObj(id -> item(id, id % 2 == 0 ? "a" : "b"))
                    .toList();
            int rest = random.nextInt(5);
            switch (random.nextInt(7)) {
                case 0 -> table.delete("id % 5 = ?", rest);
                case 1 ->
                    table.update()
                            .set("value = concat(value, '!')")
                            .where("id % 5 = ?", rest)
                            .run();
                case 2 ->
                    table.update().set("part = 'c'").where("id % 5 = ?", rest).run();
                case 3 ->
                    table.merge(LongStream.range(step * 6 - 9, step * 6 + 6)
                                    .mapToObj(id -> item(id, "b"))
                                    .toList())
                            .on("id")
                            .whenMatched("s.id % 3 = 0")
                            .delete()
                            .whenMatchedUpdateAll()
                            .whenNotMatchedInsertAll()
                            .run();
                case 4 ->
                    table.write(fresh).replaceWhere("id >= ?", step * 6 - 4).run();
                default -> table.append(fresh);
            }

            List<Change> changes = read(table.changesFrom(from));
            Map<Long, Object> idsAfter = rowIds(table);
            for (Change change : changes) {
                assertThat(change.commitVersion()).isEqualTo(from);
                if (change.changeType().matches("delete|update_preimage")) {
                    assertThat(mirror.remove(change.item())).isTrue();
                }
            }
            changes.stream()
                    .filter(change -> change.changeType().matches("insert|update_postimage"))
                    .forEach(change -> mirror.add(change.item()));
            assertThat(Tables.items(table.snapshot())).containsExactlyInAnyOrderElementsOf(mirror);
            assertThat(idsAfter.values()).doesNotContainNull().doesNotHaveDuplicates();
            idsBefore.keySet().retainAll(idsAfter.keySet());
            idsBefore.forEach((id, rowId) -> assertThat(idsAfter).containsEntry(id, rowId));
        }
    }

    @Test
    void anUpdateThatLosesARaceRecordsWhatItFinallyDid() {
        DeltaTable table = table(false);
        table.append(List.of(item(1, "a"), item(2, "a")));
        AtomicBoolean raced = new AtomicBoolean();

        long version = table.update()
                .set("value = 'x'")
                .cancelWhen(() -> {
                    if (!raced.getAndSet(true)) {
                        DeltaTable.open(folder).delete("id = 1");
                    }
                    return false;
                })
                .run()
                .version();

        assertThat(read(table.changesFrom(version)))
                .containsExactly(
                        new Change(2, "a", "v2", "update_preimage", 3), new Change(2, "a", "x", "update_postimage", 3));
    }

    @Test
    void aFollowerSeesLaterCommitsAndStopsAtANewColumn() {
        DeltaTable table = table(false);
        try (Stream<Change> changes = table.changesFrom(1).follow(Duration.ofMillis(1)).stream(Change.class)) {
            Iterator<Change> follower = changes.iterator();
            table.append(List.of(item(1, "a")));
            assertThat(follower.next()).isEqualTo(new Change(1, "a", "v1", "insert", 1));
            table.delete("id = 1");
            assertThat(follower.next()).isEqualTo(new Change(1, "a", "v1", "delete", 2));

            table.write(List.of(Map.of("id", 2, "more", 1))).mergeSchema().run();
            assertThatThrownBy(follower::next).hasMessageContaining("Version 3");
        }
    }

    @Test
    void withoutTheFeedACommitIsReadIfTheLogTellsItsChanges() {
        DeltaTable table = Tables.items(folder);
        table.append(List.of(item(1, "a"), item(2, "b")));
        table.delete("part = 'b'");
        table.write(List.of(item(3, "a"), item(4, "a"))).overwrite().run();
        table.setProperties(Map.of("delta.enableDeletionVectors", "true"));
        table.delete("id = 3");
        table.merge(List.of(item(4, "a"), item(5, "a")))
                .on("id")
                .whenMatched()
                .delete()
                .whenNotMatchedInsertAll()
                .run();

        assertThat(read(table.changesFrom(0)))
                .map(change -> change.commitVersion() + " " + change.changeType() + " " + change.id())
                .containsExactlyInAnyOrder(
                        "1 insert 1",
                        "1 insert 2",
                        "2 delete 2",
                        "3 delete 1",
                        "3 insert 3",
                        "3 insert 4",
                        "5 delete 3",
                        "6 delete 4",
                        "6 insert 5");
    }

    @Test
    void withoutTheFeedACommitThatCopiesOrUpdatesRowsIsRefusedByName() {
        DeltaTable table = Tables.items(folder);
        table.append(LongStream.range(0, 9).mapToObj(id -> item(id, "a")).toList());
        table.delete("id = 1");
        table.write(List.of(item(2, "a"))).replaceWhere("id = 2").run();
        table.merge(List.of(item(3, "a"))).on("id").whenMatched().delete().run();
        table.setProperties(Map.of("delta.enableDeletionVectors", "true"));
        table.update().set("value = 'x'").where("id = 4").run();

        Map.of(2, "DELETE", 3, "WRITE", 4, "MERGE", 6, "UPDATE")
                .forEach((version, operation) -> assertThatThrownBy(() -> read(table.changesFrom(version)))
                        .isInstanceOf(InvalidCallException.class)
                        .hasMessageContainingAll("version " + version, "(" + operation + ") were not recorded"));
    }

    @Test
    void aConditionAndAChoiceOfColumnsApplyToTheTablesColumnsAndToThoseOfTheChange() {
        DeltaTable table = table(true);
        table.append(List.of(item(1, "a"), item(2, "a"), item(3, "b")));
        table.update().set("value = 'x'").run();
        table.delete("id = 2");
        table.alter().dropColumn("value").run();

        try (Stream<Map<String, Object>> rows = table.changesFrom(0)
                .where("part = ? AND ID > 1", "a")
                .where("_change_type != 'update_preimage'")
                .select("_CHANGE_TYPE", "id")
                .maps()) {
            assertThat(rows.map(Object::toString))
                    .containsExactly(
                            "{_change_type=insert, id=2}",
                            "{_change_type=update_postimage, id=2}",
                            "{_change_type=delete, id=2}");
        }
        assertThatThrownBy(() -> table.changesFrom(0).select("nothing").batches())
                .hasMessageContaining("nothing");
    }

    @Test
    void aLimitTakesWholeCommitsAndTheEndCanBeSettledBeforeReading() {
        DeltaTable table = Tables.items(folder);
        for (long id = 1; id <= 4; id++) {
            table.append(List.of(item(id, "a"), item(id + 10, "a")));
        }
        long size = table.snapshotAt(1).files().get(0).size();

        assertThat(read(table.changesFrom(1).maxCommits(3).maxCommits(9))).hasSize(6);
        assertThat(read(table.changesFrom(0).maxBytes(1))).hasSize(2);
        assertThat(read(table.changesFrom(1).maxBytes(size + 1).follow(Duration.ofMillis(1))))
                .hasSize(4);
        assertThat(table.changesFrom(1).maxBytes(size + 1).endVersion()).isEqualTo(2);

        Changes settled = table.changesFrom(4);
        Changes none = table.changesFrom(5);
        assertThat(List.of(settled.endVersion(), none.endVersion())).containsExactly(4L, 4L);
        table.append(List.of(item(5, "a")));
        assertThat(read(settled)).map(Change::commitVersion).containsExactly(4L, 4L);
        assertThat(read(none)).isEmpty();
    }

    @Test
    void theEndOfEachCommitIsToldAfterItsRowsAndBeforeTheWaitForTheNext() {
        DeltaTable table = Tables.items(folder);
        table.append(List.of(item(1, "a"), item(2, "b")));
        List<String> events = new ArrayList<>();

        try (Stream<Change> rows = table
                .changesFrom(0)
                .toVersion(2)
                .follow(Duration.ofMillis(1))
                .onCommitEnd(version -> {
                    events.add("end " + version);
                    if (version == 1) {
                        table.append(List.of(item(3, "a")));
                    }
                })
                .stream(Change.class)) {
            rows.forEach(change -> events.add("row of " + change.commitVersion()));
        }

        assertThat(events).containsExactly("end 0", "row of 1", "row of 1", "end 1", "row of 2", "end 2");
    }

    @Test
    void theChangesCanStartAtATimeAndKeepTheirColumnsNames() {
        DeltaTable table = table(false);
        table.append(List.of(item(1, "a")));
        table.write(List.of(item(2, "a"))).overwrite().run();

        assertThat(read(table.changesFrom(table.snapshot().timestamp()))).hasSize(2);
        assertThatThrownBy(() -> table.alter().addColumns("_change_type STRING").run())
                .hasMessageContaining("change data feed");
    }
}
