package dev.silt.table;

import static dev.silt.table.Tables.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.Tables.Item;
import dev.silt.table.log.TableState;
import dev.silt.table.scan.TableScan;
import dev.silt.table.schema.HiddenColumns;
import java.nio.file.Path;
import java.time.Duration;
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
    void versionsWithoutTheFeedAreRefused() {
        DeltaTable table = Tables.items(folder);
        table.append(List.of(item(1, "a")));
        long first = table.setProperties(Map.of("delta.enableChangeDataFeed", "true"));
        table.write(List.of(item(2, "a"))).overwrite().run();

        assertThatThrownBy(() -> read(table.changesFrom(1)))
                .hasMessageContaining("version 1")
                .hasMessageContaining("not recorded");
        assertThat(read(table.changesFrom(first)))
                .extracting(Change::changeType)
                .containsExactly("delete", "insert");
        assertThat(read(table.changesFrom(table.snapshot().timestamp()))).hasSize(2);
        assertThatThrownBy(() -> table.alter().addColumns("_change_type STRING").run())
                .hasMessageContaining("change data feed");
    }
}
