package dev.silt.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.testing.Rows;
import dev.silt.table.deletedkeys.DeletedKeys;
import dev.silt.table.ingest.Appender;
import dev.silt.table.model.TableProtocol;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.FaultyStorage.Verb;
import dev.silt.table.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Events that arrive in a later commit than their key's delete. */
class LateEventsTest {
    record Event(int id, int seq, boolean gone) {}

    @TempDir
    Path folder;

    private final ManualClock clock = new ManualClock();
    private final SiltContext context = SiltContext.defaults().withClock(clock);
    private DeltaTable table;

    @BeforeEach
    void create() {
        DeltaTable.create(folder.toString(), Event.class).run();
        table = DeltaTable.open(folder, context);
    }

    private static Event put(int id, int seq) {
        return new Event(id, seq, false);
    }

    private static Event delete(int id, int seq) {
        return new Event(id, seq, true);
    }

    private static MergeBuilder merge(DeltaTable into, List<?> events, String... on) {
        return into.merge(events)
                .on(on)
                .sequenceBy("seq")
                .deleteWhen("gone")
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll();
    }

    private static ChangeResult apply(DeltaTable into, Event... events) {
        return merge(into, List.of(events), "id").run();
    }

    private List<Event> rows() {
        try (Stream<Event> rows = table.snapshot().scan().stream(Event.class)) {
            return rows.toList();
        }
    }

    private List<Path> keyFiles(String suffix) throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve(DeletedKeys.FOLDER))) {
            return files.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }

    /** A table whose first commit loses to the winner, after its files of deleted keys are written. */
    private DeltaTable losingTo(Runnable winner) {
        String commit =
                String.format(Locale.ROOT, "%020d.json", table.snapshot().version() + 1);
        return Internals.table(FaultyStorage.over(folder).before(Verb.PUT, commit, 1, winner::run), context);
    }

    @Test
    void aKeyStaysDeletedUntilALaterEvent() {
        TableProtocol protocol = Internals.log(table).latest().protocol();
        apply(table, put(1, 1));
        long deleted = apply(table, delete(1, 9)).version();
        assertThat(apply(DeltaTable.open(folder), put(1, 5)).version()).isEqualTo(deleted);
        assertThat(apply(table, put(1, 9)).rowsInserted()).isZero();
        assertThat(apply(table, delete(1, 9)).version()).isEqualTo(deleted);
        apply(table, put(1, 10), put(2, 5));
        assertThat(rows()).containsExactlyInAnyOrder(put(1, 10), put(2, 5));
        assertThat(Internals.log(table).latest().protocol()).isEqualTo(protocol);
    }

    @Test
    void aDeleteThatOvertakesItsInsertHoldsInAMergeWithoutAMarkerToo() {
        apply(table, delete(1, 9));
        table.merge(List.of(put(1, 5)))
                .on("id")
                .sequenceBy("seq")
                .whenNotMatchedInsertAll()
                .run();
        assertThat(rows()).isEmpty();
    }

    @Test
    void aDeleteClauseIsRememberedLikeAMarker() {
        apply(table, put(1, 1));
        table.merge(List.of(put(1, 9)))
                .on("id")
                .sequenceBy("seq")
                .whenMatched()
                .delete()
                .run();
        assertThat(apply(table, put(1, 5)).rowsInserted()).isZero();
    }

    @Test
    void theAppenderKeepsLateRowsOutAfterARestart() {
        for (Event event : List.of(delete(1, 9), put(1, 5), put(2, 5))) {
            try (Appender appender = table.appender()
                    .upsertOn("id")
                    .sequenceBy("seq")
                    .deleteWhen("gone")
                    .open()) {
                assertThat(appender.append(event)).isNotCompletedExceptionally();
            }
        }
        assertThat(rows()).containsExactly(put(2, 5));
    }

    @Test
    void theChangeFeedHasNoLateRow() {
        table.setProperties(Map.of("delta.enableChangeDataFeed", "true"));
        apply(table, delete(1, 9), put(2, 1));
        long version = apply(table, put(1, 5), put(2, 2)).version();
        assertThat(Rows.of(table.changesFrom(version).batches()))
                .hasSize(2)
                .allMatch(row -> ((Map<?, ?>) row).get("id").equals(2));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void theOrderOfEventsAndWritersDoesNotMatter(int writers) {
        Random random = new Random(writers);
        List<Event> events = new ArrayList<>();
        Map<Integer, Event> expected = new HashMap<>();
        for (int seq = -600; seq < 600; seq++) {
            Event event = new Event(random.nextInt(200), seq, random.nextBoolean());
            events.add(event);
            expected.compute(event.id(), (id, old) -> event.gone() ? null : event);
        }
        Collections.shuffle(events, random);
        IntStream.range(0, writers)
                .mapToObj(writer -> CompletableFuture.runAsync(
                        () -> {
                            DeltaTable own = DeltaTable.open(folder, context);
                            for (int from = 20 * writer; from < events.size(); from += 20 * writers) {
                                merge(own, events.subList(from, from + 20), "id")
                                        .run();
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(rows()).containsExactlyInAnyOrderElementsOf(expected.values());
    }

    @Test
    void aSourceBeyondTheMemoryIsRememberedAndLookedUp() {
        DeltaTable tight = DeltaTable.open(folder, context.withMemoryBudget(4 << 20));
        merge(tight, IntStream.range(0, 40_000).mapToObj(id -> delete(id, 9)).toList(), "id")
                .run();
        List<Event> later = IntStream.range(0, 40_000)
                .mapToObj(id -> put(id, id % 10_000 == 0 ? 10 : 5))
                .toList();
        merge(tight, later, "id").run();
        assertThat(rows()).extracting(Event::id).containsExactlyInAnyOrder(0, 10_000, 20_000, 30_000);
    }

    @Test
    void anInsertThatLosesToADeleteOfItsKeyIsDropped() {
        apply(losingTo(() -> apply(table, delete(1, 9))), put(1, 5), put(2, 5));
        assertThat(rows()).containsExactly(put(2, 5));
    }

    @Test
    void aDeleteThatLosesToAnInsertOfItsKeyDeletesIt() {
        apply(losingTo(() -> apply(table, put(1, 5))), delete(1, 9));
        apply(table, put(1, 6));
        assertThat(rows()).isEmpty();
    }

    @Test
    void racingDeletesAreBothRememberedAndLeaveNoStrayFile() throws IOException {
        apply(losingTo(() -> apply(table, delete(1, 9))), delete(2, 9));
        assertThat(apply(table, put(1, 5), put(2, 5)).rowsInserted()).isZero();
        assertThat(keyFiles(".json")).hasSize(2);
        assertThat(keyFiles(".keys")).hasSize(2);
    }

    @Test
    void aTransactionThatTheWinnerCommittedIsSkipped() {
        Runnable winner = () ->
                merge(table, List.of(delete(1, 9)), "id").transaction("job", 1).run();
        assertThat(merge(losingTo(winner), List.of(delete(2, 9)), "id")
                        .transaction("job", 1)
                        .run()
                        .skipped())
                .isTrue();
        assertThat(apply(table, put(1, 5), put(2, 5)).rowsInserted()).isOne();
    }

    @Test
    void aMergeThatFailsRemembersNothing() {
        FaultyStorage storage = FaultyStorage.over(folder)
                .before(Verb.PUT, ".json", 1, FaultyStorage.failWith(new IOException("disk full")));
        assertThatThrownBy(() -> apply(Internals.table(storage, context), delete(1, 9)))
                .hasMessageContaining("disk full");
        assertThat(Tables.dataFiles(folder)).isEmpty();
        assertThat(apply(table, put(1, 5)).rowsInserted()).isOne();
    }

    @Test
    void deletesOutliveTheirCommitsAndEndWithTheRetention() {
        table.setProperties(Map.of("delta.logRetentionDuration", "interval 1 hour"));
        long version = apply(table, delete(1, 9)).version();
        clock.advance(Duration.ofDays(4));
        // Enough files to be compacted, so that the first delete shares one with later ones.
        IntStream.range(2, 12).forEach(id -> apply(table, delete(id, 9)));
        table.checkpoint();
        assertThat(Internals.log(table).findEntry(version)).isNull();
        assertThat(apply(DeltaTable.open(folder, context), put(1, 5), put(2, 5)).rowsInserted())
                .isZero();
        clock.advance(Duration.ofDays(4));
        apply(table, put(1, 5), put(2, 5));
        assertThat(rows()).containsExactly(put(1, 5));
    }

    @Test
    void replacingAllRowsForgetsDeletesAndReplacingSomeDoesNot() {
        apply(table, delete(1, 9));
        table.write(List.of(put(2, 1))).replaceWhere("id = 2").run();
        table.delete("id > 2");
        assertThat(apply(table, put(1, 5)).rowsInserted()).isZero();
        table.write(List.of(put(3, 1))).overwrite().run();
        assertThat(apply(table, put(1, 5), delete(4, 9)).rowsInserted()).isOne();
        table.delete("true");
        assertThat(apply(table, put(4, 5)).rowsInserted()).isOne();
    }

    @Test
    void aKeyIsFoundAfterItsColumnsAreRenamedAndWidened() {
        apply(table, delete(1, 9));
        table.setProperties(Map.of("delta.columnMapping.mode", "name", "delta.enableTypeWidening", "true"));
        table.alter()
                .renameColumn("id", "code")
                .changeType("code", "DECIMAL(22,2)")
                .run();
        table.alter().renameColumn("seq", "lsn").changeType("lsn", "DOUBLE").run();
        for (double lsn : new double[] {8.5, 9.5}) {
            ChangeResult result = table.merge(List.of(Map.of("code", 1, "lsn", lsn, "gone", false)))
                    .on("code")
                    .sequenceBy("lsn")
                    .whenNotMatchedInsertAll()
                    .run();
            assertThat(result.rowsInserted()).isEqualTo(lsn > 9 ? 1 : 0);
        }
    }

    @Test
    void aConstantInTheConditionIsPartOfTheKeyAndNoKeyIsStored(@TempDir Path other) throws IOException {
        record Change(String email, String shop, long seq, boolean gone) {}
        DeltaTable users = DeltaTable.create(other.toString(), Change.class).run();
        String email = "ann@example.com";
        merge(users, List.of(new Change(email, "north", 9, true)), "email", "t.shop = 'north'")
                .run();
        List<Change> late = List.of(new Change(email, "north", 5, false), new Change(email, "south", 5, false));
        assertThat(merge(users, late.subList(0, 1), "shop", "email").run().rowsInserted())
                .isZero();
        try (Stream<Path> files = Files.walk(other)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readString(file, ISO_8859_1)).doesNotContain(email);
            }
        }
        assertThat(merge(users, late.subList(1, 2), "email", "t.shop = 'south'")
                        .run()
                        .rowsInserted())
                .isOne();
    }

    @Test
    void aDamagedFileIsRefusedUntilItIsDeleted() throws IOException {
        apply(table, delete(1, 9));
        for (Path file : List.of(keyFiles(".keys").get(0), keyFiles(".json").get(0))) {
            byte[] bytes = Files.readAllBytes(file);
            bytes[3] ^= 1;
            Files.write(file, bytes);
            assertThatThrownBy(() -> apply(table, put(1, 5)))
                    .isInstanceOf(SiltException.class)
                    .hasMessageContainingAll(file.getFileName().toString(), "damaged", "Nothing was committed.");
            Files.delete(file);
            assertThat(apply(table, put(1, 5)).rowsInserted()).isOne();
            table.delete("id = 1");
        }
    }

    @Test
    void aLaterFormatIsRefused() throws IOException {
        apply(table, delete(1, 9));
        Files.writeString(keyFiles(".json").get(0), "{\"version\":2}");
        assertThatThrownBy(() -> apply(table, put(1, 5)))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("Upgrade Silt");
    }

    @Test
    void aTableThatWouldForgetEarlyIsRefused() {
        table.setProperties(Map.of("delta.setTransactionRetentionDuration", "interval 1 day"));
        apply(table, put(1, 1));
        assertThatThrownBy(() -> apply(table, delete(1, 9))).hasMessageContaining("setTransactionRetentionDuration");
        assertThat(rows()).containsExactly(put(1, 1));
    }

    @Test
    void theCostOfASteadyStreamOfDeletesGrowsOnlyWithItsLogarithm() throws IOException {
        FaultyStorage storage = FaultyStorage.over(folder);
        DeltaTable counted = Internals.table(storage, context);
        int commits = 150;
        int each = 200;
        int withoutReads = 0;
        for (int commit = 0; commit < commits; commit++) {
            merge(
                            counted,
                            IntStream.range(commit * each, (commit + 1) * each)
                                    .mapToObj(id -> delete(id, id))
                                    .toList(),
                            "id")
                    .run();
            withoutReads += readsOfKeys(storage) == 0 ? 1 : 0;
        }
        // Events in order need no look-up, so only every eighth commit reads, to compact.
        assertThat(withoutReads).isGreaterThan(commits * 6 / 7);
        long written = 0;
        for (Path file : keyFiles(".keys")) {
            written += Files.size(file);
        }
        // A delete takes about 38 bytes, and is written once for each of three tiers.
        assertThat(written).isLessThan(3L * 40 * commits * each);
        assertThat(apply(counted, put(7, 0)).rowsInserted()).isZero();
        assertThat(readsOfKeys(storage)).isBetween(2L, 2L * 3 * 8);
    }

    private static long readsOfKeys(FaultyStorage storage) {
        return storage.takeRequests().stream()
                .filter(request -> request.verb() == Verb.READ && request.path().endsWith(".keys"))
                .count();
    }
}
