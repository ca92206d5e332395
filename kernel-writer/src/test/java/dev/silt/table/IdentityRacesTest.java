package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.StorageException;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.ingest.Appender;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableState;
import dev.silt.table.schema.IdentityColumns;
import dev.silt.table.sql.Sql;
import dev.silt.table.testing.FaultyStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdentityRacesTest {
    private static final String COLUMNS = "id BIGINT GENERATED ALWAYS AS IDENTITY NOT NULL, k INT";

    @TempDir
    Path folder;

    record Key(int k) {}

    record Row(long id, int k) {}

    private static List<Key> keys(int from, int to) {
        return IntStream.range(from, to).mapToObj(Key::new).toList();
    }

    private DeltaTable create() {
        return DeltaTable.create(folder.toString(), COLUMNS).run();
    }

    private List<Row> rows() {
        try (Stream<Row> rows = DeltaTable.open(folder).snapshot().scan().stream(Row.class)) {
            return rows.toList();
        }
    }

    private static String commitFile(long version) {
        return "0".repeat(19) + version + ".json";
    }

    /** The table, in which something happens just before a version is first proposed. */
    private DeltaTable before(long version, FaultyStorage.Fault event) {
        return through(FaultyStorage.over(folder).before(FaultyStorage.Verb.PUT, commitFile(version), 1, event));
    }

    private DeltaTable through(FaultyStorage storage) {
        return Internals.table(storage, SiltContext.defaults());
    }

    /** Commits what Spark does when it replaces a table with the same definition: the mark starts anew. */
    private void setTheMarkBack() throws IOException {
        TableState latest = Internals.state(DeltaTable.open(folder).snapshot());
        LogEntry entry = new LogEntry(latest.version() + 1, List.of(IdentityColumns.withoutMarks(latest.metadata())));
        Files.write(folder.resolve("_delta_log").resolve(commitFile(entry.version())), entry.toJson());
    }

    private static void upsert(DeltaTable table, List<Key> rows) {
        table.merge(rows)
                .on("k")
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .run();
    }

    private static void stream(AppenderBuilder options, List<Key> rows) {
        CompletableFuture<Long> stored;
        try (Appender appender = options.open()) {
            stored = appender.append(rows);
        }
        assertThat(stored).isCompleted();
    }

    @Test
    void writersOfEveryKindNeverShareAnId() {
        create();
        List<Consumer<List<Key>>> writers = List.of(
                rows -> DeltaTable.open(folder).append(rows),
                rows -> upsert(DeltaTable.open(folder), rows),
                rows -> stream(DeltaTable.open(folder).appender(), rows),
                rows -> stream(DeltaTable.open(folder).appender().upsertOn("k"), rows));
        List<CompletableFuture<Void>> running = new ArrayList<>();
        for (int i = 0; i < writers.size(); i++) {
            int writer = i;
            Runnable work = () -> IntStream.range(10 * writer, 10 * writer + 10)
                    .forEach(turn -> writers.get(writer).accept(keys(3 * turn, 3 * turn + 3)));
            running.add(CompletableFuture.runAsync(work, task -> new Thread(task).start()));
        }
        running.forEach(CompletableFuture::join);

        assertThat(rows())
                .hasSize(120)
                .extracting(Row::id)
                .doesNotHaveDuplicates()
                .allMatch(id -> id <= 120);
    }

    @Test
    void aLostRaceWritesNoFileAgain() {
        DeltaTable other = create();
        FaultyStorage storage = FaultyStorage.over(folder)
                .before(FaultyStorage.Verb.PUT, commitFile(1), 1, () -> other.append(keys(0, 1)))
                .before(FaultyStorage.Verb.PUT, commitFile(4), 1, () -> other.append(keys(1, 2)));

        upsert(through(storage), keys(2, 3));

        assertThat(rows()).containsExactlyInAnyOrder(new Row(1, 0), new Row(2, 2), new Row(3, 1));
        assertThat(storage.takeRequests())
                .filteredOn(request -> request.verb() == FaultyStorage.Verb.CREATE)
                .hasSize(1);
    }

    @Test
    void aLargeWriteNeedsFewReservations() {
        DeltaTable table = create();

        assertThat(table.append(keys(0, 100_000)).version()).isEqualTo(5);

        assertThat(rows()).hasSize(100_000).allMatch(row -> row.id() == row.k() + 1);
    }

    @Test
    void anotherWritersIdsAreNoChangeOfSchema() {
        DeltaTable other = create();
        other.append(keys(0, 1));
        before(3, () -> other.append(keys(1, 2)))
                .alter()
                .addColumns("note STRING")
                .run();
        Snapshot read = other.snapshot();
        other.append(keys(2, 3));
        other.write(List.of(Map.of("k", 3, "more", 1)))
                .mergeSchema()
                .derivedFrom(read.scan().where("k = 0"))
                .run();

        assertThat(rows()).hasSize(4).allMatch(row -> row.id() == row.k() + 1);
    }

    @Test
    void theLoserOfARaceToCreateTheTableNumbersItsRowsAgain() {
        Consumer<DeltaTable> first =
                table -> table.write(keys(0, 2)).schema(Sql.schema(COLUMNS)).run();

        first.accept(before(0, () -> first.accept(DeltaTable.at(folder.toString()))));

        assertThat(rows()).extracting(Row::id).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
        Tables.assertNoStrayFiles(DeltaTable.open(folder));
    }

    @Test
    void idsThatTheMarkNoLongerCoversAreNotCommitted() {
        DeltaTable other = create();
        before(2, this::setTheMarkBack).append(keys(0, 1));
        upsert(before(6, this::setTheMarkBack), keys(1, 2));

        assertThat(other.history(10).stream()
                        .filter(entry -> "RESERVE IDS".equals(entry.info().operation())))
                .hasSize(4);
        other.append(keys(2, 3));
        assertThat(rows()).filteredOn(row -> row.k() > 0).extracting(Row::id).containsExactlyInAnyOrder(1L, 2L);
    }

    @Test
    void aMarkThatWentBackAndHasSinceCaughtUpIsNoticed() {
        DeltaTable other = create();

        before(2, () -> {
                    setTheMarkBack();
                    other.append(keys(0, 2));
                })
                .append(keys(2, 3));

        assertThat(rows()).hasSize(3).allMatch(row -> row.id() == row.k() + 1);
    }

    @Test
    void aLongLivedAppenderLeavesNoGapsBesideAnotherWriter() {
        DeltaTable table = create();
        for (AppenderBuilder options :
                List.of(table.appender(), table.appender().upsertOn("k").mergeSchema())) {
            int first = rows().size();
            try (Appender appender = options.maxDelay(Duration.ofHours(1)).open()) {
                for (int k = first; k < first + 6; k += 3) {
                    CompletableFuture<Long> before = appender.append(new Key(k + 1));
                    table.append(keys(k, k + 1));
                    CompletableFuture<Long> after = appender.append(new Key(k + 2));
                    appender.flush();
                    assertThat(after.join()).isEqualTo(before.join());
                }
            }
        }

        assertThat(rows())
                .extracting(Row::id)
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.rangeClosed(1, 12).boxed().toList());
    }

    @Test
    void rowsThatBroughtSomeIdsConflictWhereTheOthersMustChange() {
        DeltaTable.create(folder.toString(), COLUMNS.replace("ALWAYS", "BY DEFAULT"))
                .run();

        assertThatThrownBy(() -> before(2, this::setTheMarkBack).append(List.of(Map.of("id", 7), Map.of("k", 1))))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("high-water mark");
        assertThat(rows()).isEmpty();
    }

    @Test
    void aReservationOfUnknownOutcomeIsNotTakenForTheRows() {
        create();
        FaultyStorage.Fault silence = FaultyStorage.failWith(new IOException("no answer"));
        FaultyStorage storage = FaultyStorage.over(folder)
                .after(FaultyStorage.Verb.PUT, commitFile(1), 1, silence)
                .before(FaultyStorage.Verb.READ, commitFile(1), 1000, silence);

        assertThatThrownBy(() -> through(storage).append(keys(0, 1)))
                .isInstanceOf(StorageException.class)
                .hasMessageContainingAll("reserve ids", "Nothing was committed");
        assertThat(rows()).isEmpty();
    }

    @Test
    void anAppenderRefusesAGivenIdAtOnce() {
        try (Appender appender = create().appender().open()) {
            assertThatThrownBy(() -> appender.append(new Row(1, 1)).join()).isInstanceOf(BadRowException.class);
        }
    }
}
