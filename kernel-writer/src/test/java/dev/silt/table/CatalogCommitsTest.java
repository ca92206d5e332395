package dev.silt.table;

import static dev.silt.table.Tables.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.Tables.Item;
import dev.silt.table.commitstore.CommitRefusedException;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.commitstore.LatestCommits;
import dev.silt.table.engine.StorageEngine;
import dev.silt.table.engine.StoredPath;
import dev.silt.table.log.CatalogStorage;
import dev.silt.table.model.HistoryEntry;
import dev.silt.table.storage.Storage;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.FaultyStorage.Verb;
import dev.silt.table.testing.InMemoryCatalog;
import dev.silt.table.testing.LogFixture;
import dev.silt.table.testing.ManualClock;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.files.ParsedLogData;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table whose commits a catalog ratifies. */
class CatalogCommitsTest {
    private final InMemoryCatalog catalog = new InMemoryCatalog();
    private final AtomicBoolean publishing = new AtomicBoolean(true);

    @TempDir
    Path folder;

    private DeltaTable table;

    @BeforeEach
    void create() {
        DeltaTable.create(folder.toString(), Item.class).commitStore(catalog).run();
        FaultyStorage storage = FaultyStorage.over(folder).before(Verb.PUT, ".json", Integer.MAX_VALUE, () -> {
            if (!publishing.get()) {
                throw new IOException("throttled");
            }
        });
        table = Internals.table(new CatalogStorage(storage, catalog), SiltContext.defaults());
    }

    private DeltaTable open() {
        return DeltaTable.open(folder.toString(), SiltContext.defaults(), catalog);
    }

    private void append(long... ids) {
        for (long id : ids) {
            table.append(List.of(item(id, "a")));
        }
    }

    private List<String> published() throws IOException {
        return LogFixture.logFiles(folder).stream()
                .filter(name -> name.endsWith(".json"))
                .toList();
    }

    private void onceBeforeRatifying(FaultyStorage.Fault fault) {
        catalog.before = () -> {
            catalog.before = () -> {};
            fault.strike();
        };
    }

    @Test
    void commitsAreStagedRatifiedAndPublished() throws IOException {
        append(1, 2);
        table.delete("id = 1");

        assertThat(Tables.ids(open())).containsExactly(2L);
        assertThat(published()).containsExactly("0.json", "1.json", "2.json", "3.json");
        assertThat(catalog.latest()).isEqualTo(new LatestCommits(3, List.of()));
        assertThat(table.history(1).get(0).info().inCommitTimestamp()).isNotNull();
    }

    @Test
    void unpublishedCommitsAreReadAndBuiltOn() throws IOException {
        publishing.set(false);
        append(1, 2);
        table.update().set("id = 3").where("id = 2").run();

        assertThat(published()).containsExactly("0.json");
        assertThat(Tables.ids(open())).containsExactly(1L, 3L);
        HistoryEntry second = open().history(2).get(1);
        assertThat(Tables.items(open().snapshotAt(second.timestamp()))).containsExactly(item(1, "a"), item(2, "a"));
    }

    @Test
    void kernelReadsTheStagedCommitsThatTheCatalogLists() throws IOException {
        publishing.set(false);
        append(1, 2);
        Storage local = Storage.at(folder.toString());
        Engine engine = new StorageEngine(
                path -> new StoredPath(local, folder.relativize(Path.of(path)).toString()), Resources::defaults);
        List<ParsedLogData> staged = catalog.latest().unpublished().stream()
                .map(commit -> ParsedLogData.forFileStatus(FileStatus.of(
                        folder.resolve(commit.path()).toString(), commit.size(), commit.modificationTime())))
                .toList();

        io.delta.kernel.Snapshot snapshot = TableManager.loadSnapshot(folder.toString())
                .withLogData(staged)
                .withMaxCatalogVersion(2)
                .build(engine);

        List<Row> files = new ArrayList<>();
        for (FilteredColumnarBatch batch :
                snapshot.getScanBuilder().build().getScanFiles(engine).toInMemoryList()) {
            files.addAll(batch.getRows().toInMemoryList());
        }
        assertThat(snapshot.getVersion()).isEqualTo(2);
        assertThat(files).hasSize(2);
    }

    @Test
    void aBusyCatalogGetsItsCommitsPublishedAndThenTakesTheNext() throws IOException {
        publishing.set(false);
        append(1, 2, 3);

        assertThat(open().append(List.of(item(4, "a"))).version()).isEqualTo(4);
        assertThat(catalog.busyAnswers()).isOne();
        assertThat(published()).hasSize(5);
    }

    @Test
    void aCheckpointWaitsForItsVersionToBePublished() throws IOException {
        publishing.set(false);
        append(1, 2);
        assertThatThrownBy(table::checkpoint).isInstanceOf(StorageException.class);
        assertThat(LogFixture.logFile(folder, 2, "checkpoint.parquet")).doesNotExist();

        open().checkpoint();

        assertThat(published()).hasSize(3);
        assertThat(LogFixture.logFile(folder, 2, "checkpoint.parquet")).exists();
        assertThat(Tables.ids(open())).containsExactly(1L, 2L);
    }

    @Test
    void aLostReplyCommitsOnce() {
        catalog.after = () -> {
            catalog.after = () -> {};
            open().append(List.of(item(2, "a")));
            throw new IOException("connection reset");
        };

        assertThat(table.append(List.of(item(1, "a"))).version()).isOne();
        assertThat(Tables.ids(open())).containsExactly(1L, 2L);
    }

    @Test
    void aDeleteThatLosesToAnUnpublishedCommitPlansAgain() {
        append(1);
        publishing.set(false);
        onceBeforeRatifying(() -> append(2));

        assertThat(open().delete("id < 9").rowsDeleted()).isEqualTo(2);
        assertThat(Tables.ids(table)).isEmpty();
        assertThat(Tables.dataFiles(folder))
                .filteredOn(path -> path.contains("_staged_commits"))
                .hasSize(3);
    }

    @Test
    void aRefusedCommitLeavesNoFile() {
        onceBeforeRatifying(() -> {
            throw new CommitRefusedException("The principal may not write.", null, false);
        });

        assertThatThrownBy(() -> append(1))
                .isInstanceOf(CommitRefusedException.class)
                .hasMessage("The principal may not write. Nothing was committed.");
        assertThat(Tables.dataFiles(folder)).isEmpty();
    }

    @Test
    void aCommitThatBypassedTheCatalogIsNotRead() throws IOException {
        append(1);
        LogFixture.writeCommit(
                folder, 2, "{'add':{'path':'x','partitionValues':{},'size':1,'modificationTime':1,'dataChange':true}}");

        assertThat(open().snapshot().version()).isOne();
        append(2);
        assertThat(Tables.ids(open())).containsExactly(1L, 2L);
    }

    @Test
    void theLogIsCleanedUpOnlyIfTheCatalogAllowsIt() throws IOException {
        append(1, 2);
        ManualClock later = new ManualClock();
        later.advance(Duration.ofDays(40));
        DeltaTable old =
                DeltaTable.open(folder.toString(), SiltContext.defaults().withClock(later), catalog);

        old.checkpoint();
        assertThat(published()).hasSize(3);

        catalog.allowed.add(CommitStore.Maintenance.LOG_CLEANUP);
        old.checkpoint();
        assertThat(published()).containsExactly("2.json");
    }

    @Test
    void aTableAndItsCommitStoreMustBelongTogether(@TempDir Path other) {
        assertThatThrownBy(() -> DeltaTable.open(folder))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("catalogManaged");
        assertThatThrownBy(() -> Tables.items(other).setProperties(Map.of("delta.feature.catalogManaged", "supported")))
                .isInstanceOf(UnsupportedFeatureException.class);
        assertThatThrownBy(() -> DeltaTable.open(other.toString(), SiltContext.defaults(), catalog)
                        .append(List.of(item(1, "a"))))
                .hasMessageContaining("needs the table feature catalogManaged");
        assertThatThrownBy(() -> table.setProperties(Map.of("delta.enableInCommitTimestamps", "false")))
                .isInstanceOf(InvalidCallException.class);
    }
}
