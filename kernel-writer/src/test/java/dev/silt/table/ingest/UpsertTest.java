package dev.silt.table.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.table.DeltaTable;
import dev.silt.table.commit.ConflictException;
import java.nio.file.Path;
import java.time.Duration;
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
    void refusesToOpenWithOptionsThatCannotWork() {
        DeltaTable table = table(false);

        assertThatThrownBy(table.appender().upsertOn("missing")::open).hasMessageContaining("missing");
        assertThatThrownBy(table.appender().upsertOn("id").deleteWhen("op = 'D'")::open)
                .hasMessageContaining("op");
        assertThatThrownBy(table.appender().sequenceBy("version")::open).hasMessageContaining("upsertOn");
    }
}
