package dev.silt.table;

import static dev.silt.table.Tables.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.Tables.Item;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.ConflictException.Kind;
import dev.silt.table.commit.Transaction;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.testing.LogFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadModifyWriteTest {
    @TempDir
    Path root;

    private Path folder;
    private DeltaTable table;

    @BeforeEach
    void create() {
        folder = root.resolve("table");
        table = Tables.items(folder);
        table.append(List.of(item(1, "a"), item(2, "b")));
    }

    private static void assertConflict(Kind kind, Runnable operation) {
        assertThat(catchThrowableOfType(ConflictException.class, operation::run).kind())
                .isEqualTo(kind);
    }

    /** Moves the rows of partition a to another file, as a compaction does. */
    private void compact() throws IOException {
        TableState latest = table.log().latest();
        DataFile old = latest.files().stream()
                .filter(file -> file.path().startsWith("part=a"))
                .findFirst()
                .orElseThrow();
        Files.copy(folder.resolve(old.storagePath()), folder.resolve("part=a/moved.parquet"));
        DataFile moved = DataFile.of(
                "part=a/moved.parquet", old.partitionValues(), old.size(), old.modificationTime(), old.statistics());
        Transaction.commit(
                table.log(),
                Commit.on(latest, "OPTIMIZE")
                        .dataChange(false)
                        .remove(List.of(old))
                        .add(List.of(moved)));
    }

    @Test
    void overwritingWithAScanConflictsWithRowsAppendedSince() {
        Snapshot read = table.snapshot();
        table.append(List.of(item(3, "a")));

        assertConflict(
                Kind.FILES_ADDED, () -> table.write(read.scan()).overwrite().run());
        assertConflict(
                Kind.FILES_ADDED,
                () -> table.write(Tables.items(read))
                        .overwrite()
                        .derivedFrom(read)
                        .run());
        assertThat(Tables.ids(table)).containsExactly(1L, 2L, 3L);
    }

    @Test
    void aWinnerAtTheLastMomentConflictsToo() {
        DeltaTable loser = TamperedStorage.losingTo(folder, () -> table.delete("id = 1"));

        assertConflict(Kind.FILES_REMOVED, () -> loser.append(loser.snapshot().scan()));
        assertThat(Tables.ids(table)).containsExactly(2L);
        Tables.assertNoStrayFiles(table);
    }

    @Test
    void changesOutsideTheScansFilterAreNoConflict() {
        Scan read = table.snapshot().scan().where("part = 'a'");
        table.append(List.of(item(3, "b")));
        table.delete("id = 2");

        table.write(read).replaceWhere("part = 'a'").run();

        assertThat(Tables.ids(table)).containsExactly(1L, 3L);
        assertThat(table.history(1).get(0).info().isBlindAppend()).isFalse();
        assertConflict(
                Kind.FILES_REMOVED,
                () -> table.merge(read).on("id").whenNotMatchedInsertAll().run());
    }

    @Test
    void aCompactionIsNoConflictButALaterDeleteOfItsFileIs() throws IOException {
        Scan read = table.snapshot().scan().where("part = 'a'");
        compact();
        table.write(List.of(item(5, "b"))).derivedFrom(read).run();

        table.delete("part = 'a'");

        assertConflict(
                Kind.FILES_REMOVED,
                () -> table.update().set("id = 6").derivedFrom(read).run());
    }

    @Test
    void aChangedSchemaOrANewTableIsAConflict() throws IOException {
        Snapshot read = table.snapshot();
        table.alter().addColumns("extra INT").run();
        assertConflict(
                Kind.METADATA,
                () -> table.write(read.scan()).overwrite().overwriteSchema().run());

        LogFixture.drop(folder);
        assertConflict(
                Kind.TABLE_REPLACED,
                () -> DeltaTable.at(folder.toString())
                        .write(List.of(item(1, "a")))
                        .derivedFrom(read)
                        .run());
    }

    @Test
    void theSameTableUnderAnotherNameConflictsButACopyDoesNot() throws IOException {
        Path copy = root.resolve("copy");
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(folder.relativize(file)));
            }
        }
        Scan ofLink = DeltaTable.open(Files.createSymbolicLink(root.resolve("link"), folder))
                .snapshot()
                .scan();
        Snapshot ofCopy = DeltaTable.open(copy).snapshot();
        table.append(List.of(item(3, "a")));

        assertConflict(Kind.FILES_ADDED, () -> table.write(ofLink).overwrite().run());
        assertThatThrownBy(() -> table.deleteWhere("id = 1").derivedFrom(ofCopy).run())
                .isInstanceOf(InvalidCallException.class);
        table.write(ofCopy.scan()).overwrite().run();
        assertThat(Tables.ids(table)).containsExactly(1L, 2L);
    }

    @Test
    void aScanOfAnEarlierVersionBringsRowsBack() {
        table.delete("id = 1");

        table.append(table.snapshotAt(1).scan().where("id = 1"));

        assertThat(Tables.ids(table)).containsExactly(1L, 2L);
    }

    @Test
    void everyBuilderStoresApplicationVersionsAndOffsets() {
        List<Supplier<CommitBuilder<?>>> builders = List.of(
                () -> table.write(List.of()),
                () -> table.merge(List.of(item(9, "a"))).on("id").whenNotMatchedInsertAll(),
                () -> table.update().set("value = 'x'"),
                () -> table.deleteWhere("id = 99"),
                () -> table.alter().setProperty("owner", "me"));
        long offset = 0;
        for (Supplier<CommitBuilder<?>> builder : builders) {
            OffsetRange range = new OffsetRange("source", offset, ++offset);
            long version = run(builder.get()
                    .transaction("a", offset)
                    .transaction("b", offset)
                    .offsets(range));

            assertThat(Stream.of("a", "b", "source")
                            .map(id -> table.snapshot().applicationVersion(id).orElseThrow()))
                    .containsOnly(offset);
            assertThat(run(builder.get().transaction("a", offset).offsets(range)))
                    .isEqualTo(version);
            assertConflict(Kind.APPLICATION, () -> run(builder.get().offsets(range)));
        }
        assertThat(table.snapshot().version()).isEqualTo(1 + builders.size());
    }

    @Test
    void anOffsetThatAWinnerMovedIsAConflictAlsoForANewTable() {
        Path fresh = root.resolve("fresh");
        DeltaTable loser = TamperedStorage.losingTo(
                fresh,
                () -> DeltaTable.create(fresh.toString(), Item.class)
                        .offsets(new OffsetRange("s", 0, 5))
                        .run());

        assertConflict(
                Kind.APPLICATION,
                () -> loser.write(List.of(item(1, "a")))
                        .offsets(new OffsetRange("s", 0, 9))
                        .run());
        loser.write(List.of(item(2, "a")))
                .offsets(new OffsetRange("s", 5, 7))
                .offsets(new OffsetRange("s", 7, 9))
                .run();

        assertThat(Tables.ids(loser)).containsExactly(2L);
        assertThat(loser.snapshot().applicationVersion("s")).hasValue(9);
        Tables.assertNoStrayFiles(loser);
    }

    private static long run(CommitBuilder<?> builder) {
        if (builder instanceof WriteBuilder write) {
            return write.run().version();
        }
        return builder instanceof AlterBuilder alter
                ? alter.run()
                : ((ChangeBuilder<?>) builder).run().version();
    }
}
