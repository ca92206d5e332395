package dev.silt.compaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.io.LocalInputFile;
import dev.silt.columnar.parquet.read.ParquetReader;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.Rows;
import dev.silt.compaction.restore.Restore;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.LogFixture;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangesAndMaintenanceTest {
    private static final String PERSON = "zz-ada@example.org";

    record Visit(long id, String email) {}

    @TempDir
    Path folder;

    private DeltaTable table(boolean vectors) {
        DeltaTable table = DeltaTable.create(folder.toString(), Visit.class)
                .property("delta.enableDeletionVectors", "" + vectors)
                .property("delta.parquet.compression.codec", "none")
                .run();
        table.append(List.of(new Visit(1, PERSON), new Visit(2, "b")));
        table.append(List.of(new Visit(3, "c"), new Visit(4, "d")));
        return table;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCompactionThatLosesToAChangeUndoesNothing(boolean vectors) {
        DeltaTable table = table(vectors);
        DeltaTable loser = losingTo(() -> {
            upsert(table, new Visit(1, "new"));
            table.delete("id = 3");
        });
        Compaction.of(loser).run();
        assertThat(visits(table)).containsExactlyInAnyOrder(new Visit(1, "new"), new Visit(2, "b"), new Visit(4, "d"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMergeThatLosesToACompactionDuplicatesNothing(boolean vectors) {
        DeltaTable table = table(vectors);
        upsert(losingTo(() -> Compaction.of(table).run()), new Visit(1, "new"));
        assertThat(visits(table))
                .containsExactlyInAnyOrder(
                        new Visit(1, "new"), new Visit(2, "b"), new Visit(3, "c"), new Visit(4, "d"));
        assertThat(table.snapshot().version()).isEqualTo(4);
    }

    @Test
    void vacuumKeepsTheVectorsThatAreNeededAndRestoreBringsThemBack() throws IOException {
        DeltaTable table = table(true);
        long marked = table.delete("id = 1").version();
        Compaction.of(table).purge().run();
        assertThat(table.snapshot().files()).allMatch(file -> file.deletionVector() == null);
        table.delete("id = 2");
        Restore.of(table).toVersion(marked).run();
        Vacuum.of(daysLater(8)).run();
        assertThat(visits(table)).extracting(Visit::id).containsExactlyInAnyOrder(2L, 3L, 4L);
        assertThat(files()).filteredOn(file -> file.toString().endsWith(".bin")).hasSize(1);
    }

    @Test
    void aCompactionKeepsTheColumnOfACommitThatTookADeletedOnesPlace() throws IOException {
        DeltaTable table = table(false);
        long version = table.append(List.of(new Visit(5, "e"))).version();
        Path checksum = LogFixture.logFile(folder, version, "crc");
        byte[] stale = Files.readAllBytes(checksum);
        Files.delete(LogFixture.logFile(folder, version, "json"));
        Files.delete(checksum);
        DeltaTable.open(folder)
                .write(List.of(Map.of("id", 6L, "extra", "x")))
                .mergeSchema()
                .run();
        // A writer that makes no checksums leaves the old one.
        Files.write(checksum, stale);

        assertThat(Compaction.of(DeltaTable.open(folder)).run().filesRemoved()).isEqualTo(3);
        assertThat(DeltaTable.open(folder)
                        .snapshot()
                        .scan()
                        .where("extra = 'x'")
                        .count())
                .isOne();
    }

    @Test
    void theChangesOfARestoreHaveTheRestoredColumns() {
        DeltaTable table = table(true);
        table.setProperties(Map.of("delta.enableChangeDataFeed", "true"));
        long before = table.snapshot().version();
        table.delete("id IN (1, 3)");
        table.write(List.of(Map.of("id", 5L, "extra", "x"))).mergeSchema().run();
        long restore = Restore.of(table).toVersion(before).run().version();

        try (Stream<Map<String, Object>> changes = table.changesFrom(restore).maps()) {
            assertThat(changes.toList())
                    .noneMatch(change -> change.containsKey("extra"))
                    .map(change -> change.get("_change_type") + " " + change.get("id"))
                    .containsExactlyInAnyOrder("insert 1", "insert 3", "delete 5");
        }
    }

    @Test
    void theChangesOfACommitThatRetypesAColumnAreRefusedWithAWayOn() {
        DeltaTable table = table(false);
        table.setProperties(Map.of("delta.enableChangeDataFeed", "true"));
        long version = table.write(List.of(Map.of("id", "one")))
                .overwrite()
                .overwriteSchema()
                .run()
                .version();

        assertThatThrownBy(() -> Rows.of(table.changesFrom(version).batches()))
                .hasMessageContainingAll("a column's type", "then version " + version + " whole");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anErasedValueEndsUpInNoFile(boolean vectors) throws IOException {
        DeltaTable table = table(vectors);
        table.checkpoint();
        table.delete("email = ?", PERSON);
        Compaction.of(table).purge().run();
        table.checkpoint();
        assertThat(filesWithPerson()).anyMatch(file -> folder.equals(file.getParent()));

        Vacuum.of(daysLater(8)).run();
        assertThat(filesWithPerson()).isNotEmpty().allMatch(file -> file.startsWith(folder.resolve("_delta_log")));

        daysLater(31).checkpoint();
        assertThat(filesWithPerson()).isEmpty();
        assertThat(visits(DeltaTable.open(folder))).hasSize(3);
    }

    private List<Path> filesWithPerson() throws IOException {
        List<Path> found = new ArrayList<>();
        for (Path file : files()) {
            String text = Files.readString(file, StandardCharsets.ISO_8859_1);
            if (file.toString().endsWith(".parquet")) {
                text += Rows.of(ParquetReader.open(new LocalInputFile(file), Resources.defaults()));
            }
            if (text.contains(PERSON)) {
                found.add(file);
            }
        }
        return found;
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }

    private DeltaTable daysLater(int days) {
        return DeltaTable.open(
                folder, SiltContext.defaults().withClock(Clock.offset(Clock.systemUTC(), Duration.ofDays(days))));
    }

    private DeltaTable losingTo(Runnable winner) {
        return Internals.table(
                FaultyStorage.over(folder).before(FaultyStorage.Verb.PUT, ".json", 1, winner::run),
                SiltContext.defaults());
    }

    private static void upsert(DeltaTable table, Visit visit) {
        table.merge(List.of(visit))
                .on("id")
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .run();
    }

    private static List<Visit> visits(DeltaTable table) {
        try (Stream<Visit> visits = table.snapshot().scan().stream(Visit.class)) {
            return visits.toList();
        }
    }
}
