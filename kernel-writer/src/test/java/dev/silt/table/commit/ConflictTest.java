package dev.silt.table.commit;

import static dev.silt.table.testing.LogFixture.SCHEMA;
import static dev.silt.table.testing.LogFixture.append;
import static dev.silt.table.testing.LogFixture.createTable;
import static dev.silt.table.testing.LogFixture.files;
import static dev.silt.table.testing.LogFixture.metadata;
import static dev.silt.table.testing.LogFixture.open;
import static dev.silt.table.testing.LogFixture.overwrite;
import static dev.silt.table.testing.LogFixture.paths;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.table.commit.ConflictException.Kind;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.testing.FaultyStorage;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test plans on {@code base}, lets another writer commit, and then commits. */
class ConflictTest {
    @TempDir
    Path folder;

    private TableLog log;
    private TableLog other;
    private TableState base;

    @BeforeEach
    void createTwoFiles() {
        log = createTable(folder);
        base = append(log, "a", "b");
        other = open(folder);
    }

    @Test
    void anAppendFollowsAnyChangeOfFilesAndSaysItIsBlind() {
        Transaction.commit(other, overwrite(other.latest(), "c"));
        assertThat(paths(commit(Commit.on(base, "WRITE").add(files("d"))))).containsExactly("c", "d");
        assertThat(log.history(2)).map(entry -> entry.info().isBlindAppend()).containsExactly(true, false);
    }

    @Test
    void twoOverwritesLeaveOneSetOfRows() {
        Transaction.commit(other, overwrite(other.latest(), "c"));
        conflict(overwrite(base, "d"), Kind.FILES_REMOVED);
        assertThat(paths(log.latest())).containsExactly("c");
    }

    @Test
    void aWinnerInTheSameProcessConflictsToo() {
        commit(overwrite(base, "c"));
        conflict(overwrite(base, "d"), Kind.FILES_REMOVED);
    }

    @Test
    void anInsertOnlyMergeConflictsOnlyWithRowsThatItShouldHaveSeen() {
        append(other, "elsewhere");
        commit(Commit.on(base, "MERGE").add(files("key1")).conflictIfAdded(added -> added.containsAll(files("key1"))));
        ConflictException conflict = conflict(
                Commit.on(base, "MERGE")
                        .add(files("key1-again"))
                        .conflictIfAdded(added -> added.containsAll(files("key1"))),
                Kind.FILES_ADDED);

        assertThat(conflict.latest().version()).isEqualTo(3);
    }

    @Test
    void compactionFollowsAnAppendAndMovedRowsAreNotNewRows() {
        append(other, "c");
        commit(compaction());
        assertThat(paths(commit(Commit.on(base, "MERGE")
                        .add(files("d"))
                        .conflictIfAdded(added -> added.containsAll(files("ab"))))))
                .containsExactly("c", "ab", "d");
        assertThat(log.changes(3, 3).get(0).actions(RemovedFile.class))
                .hasSize(2)
                .noneMatch(RemovedFile::dataChange);
    }

    @Test
    void aMergeLosesToACompactionOfWhatItOnlyRead() {
        Transaction.commit(other, compaction());
        conflict(Commit.on(base, "MERGE").read(files("a")).add(files("c")), Kind.FILES_REMOVED);
    }

    @Test
    void compactionLosesToADeletionVectorOnItsInput() {
        DeletionVector vector = new DeletionVector("i", "x", null, 1, 1);
        DataFile marked = new DataFile("a", Map.of(), 100, 1, true, null, Map.of(), vector, null, null, null);
        Transaction.commit(
                other, Commit.on(other.latest(), "DELETE").remove(files("a")).add(List.of(marked)));
        conflict(compaction(), Kind.FILES_REMOVED);
        assertThat(log.latest().files()).contains(marked).hasSize(2);
    }

    @Test
    void ofTwoCreatesTheWinnerStaysWhole() {
        Path path = folder.resolve("raced");
        FaultyStorage storage = FaultyStorage.over(path)
                .before(FaultyStorage.Verb.PUT, ".json", 1, () -> createTable(path, "owner", "winner"));
        log = new TableLog(storage);
        ConflictException conflict = conflict(Commit.create(metadata(), "WRITE").add(files("a")), Kind.TABLE_CREATED);
        assertThat(conflict.latest().metadata().configuration()).containsEntry("owner", "winner");
        assertThat(open(path).latest().files()).isEmpty();
    }

    @Test
    void anAppendFollowsASchemaThatItFits() {
        changeSchema(SCHEMA.add("extra", LongType.LONG).add("more", LongType.LONG));
        commit(Commit.on(base, "WRITE").add(files("c")));
        TableState state = commit(Commit.on(base, "WRITE")
                .add(files("d"))
                .metadata(base.metadata().withSchema(SCHEMA.add("more", LongType.LONG))));
        assertThat(state.schema().fieldNames()).containsExactly("id", "name", "extra", "more");
        conflict(
                Commit.on(base, "WRITE")
                        .add(files("e"))
                        .metadata(base.metadata().withSchema(SCHEMA.add("third", LongType.LONG))),
                Kind.METADATA);
        conflict(overwrite(base, "f"), Kind.METADATA);
    }

    @Test
    void anAppendLosesToASchemaThatItDoesNotFit() {
        StructType id = new StructType().add("id", LongType.LONG);
        for (StructType schema : List.of(
                id,
                id.add("name", LongType.LONG),
                id.add("name", StringType.STRING, false),
                SCHEMA.add("required", LongType.LONG, false))) {
            changeSchema(schema);
            conflict(Commit.on(base, "WRITE").add(files("c")), Kind.METADATA);
        }
    }

    @Test
    void aDomainChangedByBothConflicts() {
        Transaction.commit(other, Commit.on(other.latest(), "X").domain(new DomainMetadata("d", "1", false)));
        conflict(Commit.on(base, "X").domain(new DomainMetadata("d", "2", false)), Kind.METADATA);
        assertThat(commit(Commit.on(base, "X").domain(new DomainMetadata("e", "2", false)))
                        .domains())
                .containsOnlyKeys("d", "e");
    }

    @Test
    void theSameApplicationVersionIsWrittenOnceAndReportedAsSkipped() {
        Transaction.commit(
                other, Commit.on(other.latest(), "WRITE").add(files("c")).transaction("job", 5));
        for (long version : new long[] {5, 4}) {
            assertThat(Transaction.commit(log, overwrite(base, "d").transaction("job", version))
                            .skipped())
                    .isTrue();
        }
        conflict(Commit.on(base, "WRITE").transaction("job", 5).transaction("second", 1), Kind.APPLICATION);
        assertThat(paths(commit(Commit.on(base, "WRITE").add(files("e")).transaction("job", 6))))
                .containsExactly("a", "b", "c", "e");
        assertThatThrownBy(() -> Commit.on(base, "WRITE").transaction("job", 7).transaction("job", 8))
                .hasMessageContaining("twice");
    }

    @Test
    void offsetsAreComparedWithTheNewestVersion() {
        Transaction.commit(other, Commit.on(other.latest(), "WRITE").compareAndSet("p0", null, 10));
        assertThat(commit(Commit.on(base, "WRITE").compareAndSet("p0", 10L, 20).compareAndSet("p1", null, 3))
                        .appVersion("p0"))
                .hasValue(20);
        conflict(Commit.on(base, "WRITE").compareAndSet("p0", 10L, 30), Kind.APPLICATION);
    }

    private Commit compaction() {
        return Commit.on(base, "OPTIMIZE")
                .dataChange(false)
                .remove(base.files())
                .add(files("ab"));
    }

    private void changeSchema(StructType schema) {
        Transaction.commit(
                other,
                Commit.on(other.latest(), "CHANGE COLUMN")
                        .metadata(base.metadata().withSchema(schema)));
    }

    private TableState commit(Commit commit) {
        return Transaction.commit(log, commit).state();
    }

    private ConflictException conflict(Commit commit, Kind kind) {
        ConflictException conflict =
                org.junit.jupiter.api.Assertions.assertThrows(ConflictException.class, () -> commit(commit));
        assertThat(conflict.kind()).isEqualTo(kind);
        return conflict;
    }
}
