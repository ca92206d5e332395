package dev.silt.compaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.compaction.clone.Clone;
import dev.silt.compaction.clone.CloneResult;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.model.DataFile;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.FaultyStorage.Verb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CloneTest {
    record Event(long id, String day, long at) {}

    @TempDir
    Path folder;

    private DeltaTable table(String name) {
        return DeltaTable.at(folder.resolve(name).toString());
    }

    private DeltaTable source(String... switchedOn) {
        DeltaTable table = table("source");
        var write = table.write(List.of(new Event(1, "a b", 1), new Event(2, "a b", 1), new Event(3, "c", 1)))
                .partitionBy("day")
                .transaction("loader", 7);
        Stream.of(switchedOn).forEach(key -> write.property("delta." + key, "true"));
        write.run();
        return table;
    }

    private static List<Long> ids(DeltaTable table) {
        try (Stream<Event> rows = table.snapshot().scan().stream(Event.class)) {
            return rows.map(Event::id).sorted().toList();
        }
    }

    private Path firstFile(String name) {
        return folder.resolve(name)
                .resolve(table(name).snapshot().files().get(0).storagePath());
    }

    @Test
    void theCopyIsWholeWithoutItsSource() throws IOException {
        DeltaTable source = source("enableDeletionVectors", "enableRowTracking", "enableInCommitTimestamps");
        source.deleteWhere("id = 1").run();
        Map<String, String> properties = source.snapshot().properties();

        Clone.of(source, table("copy")).property("owner", "backup").run();
        Files.move(folder.resolve("source"), folder.resolve("gone"));

        DeltaTable copy = table("copy");
        assertThat(ids(copy)).containsExactly(2L, 3L);
        assertThat(copy.snapshot().partitionColumns()).containsExactly("day");
        assertThat(copy.snapshot().applicationVersion("loader")).hasValue(7);
        assertThat(copy.snapshot().properties())
                .containsEntry("owner", "backup")
                .containsKeys(properties.keySet().toArray(String[]::new));
        copy.deleteWhere("id = 2").run();
        assertThat(ids(copy)).containsExactly(3L);
    }

    @Test
    void aCloneThatIsCommittedDoesNotFailIfTheStoreThenDoes() {
        DeltaTable source = source();
        Clone.of(source, table("copy")).run();
        source.append(List.of(new Event(4, "c", 1)));
        FaultyStorage storage = FaultyStorage.over(folder.resolve("copy"));
        storage.after(
                Verb.PUT,
                "1.json",
                1,
                () -> storage.before(Verb.LIST, "", 100, FaultyStorage.failWith(new IOException("down"))));

        CloneResult result = Clone.of(source, Internals.table(storage, SiltContext.defaults()))
                .run();

        assertThat(result.committed()).isTrue();
        assertThat(result.toMap())
                .containsEntry("files", 3L)
                .containsEntry("bytes", DataFile.totalSize(source.snapshot().files()));
        assertThat(ids(table("copy"))).containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void aLaterRunCopiesOnlyWhatIsNew() {
        DeltaTable source = source("enableDeletionVectors", "enableRowTracking", "enableChangeDataFeed");
        DeltaTable copy = table("copy");
        assertThat(Clone.of(source, copy).run().filesCopied()).isEqualTo(2);
        List<Long> rowIds =
                copy.snapshot().files().stream().map(DataFile::baseRowId).toList();

        CloneResult idle = Clone.of(source, copy).run();
        source.deleteWhere("id = 1").run();
        source.append(List.of(new Event(4, "c", 1)));
        CloneResult next = Clone.of(source, copy).run();

        assertThat(idle.committed()).isFalse();
        assertThat(idle.filesCopied()).isZero();
        assertThat(next.version()).isEqualTo(1);
        assertThat(next.filesCopied()).as("a data file and a deletion vector").isEqualTo(2);
        assertThat(ids(copy)).containsExactly(2L, 3L, 4L);
        assertThat(copy.snapshot().files())
                .map(DataFile::baseRowId)
                .containsAll(rowIds)
                .doesNotHaveDuplicates();

        assertThat(Clone.of(source, copy).version(0).run().filesCopied()).isZero();
        assertThat(ids(copy)).containsExactly(1L, 2L, 3L);
    }

    @Test
    void anAppendOnlyCopyFollowsItsSourcesCompaction() {
        DeltaTable source = source("appendOnly");
        source.append(List.of(new Event(4, "c", 1)));
        DeltaTable copy = table("copy");
        Clone.of(source, copy).run();
        Compaction.of(source).run();

        assertThat(Clone.of(source, copy).run().filesRemoved()).isEqualTo(2);
        assertThat(ids(copy)).containsExactly(1L, 2L, 3L, 4L);
        assertThatThrownBy(() -> Clone.of(source, copy).version(0).run()).hasMessageContaining("appendOnly");
    }

    @Test
    void theArgumentsSwappedOverwriteNothing() {
        DeltaTable source = source();
        DeltaTable copy = table("copy");
        Clone.of(source, copy).run();
        source.append(List.of(new Event(4, "c", 1)));

        assertThatThrownBy(() -> Clone.of(copy, source).run())
                .isInstanceOf(InvalidCallException.class)
                .hasMessageContaining("not a clone of");
        assertThatThrownBy(() -> Clone.of(source, table("source")).run()).hasMessageContaining("onto itself");
        assertThat(ids(source)).hasSize(4);

        Clone.of(copy, source).replace().run();
        assertThat(ids(source)).containsExactly(1L, 2L, 3L);
    }

    @Test
    void rowsWrittenToTheCopyAreNotUndoneUnasked() {
        DeltaTable source = source();
        source.append(List.of(new Event(4, "c", 1)));
        DeltaTable copy = table("copy");
        Clone.of(source, copy).run();
        Compaction.of(copy).run();
        assertThat(Clone.of(source, copy).run().filesCopied()).isZero();
        source.append(List.of(new Event(5, "c", 1)));

        AtomicBoolean raced = new AtomicBoolean();
        Clone racing = Clone.of(source, copy).onProgress(progress -> {
            if (!raced.getAndSet(true)) {
                table("copy").append(List.of(new Event(9, "c", 1)));
            }
        });

        assertThatThrownBy(racing::run).hasMessageContainingAll("Version 3", "changed it since it was cloned");
        assertThat(ids(copy)).containsExactly(1L, 2L, 3L, 4L, 9L);
        Clone.of(source, copy).replace().run();
        assertThat(Clone.of(source, copy).run().committed()).isFalse();
        assertThat(ids(copy)).containsExactly(1L, 2L, 3L, 4L, 5L);
    }

    @Test
    void aRunMendsACopyThatHasLostAFile() throws IOException {
        DeltaTable source = source();
        Clone.of(source, table("copy")).run();
        Files.write(firstFile("copy"), new byte[3]);

        assertThat(Clone.of(source, table("copy")).run().filesCopied()).isEqualTo(1);
        assertThat(ids(table("copy"))).hasSize(3);
    }

    @Test
    void aDamagedSourceIsRefusedAndTheNextRunCarriesOn() throws IOException {
        DeltaTable source = source("enableDeletionVectors");
        source.deleteWhere("id = 1").run();
        Path file = firstFile("source");
        byte[] bytes = Files.readAllBytes(file);
        Files.write(file, new byte[3]);

        assertThatThrownBy(() -> Clone.of(source, table("copy")).run())
                .isInstanceOf(DamagedTableException.class)
                .hasMessageContaining(file.getFileName().toString());
        assertThat(table("copy").exists()).isFalse();

        Files.write(file, bytes);
        assertThat(Clone.of(source, table("copy")).run().filesCopied()).isEqualTo(1);
        assertThat(ids(table("copy"))).containsExactly(2L, 3L);
    }

    @Test
    void aCancelledCloneCommitsNothing() {
        DeltaTable source = source();
        assertThatThrownBy(() ->
                        Clone.of(source, table("copy")).cancelWhen(() -> true).run())
                .isInstanceOf(CancellationException.class);
        assertThat(table("copy").exists()).isFalse();
    }

    @Test
    void filesOfOneNameFromTwoSourcesAreKeptApart() throws IOException {
        for (long id = 1; id <= 2; id++) {
            table("made" + id).append(List.of(new Event(id, "c", 1)));
            Path converted = Files.createDirectory(folder.resolve("converted" + id));
            Files.copy(firstFile("made" + id), converted.resolve("part-0.parquet"));
            DeltaTable.convert(converted.toString()).run();
            Clone.of(table("converted" + id), table("copy")).replace().run();
        }

        assertThat(ids(table("copy"))).containsExactly(2L);
        try (Stream<Event> before = table("copy").snapshotAt(0).scan().stream(Event.class)) {
            assertThat(before.map(Event::id)).containsExactly(1L);
        }
    }

    @Test
    void theCopyRemembersTheSourcesDeletes() {
        DeltaTable source = source();
        upsert(source, new Event(1, "deleted", 9));
        DeltaTable copy = table("copy");
        Clone.of(source, copy).run();

        upsert(copy, new Event(1, "late", 5));

        assertThat(ids(copy)).containsExactly(2L, 3L);
    }

    private static void upsert(DeltaTable table, Event event) {
        table.merge(List.of(event))
                .on("id")
                .sequenceBy("at")
                .deleteWhen("day = 'deleted'")
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .run();
    }
}
