package dev.silt.table.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.table.DeltaTable;
import dev.silt.table.commit.ConflictException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpsertTest {
    record Account(Long id, Long version, boolean closed) {}

    @TempDir
    Path folder;

    private DeltaTable table(boolean deletionVectors) {
        return DeltaTable.create(folder.toString(), Account.class)
                .property("delta.enableDeletionVectors", String.valueOf(deletionVectors))
                .run();
    }

    private static List<Account> rows(DeltaTable table) {
        try (Stream<Account> rows = table.snapshot().scan().stream(Account.class)) {
            return rows.toList();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theLastRowOfAKeyWinsHoweverRowsFallIntoCommits(boolean deletionVectors) {
        DeltaTable table = table(deletionVectors);
        Map<Long, Account> model = new HashMap<>();
        Random random = new Random(5);
        try (Appender appender =
                table.appender().upsertOn("ID").deleteWhen("closed").open()) {
            for (int call = 0; call < 60; call++) {
                List<Account> rows = Stream.generate(
                                () -> new Account(random.nextLong(300), random.nextLong(), random.nextInt(5) == 0))
                        .limit(call % 20 == 0 ? 20_000 : random.nextInt(20))
                        .toList();
                rows.forEach(row -> model.compute(row.id(), (id, old) -> row.closed() ? null : row));
                assertThat(appender.append(rows)).isNotCompletedExceptionally();
                if (random.nextInt(6) == 0) {
                    appender.flush();
                    assertThat(rows(table)).containsExactlyInAnyOrderElementsOf(model.values());
                }
            }
        }
        assertThat(rows(table)).containsExactlyInAnyOrderElementsOf(model.values());
    }

    @Test
    void aLateRowChangesNothingButItsOffset() {
        DeltaTable table = table(false);
        try (Appender appender = table.appender()
                .upsertOn("id")
                .sequenceBy("version")
                .commitSize(1)
                .open()) {
            appender.append(List.of(new Account(1L, 5L, false), new Account(1L, 4L, false)), new OffsetRange("a", 0, 2))
                    .join();
            appender.append(List.of(new Account(1L, 3L, false)), new OffsetRange("a", 2, 3))
                    .join();

            assertThat(appender.offset("a")).isEqualTo(3);
            assertThatThrownBy(
                            () -> appender.append(new Account(null, 1L, false)).join())
                    .isInstanceOf(BadRowException.class)
                    .hasMessageContaining("key");
        }
        assertThat(rows(table)).containsExactly(new Account(1L, 5L, false));
    }

    @Test
    void aWriterThatLostItsSourceCannotPutOldRowsBack() {
        DeltaTable table = table(false);
        try (Appender stale =
                table.appender().upsertOn("id").maxDelay(Duration.ofDays(1)).open()) {
            CompletableFuture<Long> old = stale.append(List.of(new Account(1L, 1L, false)), new OffsetRange("a", 0, 1));
            try (Appender winner = DeltaTable.open(folder)
                    .appender()
                    .upsertOn("id")
                    .commitSize(1)
                    .open()) {
                winner.append(List.of(new Account(1L, 2L, false)), new OffsetRange("a", 0, 2))
                        .join();
            }
            stale.flush();

            assertThatThrownBy(old::join).hasCauseInstanceOf(ConflictException.class);
        }
        assertThat(rows(table)).containsExactly(new Account(1L, 2L, false));
    }

    @Test
    void aDeleteMarkerNeedNotBeAColumnAndADeleteNeedsOnlyItsKey() {
        DeltaTable table = DeltaTable.create(folder.toString(), "id BIGINT NOT NULL, name STRING NOT NULL")
                .run();
        table.alter().addConstraint("named", "length(name) > 0").run();
        try (Appender appender = table.appender()
                .upsertOn("id")
                .deleteWhen("s.op = 'd'")
                .mergeSchema()
                .open()) {
            assertThat(appender.append(List.of(Map.of("id", 1, "name", "a"), Map.of("id", 2, "name", "b"))))
                    .isNotCancelled();
            appender.flush();
            assertThat(appender.append(List.of(Map.of("id", 1, "op", "d")))).isNotCancelled();
            assertThat(appender.append(List.of(
                            Map.of("id", 2, "op", "d", "name", ""),
                            Map.of("id", 3, "op", "c", "name", "c", "size", 7L))))
                    .isNotCancelled();
            assertThatThrownBy(() -> appender.append(List.of(Map.of("id", 3, "op", "d"), Map.of("id", 4, "op", "u")))
                            .join())
                    .isInstanceOf(BadRowException.class)
                    .hasMessageContaining("row 2, column \"name\"");
            assertThatThrownBy(() -> appender.append(List.of(Map.of("id", 4, "name", "")))
                            .join())
                    .hasMessageContaining("named");
        }
        try (Stream<Map<String, Object>> rows = table.snapshot().scan().maps()) {
            assertThat(rows).containsExactly(Map.of("id", 3L, "name", "c", "size", 7L));
        }
    }

    record Change(Long id, String file, Long position, boolean gone) {}

    @Test
    void aSequenceOfSeveralColumnsGoesByTheFirstThatDiffersInAnyOrderOfArrival() {
        DeltaTable table = DeltaTable.create(folder.toString(), "id BIGINT, file STRING, position BIGINT")
                .run();
        Random random = new Random(3);
        List<Change> changes = new ArrayList<>();
        Map<Long, Change> latest = new HashMap<>();
        for (String file : List.of("", "a", "a\0", "a\0\0", "a\1", "ab")) {
            for (long position : new long[] {-10, -1, 0, 1, 9, 10}) {
                for (long id = 0; id < 200; id++) {
                    if (random.nextInt(8) == 0) {
                        changes.add(new Change(id, file, position, random.nextBoolean()));
                        latest.put(id, changes.get(changes.size() - 1));
                    }
                }
            }
        }
        Collections.shuffle(changes, random);
        try (Appender appender = table.appender()
                .upsertOn("id")
                .sequenceBy("file", "position")
                .deleteWhen("gone")
                .commitSize(1)
                .open()) {
            for (int from = 0; from < changes.size(); from += 150) {
                appender.append(changes.subList(from, Math.min(changes.size(), from + 150)))
                        .join();
            }
        }
        try (Stream<Map<String, Object>> rows = table.snapshot().scan().maps()) {
            assertThat(rows.map(row -> new Change(
                            (Long) row.get("id"), (String) row.get("file"), (Long) row.get("position"), false)))
                    .containsExactlyInAnyOrderElementsOf(latest.values().stream()
                            .filter(change -> !change.gone())
                            .toList());
        }
    }

    @Test
    void refusesToOpenWithOptionsThatCannotWork() {
        DeltaTable table = table(false);

        assertThatThrownBy(table.appender().upsertOn("missing")::open).hasMessageContaining("missing");
        assertThatThrownBy(table.appender().upsertOn("id").deleteWhen("no_such(op)")::open)
                .hasMessageContaining("no_such");
        assertThatThrownBy(table.appender().sequenceBy("version")::open).hasMessageContaining("upsertOn");
    }
}
