package dev.silt.table.commit;

import static dev.silt.table.testing.FaultyStorage.failWith;
import static dev.silt.table.testing.LogFixture.append;
import static dev.silt.table.testing.LogFixture.createTable;
import static dev.silt.table.testing.LogFixture.drop;
import static dev.silt.table.testing.LogFixture.files;
import static dev.silt.table.testing.LogFixture.logFile;
import static dev.silt.table.testing.LogFixture.logFiles;
import static dev.silt.table.testing.LogFixture.open;
import static dev.silt.table.testing.LogFixture.overwrite;
import static dev.silt.table.testing.LogFixture.paths;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.StorageException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.NotWrittenException;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.FaultyStorage.Request;
import dev.silt.table.testing.FaultyStorage.Verb;
import dev.silt.table.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DurabilityTest {
    private static final FaultyStorage.Fault NO_REPLY = failWith(new IOException("connection reset"));

    private final ManualClock clock = new ManualClock();

    @TempDir
    Path folder;

    private FaultyStorage storage;
    private TableLog log;
    private TableLog other;
    private Commit commit;

    @BeforeEach
    void planAnAppend() {
        other = createTable(folder);
        storage = FaultyStorage.over(folder);
        log = new TableLog(storage, clock, Resources::defaults);
        commit = Commit.on(log.latest(), "WRITE").add(files("mine"));
        storage.takeRequests();
    }

    @Test
    void aCommitThatIsKeptButNotAnsweredSucceedsOnce() {
        storage.after(Verb.PUT, ".json", 1, () -> {
            append(other, "later");
            NO_REPLY.strike();
        });
        assertThat(Transaction.commit(log, commit).version()).isEqualTo(1);
        assertThat(paths(other.latest())).containsExactly("mine", "later");
        assertThat(storage.takeRequests()).noneMatch(request -> request.verb() == Verb.DELETE);
    }

    @Test
    void aFailureThatKeepsNothingIsTriedAgainAtTheSameVersion() {
        storage.before(Verb.PUT, ".json", 1, failWith(new IOException("409")));
        assertThat(Transaction.commit(log, commit).version()).isEqualTo(1);
    }

    @Test
    void anUnansweredCommitThatLostMovesToTheNextVersion() {
        storage.before(Verb.PUT, ".json", 1, () -> {
            append(other, "first");
            NO_REPLY.strike();
        });
        assertThat(paths(Transaction.commit(log, commit).state())).containsExactly("first", "mine");
    }

    @Test
    void aVersionThatIsTakenByThisVeryCommitIsASuccess() throws IOException {
        // The store's client sent the request twice, so the first answer that Silt hears is "taken".
        LogEntry entry = new LogEntry(1, List.copyOf(files("mine")));
        FileInfo kept = storage.putIfAbsent(entry.path(), entry.toJson());
        assertThat(new Proposal(storage, "id", null, entry).send()).isEqualTo(kept);
        assertThat(new Proposal(storage, "id", null, new LogEntry(1, List.copyOf(files("theirs")))).send())
                .isNull();
    }

    @Test
    void aStoreThatNeverAnswersGivesAnUnknownOutcomeAndNothingIsDeleted() {
        storage.before(Verb.PUT, ".json", 1, NO_REPLY)
                .before(Verb.PUT, ".json", 99, failWith(new NotWrittenException(new IOException("denied"))));
        assertThatThrownBy(() -> Transaction.commit(log, commit))
                .isInstanceOf(UnknownOutcomeException.class)
                .hasMessageContaining("version 1");
        assertThat(storage.takeRequests()).noneMatch(request -> request.verb() == Verb.DELETE);
    }

    @Test
    void aFullDiskIsACertainFailure() throws IOException {
        storage.before(
                Verb.PUT, ".json", 1, failWith(new NotWrittenException(new IOException("No space left on device"))));
        assertThatThrownBy(() -> Transaction.commit(log, commit))
                .isExactlyInstanceOf(StorageException.class)
                .hasMessageContaining("No space left");
        assertThat(logFiles(folder)).containsExactly("0.crc", "0.json");
    }

    @Test
    void workAfterACommitCannotFailIt() throws IOException {
        storage.before(Verb.OVERWRITE, "", 99, NO_REPLY).before(Verb.CREATE, "", 99, () -> {
            throw new OutOfMemoryError();
        });
        Transaction.commit(
                log,
                commit.metadata(log.latest().metadata().withConfiguration(Map.of("delta.checkpointInterval", "1"))));
        assertThat(logFiles(folder)).containsExactly("0.crc", "0.json", "1.json");
        assertThat(paths(open(folder).latest())).containsExactly("mine");
    }

    @Test
    void aStaleWriterDoesNotCommitIntoACleanedVersion() {
        Commit reading = overwrite(log.latest(), "replacement");
        moveOnAndCleanUp();
        assertThat(Transaction.commit(log, commit).version()).isEqualTo(4);
        assertThat(paths(other.latest())).containsExactly("x", "y", "z", "mine");
        assertThatThrownBy(() -> Transaction.commit(log, reading))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("has left the log");
    }

    @Test
    void aCleanedTableIsNotCreatedAgain() {
        moveOnAndCleanUp();
        assertThatThrownBy(() -> createTable(folder)).isInstanceOf(ConflictException.class);
        assertThat(logFile(folder, 0, "json")).doesNotExist();
    }

    @Test
    void aStaleWriterDoesNotCommitIntoATableThatWasMadeAnew() throws IOException {
        drop(folder.resolve("_delta_log"));
        assertThatThrownBy(() -> Transaction.commit(log, commit)).isInstanceOf(ConflictException.class);
        createTable(folder);
        assertThatThrownBy(() -> Transaction.commit(log, commit)).hasMessageContaining("deleted or replaced");
        assertThat(logFiles(folder)).containsExactly("0.crc", "0.json");
    }

    @Test
    void aWriterFrozenJustBeforeItsPutIsNotAcknowledgedForACleanedVersion() {
        storage.before(Verb.PUT, ".json", 1, () -> {
            clock.advance(Duration.ofDays(40));
            moveOnAndCleanUp();
        });
        assertThatThrownBy(() -> Transaction.commit(log, commit)).isInstanceOf(UnknownOutcomeException.class);
        assertThat(logFile(folder, 1, "json")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCleanUpBetweenTheCheckAndThePutIsNoticedWithoutAnyPause(boolean objectStore) {
        storage = new FaultyStorage(other.storage(), objectStore).before(Verb.PUT, ".json", 1, this::moveOnAndCleanUp);
        log = new TableLog(storage, clock, Resources::defaults);
        Commit stale = Commit.on(log.latest(), "WRITE").add(files("mine"));
        clock.advance(Duration.ofDays(objectStore ? 40 : 0));
        assertThatThrownBy(() -> Transaction.commit(log, stale)).isInstanceOf(UnknownOutcomeException.class);
        assertThat(paths(open(folder).latest())).containsExactly("x", "y", "z");
    }

    @Test
    void aWriterFrozenJustAfterItsPutIsAcknowledged() {
        storage.after(Verb.PUT, ".json", 1, () -> {
            clock.advance(Duration.ofDays(40));
            moveOnAndCleanUp();
        });
        assertThat(Transaction.commit(log, commit).version()).isEqualTo(1);
        assertThat(paths(log.latest())).containsExactly("mine", "x", "y", "z");
        assertThat(logFile(folder, 1, "crc")).doesNotExist();
    }

    @Test
    void aFrozenWriterLeavesATableThatWasMadeAnewReadable() {
        append(log, "a");
        TableState base = append(log, "b");
        storage.before(Verb.PUT, ".json", 1, () -> {
            clock.advance(Duration.ofMinutes(1));
            drop(folder.resolve("_delta_log"));
            createTable(folder);
        });
        assertThatThrownBy(
                        () -> Transaction.commit(log, Commit.on(base, "WRITE").add(files("c"))))
                .isInstanceOf(UnknownOutcomeException.class);
        assertThat(open(folder).latest().version()).isZero();
    }

    @Test
    void anAppendMakesThreeRequestsWhateverTheTablesAge() {
        for (int i = 1; i <= 205; i++) {
            Transaction.commit(
                    log, Commit.on(log.recent(), "WRITE").add(files("f" + i)).transaction("job", i));
            List<Request> requests = storage.takeRequests();
            if (i % 10 != 0) {
                assertThat(requests).map(Request::verb).containsExactly(Verb.STATUS, Verb.PUT, Verb.OVERWRITE);
            }
        }
        log.latest();
        assertThat(storage.takeRequests()).hasSize(1);
    }

    @Test
    void manyWritersAllFinishAndLoseNothing() throws Exception {
        List<Callable<List<Long>>> writers = new ArrayList<>();
        for (int writer = 0; writer < 12; writer++) {
            TableLog own = writer % 3 == 0 ? other : open(folder);
            String name = "w" + writer + "-";
            writers.add(() -> IntStream.range(0, 20)
                    .mapToObj(i -> append(own, name + i).version())
                    .toList());
        }
        ExecutorService threads = Executors.newFixedThreadPool(writers.size());
        List<Long> versions = new ArrayList<>();
        for (Future<List<Long>> writer : threads.invokeAll(writers)) {
            versions.addAll(writer.get());
        }
        threads.shutdown();

        assertThat(versions)
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.rangeClosed(1, 240).boxed().toList());
        assertThat(paths(open(folder).latest())).hasSize(240).doesNotHaveDuplicates();
        assertThat(open(folder).latest().fileCount()).isEqualTo(240);
        assertThat(logFiles(folder)).noneMatch(name -> name.endsWith(".tmp"));
    }

    private void moveOnAndCleanUp() {
        Stream.of("x", "y", "z").forEach(name -> append(other, name));
        new TableLog(other.storage(), Clock.offset(Clock.systemUTC(), Duration.ofDays(40)), Resources::defaults)
                .checkpoint();
    }
}
