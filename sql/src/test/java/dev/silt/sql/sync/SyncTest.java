package dev.silt.sql.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.compaction.Compaction;
import dev.silt.compaction.restore.Restore;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.sql.SqlSession;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyncTest {
    record Order(Long id, String status, long amount) {}

    record Paid(long id, long cents, String load) {}

    @TempDir
    Path folder;

    private DeltaTable source;
    private DeltaTable target;

    @BeforeEach
    void createSource() {
        source = DeltaTable.create(folder.resolve("source").toString(), "id BIGINT, status STRING, amount BIGINT")
                .run();
        target = DeltaTable.at(folder.resolve("target").toString());
        source.append(orders(0, 4));
    }

    private static List<Order> orders(long from, long to) {
        return LongStream.range(from, to)
                .mapToObj(id -> new Order(id, id % 2 == 0 ? "paid" : "open", id * 10))
                .toList();
    }

    private static List<String> rows(DeltaTable table, String where, String... columns) {
        var scan = table.snapshot().scan().where(where);
        try (Stream<Map<String, Object>> rows = (columns.length == 0 ? scan : scan.select(columns)).maps()) {
            return rows.map(Object::toString).sorted().toList();
        }
    }

    private static List<String> rows(DeltaTable table) {
        return rows(table, "true");
    }

    private static List<Long> counts(SyncResult result) {
        return List.of(result.rowsInserted(), result.rowsUpdated(), result.rowsDeleted());
    }

    private Sync sync() {
        return Sync.of(source, target);
    }

    private void sql(String statement) {
        new SqlSession().register("source", source).execute(statement).close();
    }

    private void assertRefused(Sync sync, Class<?> type, String... words) {
        long before = target.exists() ? target.snapshot().version() : -1;
        assertThatThrownBy(sync::run).isInstanceOf(type).hasMessageContainingAll(words);
        assertThat(target.exists() ? target.snapshot().version() : -1).isEqualTo(before);
    }

    @Test
    void theFirstRunCopiesAndLaterOnesRepeatTheDefinitionOnWhatIsNew() {
        sync().select("id, amount * 100 AS cents").where("status = 'paid'").run();
        source.append(orders(4, 6));
        Compaction.of(source).run();
        source.append(orders(6, 7));

        SyncResult result = sync().run();

        assertThat(rows(target))
                .containsExactly("{id=0, cents=0}", "{id=2, cents=2000}", "{id=4, cents=4000}", "{id=6, cents=6000}");
        assertThat(List.of(result.version(), result.sourceVersion(), result.commits(), result.rowsInserted()))
                .containsExactly(1L, 4L, 1L, 2L);
        assertThat(sync().run().toMap())
                .containsEntry("commits", 0L)
                .containsEntry("version", 1L)
                .containsEntry("sourceVersion", 4L);
    }

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void withKeysTheTargetEqualsTheSourceAfterAnyOperations(boolean feed, boolean vectors) {
        source.setProperties(
                Map.of("delta.enableChangeDataFeed", "" + feed, "delta.enableDeletionVectors", "" + vectors));
        source.append(List.of(new Order(null, "paid", 1)));
        sync().on("id").where("status = 'paid'").run();
        Random random = new Random(feed ? 1 : vectors ? 2 : 3);
        for (long step = 1; step <= 40; step++) {
            int rest = random.nextInt(5);
            switch (random.nextInt(10)) {
                case 0 -> source.delete("id % 5 = ?", rest);
                case 1 -> sql("UPDATE source SET amount = amount + 1 WHERE id IS NULL OR id % 5 = " + rest);
                case 2 -> sql("UPDATE source SET status = if(status = 'paid', 'open', 'paid') WHERE id % 5 = " + rest);
                case 3 -> sql("UPDATE source SET id = -id WHERE id % 5 = " + rest);
                case 4 ->
                    source.merge(orders(step * 4 - 6, step * 4 + 4))
                            .on("abs(t.id) = s.id")
                            .whenMatchedUpdateAll()
                            .whenNotMatched("s.id >= 0")
                            .insertAll()
                            .run();
                case 5 -> Compaction.of(source).run();
                case 6 ->
                    Restore.of(source)
                            .toVersion(Math.max(3, source.snapshot().version() - rest))
                            .run();
                case 7 -> source.write(orders(rest, step * 4)).overwrite().run();
                default -> source.append(orders(step * 4, step * 4 + 4));
            }
            if (random.nextInt(3) == 0 || step == 40) {
                sync().run();
                assertThat(rows(target)).as("step %d", step).isEqualTo(rows(source, "status = 'paid'"));
            }
        }
    }

    @Test
    void rowsThatWereOnlyCopiedOrChangedInOtherColumnsAreLeftAlone() {
        sync().on("id").select("id, amount").run();
        sql("UPDATE source SET status = 'sent'");
        assertThat(counts(sync().run())).containsExactly(0L, 0L, 0L);

        sql("UPDATE source SET amount = 1 WHERE id = 1");
        source.delete("id = 2");
        source.append(orders(8, 10));
        source.delete("id = 9");
        assertThat(counts(sync().run())).containsExactly(1L, 1L, 1L);
        assertThat(rows(target)).isEqualTo(rows(source, "true", "id", "amount"));
    }

    @Test
    void changesThatExceedTheMemorySpill() {
        target = DeltaTable.at(target.location(), SiltContext.defaults().withMemoryBudget(2 << 20));
        source.append(orders(4, 100_000));
        sync().on("status", "id").run();
        sql("UPDATE source SET amount = -1 WHERE id % 3 = 0");
        source.delete("id % 10 = 1");

        assertThat(counts(sync().run())).containsExactly(0L, 30_001L, 10_000L);
        assertThat(rows(target)).isEqualTo(rows(source));
    }

    @Test
    void newColumnsAndFieldsOfTheSourceAreFollowed() {
        DeltaTable appended = DeltaTable.at(folder.resolve("appended").toString());
        sql("ALTER TABLE source ADD COLUMNS (place STRUCT<x: INT>)");
        sync().on("id").run();
        Sync.of(source, appended).select("* EXCEPT (amount)").run();

        sql("ALTER TABLE source ADD COLUMNS (tags MAP<STRING, INT>, place.y INT, _change_type STRING)");
        sql("INSERT INTO source VALUES (9, 'paid', 1, named_struct('x', 1, 'y', 2), map('a', 1), 'own')");
        Sync.of(source, appended).run();
        assertThat(rows(appended)).isEqualTo(rows(source, "true", "id", "status", "place", "tags", "_change_type"));

        sql("UPDATE source SET tags = map('b', 2), place.y = 5 WHERE id = 1");
        sync().run();
        assertThat(rows(target)).isEqualTo(rows(source));
    }

    @Test
    void aDroppedOrRenamedColumnIsRefusedOnlyIfItIsRead() {
        DeltaTable narrow = DeltaTable.at(folder.resolve("narrow").toString());
        source.setProperties(Map.of("delta.columnMapping.mode", "name"));
        sync().on("id").run();
        Sync.of(source, narrow).select("id").run();
        source.append(orders(4, 5));
        sql("ALTER TABLE source RENAME COLUMN status TO state");
        sql("ALTER TABLE source DROP COLUMN amount");

        Sync.of(source, narrow).run();
        assertThat(rows(narrow)).isEqualTo(rows(source, "true", "id"));
        assertRefused(sync(), InvalidCallException.class, "dropped, renamed or replaced a column", "copyAgain");
        sync().copyAgain().run();
        assertThat(rows(target)).isEqualTo(rows(source));
    }

    @Test
    void withoutKeysADeleteIsRefusedByNameUntilKeysAreGiven() {
        sync().run();
        source.delete("id = 1");

        assertRefused(sync(), InvalidCallException.class, "Version 2", "(DELETE)", "on()");
        assertRefused(sync().on("status"), BadInputException.class, "More than one row has status = \"open\"");
        sync().on("id").run();
        source.delete("id = 2");
        sync().run();
        assertThat(rows(target)).isEqualTo(rows(source));
    }

    @Test
    void aRepeatedKeyIsRefusedUntilTheSourceIsMended() {
        assertRefused(sync().on("status"), BadInputException.class, "More than one row has status");
        sync().on("id").run();

        source.append(List.of(new Order(1L, "again", 0)));
        assertRefused(sync(), BadInputException.class, "More than one row has id = 1.");
        source.delete("id = 1 AND status = 'open'");
        source.append(List.of(new Order(7L, "a", 0), new Order(7L, "b", 0)));
        assertRefused(sync(), BadInputException.class, "More than one row has id = 7.");
        source.delete("status = 'b'");

        assertThat(counts(sync().run())).containsExactly(1L, 1L, 0L);
        assertThat(rows(target)).isEqualTo(rows(source));
    }

    @Test
    void aFunctionMakesOrLeavesOutRowsAndMustBeGivenToEveryRun() {
        Sync sync = sync().on("id")
                .map(
                        Order.class,
                        Paid.class,
                        order -> order.status().equals("paid")
                                ? new Paid(order.id(), order.amount() * 100, "" + UUID.randomUUID())
                                : null);
        sync.run();
        sql("UPDATE source SET status = if(id = 1, 'paid', 'open') WHERE id < 2");
        source.append(orders(4, 5));
        source.delete("id = 4");

        assertThat(counts(sync.run())).containsExactly(1L, 0L, 1L);
        assertThat(rows(target, "true", "id", "cents")).containsExactly("{id=1, cents=1000}", "{id=2, cents=2000}");
        assertRefused(sync().copyAgain(), InvalidCallException.class, "Java function");
    }

    @Test
    void aRunThatLosesARaceDropsItsWorkAndGoesOnFromTheWinners() {
        for (String[] keys : new String[][] {{}, {"id"}}) {
            String location = folder.resolve("keys" + keys.length).toString();
            for (int round = 0; round < 2; round++) {
                Sync winner = Sync.of(source, DeltaTable.at(location)).map(Order.class, Order.class, order -> order);
                AtomicBoolean raced = new AtomicBoolean();
                Sync loser = Sync.of(source, DeltaTable.at(location)).map(Order.class, Order.class, order -> {
                    if (!raced.getAndSet(true)) {
                        winner.run();
                    }
                    return order;
                });
                if (keys.length > 0) {
                    winner.on(keys);
                    loser.on(keys);
                }

                assertThat(loser.run().commits()).isZero();
                assertThat(raced).isTrue();
                assertThat(rows(DeltaTable.open(location))).isEqualTo(rows(source));
                long next = source.snapshot().scan().count();
                source.append(orders(next, next + 2));
            }
        }
    }

    @Test
    void aFollowerAppliesLaterCommitsUntilItIsCancelled() {
        List<Long> reached = new ArrayList<>();

        SyncResult result = sync().follow(Duration.ofMillis(1))
                .onCommit(commit -> {
                    reached.add(commit.sourceVersion());
                    source.append(orders(10L * reached.size(), 10L * reached.size() + 1));
                })
                .cancelWhen(() -> reached.size() == 3)
                .run();

        assertThat(reached).containsExactly(1L, 2L, 3L);
        assertThat(result.rowsInserted()).isEqualTo(6);
    }

    @Test
    void anEmptyTableThatWasMadeForTheSyncKeepsItsPartitioningAlsoThroughANewCopy() {
        DeltaTable.create(target.location(), "id BIGINT NOT NULL, status STRING")
                .partitionBy("bucket = id % 2")
                .run();
        sync().on("id").run();
        source.delete("id = 0");
        sync().run();
        sync().where("id > 1").copyAgain().run();

        assertThat(target.snapshot().partitionColumns()).containsExactly("bucket");
        assertThat(rows(target, "true", "id", "status", "amount")).isEqualTo(rows(source, "id > 1"));
    }

    @Test
    void aReplacedSourceIsRefusedUntilItIsCopiedAgain() throws IOException {
        source.append(orders(4, 5));
        sync().run();
        Files.move(folder.resolve("source"), folder.resolve("moved"));
        assertThat(Sync.of(DeltaTable.open(folder.resolve("moved")), target)
                        .run()
                        .commits())
                .isZero();
        source = DeltaTable.at(source.location());
        source.append(orders(7, 8));

        assertRefused(sync(), InvalidCallException.class, "is not the table that", "copyAgain");
        sync().copyAgain().run();
        source.append(orders(8, 9));
        sync().run();
        assertThat(rows(target)).isEqualTo(rows(source));
    }

    @Test
    void aRestoredTargetIsRefused() {
        sync().run();
        source.append(orders(4, 5));
        sync().run();
        Restore.of(target).toVersion(0).run();
        Compaction.of(target).run();

        assertRefused(sync(), InvalidCallException.class, "was restored", "copyAgain");
    }

    @ParameterizedTest
    @CsvSource({"false", "true"})
    void aRestoreThatComesWhileACommitIsOnItsWayIsRefusedUntilANewCopy(boolean keyed) {
        AtomicBoolean restores = new AtomicBoolean();
        Sync sync = (keyed ? sync().on("id") : sync()).map(Order.class, Order.class, order -> {
            if (restores.getAndSet(false)) {
                Restore.of(DeltaTable.at(target.location())).toVersion(0).run();
            }
            return order;
        });
        sync.run();
        source.append(orders(4, 5));
        sync.run();
        source.append(orders(5, 6));
        restores.set(true);

        assertThatThrownBy(sync::run).hasMessageContainingAll("was restored", "copyAgain");
        assertRefused(sync, InvalidCallException.class, "was restored");

        Restore.of(target).toVersion(0).run();
        sync().map(Order.class, Order.class, order -> order).copyAgain().run();
        source.append(orders(6, 7));
        sync.run();
        assertThat(rows(target)).isEqualTo(rows(source));
    }

    @Test
    void changesThatAVacuumHasDeletedAreRefusedWithTheRemedy() {
        sync().on("id").run();
        source.delete("id = 1");
        Vacuum.of(source).retain(Duration.ZERO).force().run();

        assertRefused(sync(), RuntimeException.class, "vacuum", "copyAgain");
    }

    @Test
    void aDefinitionThatCannotHoldIsRefused() {
        for (String list : List.of("id FROM x", "id WHERE id > 1", "DISTINCT id", "id LIMIT 1", "1 UNION SELECT 2")) {
            assertRefused(sync().select(list), InvalidCallException.class, "more than a select list");
        }
        assertRefused(sync().select("max(id)"), InvalidCallException.class, "max");
        assertRefused(sync().select("id, amount AS ID"), InvalidCallException.class, "two columns");
        assertRefused(sync().select("amount").on("id"), InvalidCallException.class, "The key \"id\"");
        assertThatThrownBy(() -> sync().where("now() > '2020-01-01'")).hasMessageContaining("depend on the time");
        assertThatThrownBy(Sync.of(source, source).copyAgain()::run).hasMessageContaining("same table");

        target.append(orders(0, 1));
        assertRefused(sync(), InvalidCallException.class, "rows that no sync has written");
        sync().copyAgain().run();
        assertRefused(sync().where("id > 1"), InvalidCallException.class, "was filled with the condition");
        assertRefused(sync().select("id"), InvalidCallException.class, "was filled with the select list \"*\"");
    }
}
