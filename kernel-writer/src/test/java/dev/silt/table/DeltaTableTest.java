package dev.silt.table;

import static dev.silt.columnar.testing.Rows.row;
import static dev.silt.table.Tables.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.rows.RecordInput;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.table.Tables.Item;
import dev.silt.table.model.HistoryEntry;
import dev.silt.table.model.TableProtocol;
import dev.silt.table.operations.write.WriteCounts;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructType;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeltaTableTest {
    private record Point(double x, double y) {}

    private record Reading(long eventId, Instant ts, String deviceId, Double temperature, Point location) {}

    @TempDir
    Path folder;

    private static Reading reading(long id, String time, String device) {
        return new Reading(id, Instant.parse(time), device, 20.0 + id, new Point(id, -id));
    }

    private CreateBuilder unpartitioned() {
        return DeltaTable.create(folder.toString(), Reading.class);
    }

    private CreateBuilder readings() {
        return unpartitioned().partitionBy("dt = date(ts)").sortBy("deviceId", "ts DESC");
    }

    @Test
    void recordsAreSplitByAGeneratedColumnAndSorted() {
        List<Reading> readings = List.of(
                reading(1, "2026-01-01T01:00:00Z", "b"),
                reading(2, "2026-01-01T02:00:00Z", "a"),
                reading(3, "2026-01-01T23:00:00Z", "a"),
                reading(4, "2026-01-02T00:00:00Z", "a"));

        WriteResult result = readings().run().append(readings);

        Snapshot snapshot = DeltaTable.open(folder).snapshot();
        assertThat(result)
                .isEqualTo(new WriteResult(new WriteCounts(
                        1, false, 4, 0, 2, Internals.state(snapshot).sizeInBytes(), 0, 0)));
        assertThat(snapshot.files())
                .extracting(file -> file.partitionValues().get("dt"))
                .containsExactlyInAnyOrder("2026-01-01", "2026-01-02");
        assertThat(snapshot.scan().where("ts < '2026-01-02'").stream(Reading.class))
                .containsExactly(readings.get(2), readings.get(1), readings.get(0));
    }

    @Test
    void ifNotExistsOpensOnlyATablePartitionedTheSameWay() {
        readings().run();

        assertThat(readings().ifNotExists().run().snapshot().version()).isZero();
        assertThatThrownBy(() -> readings().run())
                .hasMessageContaining("is a table already")
                .hasMessageEndingWith("Nothing was committed.");
        assertThatThrownBy(() -> unpartitioned()
                        .partitionBy("dt = year(ts)")
                        .ifNotExists()
                        .run())
                .hasMessageContaining("is partitioned by [dt = CAST(ts AS DATE)]");
        assertThatThrownBy(() -> unpartitioned().partitionBy().ifNotExists().run())
                .hasMessageContaining("is partitioned by");
    }

    @Test
    void everyFormOfRowsCanBeAppended() {
        DeltaTable table = Tables.items(folder);
        StructType schema = Sql.schema("VALUE STRING, id INT, part STRING");

        table.append(Stream.of(item(1, "a")));
        table.append(List.of(Map.of("id", 2, "part", "a", "value", "v2")));
        table.append(Stream.of(Map.of("id", 3L, "Part", "a", "value", "v3")));
        table.append(List.of(
                Rows.batch(schema, row("v4", 4, "a")),
                Rows.batch(table.snapshot().schema(), row(5L, "a", "v5"))));
        table.append(RecordInput.of(Item.class, List.of(item(6, "a"))));

        assertThat(Tables.items(table.snapshot()))
                .isEqualTo(LongStream.rangeClosed(1, 6)
                        .mapToObj(id -> item(id, "a"))
                        .toList());
        assertThat(table.append(List.of())).isEqualTo(new WriteResult(WriteCounts.unchanged(5, false)));
    }

    @Test
    void aStreamOfMapsMayLeaveOutAGeneratedColumn() {
        DeltaTable table = readings().run();
        table.append(Stream.of(Map.of("event_id", 1, "ts", Instant.EPOCH)));
        assertThat(table.snapshot().files().get(0).partitionValues()).containsEntry("dt", "1970-01-01");
    }

    @Test
    void aStreamOfMapsMayGiveAGeneratedColumnInJavasSpelling() {
        DeltaTable table = DeltaTable.create(folder.toString(), "ts TIMESTAMP")
                .partitionBy("event_date = date(ts)")
                .run();
        table.append(Stream.of(Map.of("ts", Instant.EPOCH, "eventDate", LocalDate.EPOCH)));
        assertThat(table.snapshot().files().get(0).partitionValues()).containsEntry("event_date", "1970-01-01");
    }

    @Test
    void aWriteCreatesAMissingTableInOneCommit() {
        DeltaTable table = DeltaTable.at(folder.resolve("new").toString());

        WriteResult result = table.write(
                        List.of(Map.of("trip distance", 2.5, "kind", "x"), Map.of("trip distance", 1, "kind", "x")))
                .partitionBy("kind")
                .sortBy("trip distance")
                .property("owner", "me")
                .run();

        assertThat(result.version()).isZero();
        assertThat(table.snapshot().properties()).isEqualTo(Map.of("owner", "me", "silt.sortBy", "`trip distance`"));
        assertThat(Internals.state(table.snapshot()).protocol()).isEqualTo(TableProtocol.BASIC);
        assertThat(Tables.rows(table.snapshot().scan()))
                .containsExactly(Map.of("trip distance", 1.0, "kind", "x"), Map.of("trip distance", 2.5, "kind", "x"));
    }

    @Test
    void randomNestedRowsComeBackTheSame() {
        for (long seed = 0; seed < 25; seed++) {
            RandomData data = new RandomData(seed);
            StructType schema = data.schema(3);
            List<Batch> batches = data.batches(schema, 200);
            DeltaTable table = DeltaTable.create(folder.resolve("t" + seed).toString(), schema)
                    .run();
            table.append(batches);
            assertThat(Tables.rows(table.snapshot().scan())).as("seed %d", seed).isEqualTo(Rows.of(batches));
        }
    }

    @Test
    void aNewColumnKeepsTheTableIdAndTheOtherFieldsMetadata() {
        DeltaTable table = DeltaTable.create(
                        folder.toString(), "id BIGINT NOT NULL COMMENT 'key', s STRUCT<a: INT> COMMENT 'nested'")
                .run();
        table.append(List.of(Map.of("id", 1, "s", Map.of("a", 1))));
        String id = Internals.state(table.snapshot()).metadata().id();

        table.write(Stream.of(Map.of("id", 2), Map.of("id", 3, "s", Map.of("b", "x"), "n", true)))
                .mergeSchema()
                .run();

        assertThat(Internals.state(table.snapshot()).metadata().id()).isEqualTo(id);
        assertThat(table.snapshot().schema())
                .isEqualTo(Sql.schema(
                        "id BIGINT NOT NULL COMMENT 'key', s STRUCT<a: INT, b: STRING> COMMENT 'nested', n BOOLEAN"));
        assertThat(Tables.rows(table.snapshot().scan()))
                .map(Object::toString)
                .containsExactlyInAnyOrder(
                        "{id=1, s={a=1, b=null}, n=null}", "{id=2, s=null, n=null}", "{id=3, s={a=null, b=x}, n=true}");
    }

    @Test
    void overwriteSchemaKeepsTheTableAndItsOlderVersions() {
        DeltaTable table = Tables.items(folder);
        table.write(List.of(item(1, "a")))
                .property("owner", "me")
                .sortBy("value")
                .run();

        table.write(List.of(Map.of("id", "text"))).overwrite().overwriteSchema().run();

        assertThat(Tables.rows(table.snapshot().scan())).containsExactly(Map.of("id", "text"));
        assertThat(table.snapshot().properties()).isEqualTo(Map.of("owner", "me"));
        assertThat(Tables.items(table.snapshotAt(1))).containsExactly(item(1, "a"));
    }

    @Test
    void replaceWhereRewritesOnlyTheFilesWithAMatchAndKeepsRowsWhoseConditionIsNull() {
        DeltaTable table = Tables.items(folder);
        table.append(
                List.of(item(1, "a"), item(2, "a"), new Item(3, "a", null), item(1, "b"), item(3, "b"), item(2, "c")));

        WriteResult result = table.write(List.of(new Item(9, "d", "v2")))
                .replaceWhere("value = ?", "v2")
                .run();

        assertThat(Tables.ids(table)).containsExactly(1L, 1L, 3L, 3L, 9L);
        assertThat(result)
                .extracting(
                        WriteResult::rows, WriteResult::rowsCopied, WriteResult::filesAdded, WriteResult::filesRemoved)
                .containsExactly(1L, 2L, 2, 2);
        assertThat(table.history(1).get(0).info().parameters().get("predicate")).isEqualTo("value = ?");
    }

    @Test
    void theSameApplicationVersionIsWrittenOnceAndSkippedBeforeAnyRowIsRead() {
        DeltaTable table = Tables.items(folder);
        table.write(List.of(item(1, "a"))).transaction("job", 7).run();
        Stream<Item> unreadable = Stream.generate(() -> {
            throw new AssertionError();
        });

        assertThat(table.write(unreadable).transaction("job", 7).run())
                .isEqualTo(new WriteResult(WriteCounts.unchanged(1, true)));
        assertThat(table.write(List.of()).transaction("job", 8).run().version()).isEqualTo(2);
        assertThat(table.snapshot().applicationVersion("job")).hasValue(8);
        assertThat(Tables.ids(table)).containsExactly(1L);
    }

    @Test
    void historyHasSparksNamesAndLeadsToEachVersion() {
        DeltaTable table = Tables.items(folder);
        table.append(List.of(item(1, "a")));
        table.setProperties(Map.of("DELTA.CHECKPOINTINTERVAL", "5"));
        table.write(List.of(item(2, "a"))).overwrite().run();

        List<HistoryEntry> history = table.history(10);

        assertThat(history)
                .extracting(entry -> entry.info().operation())
                .containsExactly("WRITE", "SET TBLPROPERTIES", "WRITE", "CREATE TABLE");
        assertThat(history.get(0).info().parameters())
                .isEqualTo(Map.of("mode", "Overwrite", "partitionBy", "[\"part\"]"));
        assertThat(history.get(2).info().isBlindAppend()).isTrue();
        assertThat(table.snapshot().properties()).isEqualTo(Map.of("delta.checkpointInterval", "5"));
        for (HistoryEntry entry : history) {
            assertThat(table.snapshotAt(entry.timestamp()).version()).isEqualTo(entry.version());
        }
        assertThat(Tables.items(table.snapshotAt(history.get(2).timestamp()))).containsExactly(item(1, "a"));
    }

    @Test
    void oddPartitionValuesComeBackUnchangedFromRelativePaths() {
        List<String> values = List.of("a b", "A/A", "%20", "/x/", "é", "..", "a+b:c");
        List<Item> items = IntStream.range(0, values.size())
                .mapToObj(i -> item(i, values.get(i)))
                .toList();
        Path spaced = folder.resolve("my table");
        Tables.items(spaced).append(items);
        DeltaTable table = DeltaTable.open(spaced.toUri().toString());

        table.write(List.of(item(0, "a b"))).overwritePartitions().run();

        assertThat(Tables.items(table.snapshot())).isEqualTo(items);
        assertThat(table.snapshot().files()).allSatisfy(file -> {
            assertThat(file.path()).startsWith("part=");
            assertThat(spaced.resolve(java.net.URI.create(file.path()).getPath()))
                    .isRegularFile();
        });
    }

    @Test
    void statisticsNeverHideARow() {
        DeltaTable table = DeltaTable.create(
                        folder.toString(), "c DOUBLE, d DECIMAL(18,0), t TIMESTAMP, s STRING, l ARRAY<INT>")
                .run();
        Instant time = Instant.parse("2026-01-01T00:00:00.000902Z");
        String text = "z".repeat(1 << 20);
        table.append(List.of(
                Map.of("c", 1.0, "l", List.of()),
                Map.of("c", Double.POSITIVE_INFINITY, "l", Collections.singletonList(null))));
        table.append(List.of(Map.of("c", 1.0), Map.of("c", Double.NaN)));
        table.append(List.of(Map.of("d", 999_999_999_999_999_999L, "t", time, "s", text)));
        table.checkpoint();

        Snapshot snapshot = DeltaTable.open(folder).snapshot();

        assertThat(Tables.rows(snapshot.scan().where("c > 5"))).hasSize(2);
        assertThat(Tables.rows(snapshot.scan().where("d = 999999999999999999"))).hasSize(1);
        assertThat(Tables.rows(snapshot.scan().where("t = ?", time))).hasSize(1);
        assertThat(Tables.rows(snapshot.scan().where("s >= ?", text))).hasSize(1);
        assertThat(Tables.rows(snapshot.scan().where("l IS NOT NULL"))).hasSize(2);
        assertThat(snapshot.files())
                .allSatisfy(file ->
                        assertThat(file.statistics()).hasSizeLessThan(1024).doesNotContain("Infinity", "NaN"));
    }

    @Test
    void progressCountsEveryRowAndTheTargetSizeSplitsFiles() {
        List<Progress> seen = new ArrayList<>();
        List<Item> items =
                new Random(1).longs(50_000).mapToObj(id -> item(id, "a")).toList();

        WriteResult result = Tables.items(folder)
                .write(items)
                .targetFileSize(200_000)
                .onProgress(seen::add)
                .run();

        assertThat(seen)
                .hasSizeGreaterThan(1)
                .last()
                .extracting(Progress::rows, Progress::share)
                .containsExactly(50_000L, 1.0);
        assertThat(result.filesAdded()).isGreaterThan(3);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void randomWritesMatchAModelAtEveryVersion(long seed) {
        Random random = new Random(seed);
        List<String> parts = Arrays.asList("a", "b c", "d", null);
        Tables.items(folder);
        List<DeltaTable> handles = List.of(DeltaTable.open(folder), DeltaTable.open(folder));
        Map<Long, List<Item>> versions = new HashMap<>();
        List<Item> model = new ArrayList<>();
        long nextId = 0;
        for (int step = 0; step < 40; step++) {
            List<Item> rows = new ArrayList<>();
            for (int count = random.nextInt(7); count > 0; count--) {
                rows.add(new Item(
                        nextId++,
                        parts.get(random.nextInt(4)),
                        random.nextInt(5) == 0 ? null : "v" + random.nextInt(4)));
            }
            String part = parts.get(random.nextInt(4));
            String value = "v" + random.nextInt(4);
            WriteBuilder write = handles.get(random.nextInt(2)).write(rows);
            Predicate<Item> replaced = item -> false;
            switch (random.nextInt(10)) {
                case 0 -> {
                    write.overwrite();
                    replaced = item -> true;
                }
                case 1 -> {
                    write.overwritePartitions();
                    replaced = item -> rows.stream().anyMatch(row -> Objects.equals(row.part(), item.part()));
                }
                case 2 -> {
                    write.replaceWhere("part <=> ?", part);
                    replaced = item -> Objects.equals(item.part(), part);
                    rows.removeIf(replaced.negate());
                }
                case 3, 4 -> {
                    write.replaceWhere("value = ? OR (part = 'a' AND id % 3 = 0)", value);
                    replaced = item -> value.equals(item.value()) || ("a".equals(item.part()) && item.id() % 3 == 0);
                    rows.removeIf(replaced.negate());
                }
                default -> {}
            }
            model.removeIf(replaced);
            model.addAll(rows);
            List<Item> earlier = versions.put(write.run().version(), List.copyOf(model));
            assertThat(earlier).isIn(null, model);
        }
        DeltaTable table = DeltaTable.open(folder);
        versions.forEach((version, rows) -> assertThat(Tables.items(table.snapshotAt(version)))
                .as("version %d", version)
                .isEqualTo(rows));
        Tables.assertNoStrayFiles(table);
    }
}
