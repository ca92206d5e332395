package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.compaction.erase.Erasure;
import dev.silt.compaction.erase.ErasureResult;
import dev.silt.compaction.erase.ErasureResult.Place;
import dev.silt.compaction.erase.ErasureResult.Remainder;
import dev.silt.compaction.verify.Repair;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EraseTest {
    private static final String PEOPLE = "id,email\n1,aaron@x.org\n2,berta@x.org\n3,carl@x.org\n";

    @TempDir
    Path folder;

    private Path table() {
        return folder.resolve("t");
    }

    private DeltaTable inDays(int days) {
        Clock later = Clock.offset(Clock.systemUTC(), Duration.ofDays(days));
        return DeltaTable.open(table(), SiltContext.defaults().withClock(later));
    }

    private ErasureResult eraseInDays(int days) {
        return Erasure.of(inDays(days)).where("email = 'aaron@x.org'").run();
    }

    private static List<Place> places(ErasureResult result) {
        return result.remaining().stream().map(Remainder::place).toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachRunFinishesWhatIsDueUntilNoFileHoldsTheValue(boolean vectors) throws IOException {
        Silt.write(
                table(),
                PEOPLE,
                "--property",
                "delta.enableDeletionVectors=" + vectors,
                "--property",
                "delta.enableChangeDataFeed=true");

        ErasureResult first = eraseInDays(0);

        assertThat(first.rowsDeleted()).isEqualTo(1);
        assertThat(inDays(0).snapshot().files()).allMatch(file -> file.deletionVector() == null);
        assertThat(places(first)).containsExactly(Place.OLD_FILES, Place.LOG);
        Instant erased = inDays(0).snapshot().timestamp();
        assertThat(first.remaining())
                .extracting(left ->
                        Duration.between(erased, left.until()).plusMinutes(1).toDays())
                .containsExactly(7L, 30L);
        assertThat(Silt.ok("history", table(), "--json")).contains("email = ?").doesNotContain("aaron");
        assertThat(eraseInDays(6).remaining()).isEqualTo(first.remaining());
        assertThat(places(eraseInDays(8))).containsExactly(Place.LOG);
        assertThat(StoredText.of(table())).contains("aaron");
        assertThat(eraseInDays(31).remaining()).isEmpty();
        assertThat(StoredText.of(table())).contains("berta").doesNotContain("aaron");
        assertThat(eraseInDays(32).remaining()).isEmpty();
    }

    @Test
    void laterWritesDoNotPutOffTheEnd() {
        Silt.write(table(), PEOPLE);
        ErasureResult first = eraseInDays(0);
        inDays(20).update().set("id = id + 10").run();

        ErasureResult last = Erasure.of(inDays(21)).run();

        assertThat(last.erasedUpTo()).isEqualTo(first.version());
        assertThat(last.remaining()).containsExactly(first.remaining().get(1));
    }

    @Test
    void rowsThatAPlainDeleteTookAreStillReported() {
        Silt.write(table(), PEOPLE);
        inDays(0).delete("id = 1");

        assertThat(places(eraseInDays(0))).containsExactly(Place.OLD_FILES, Place.LOG);
    }

    @Test
    void anOldCheckpointThatARepairKeptIsReported() throws IOException {
        Silt.write(table(), PEOPLE);
        Silt.ok("checkpoint", table());
        Path checkpoint = table().resolve("_delta_log/00000000000000000000.checkpoint.parquet");
        Files.writeString(checkpoint, "damage", StandardOpenOption.APPEND);
        String copies =
                Repair.of(DeltaTable.at(table().toString())).apply().run().keptAside();
        eraseInDays(0);

        assertThat(eraseInDays(31).remaining()).containsExactly(new Remainder(Place.REPAIR_COPIES, null));
        assertThat(Silt.ok("erase", table())).contains("_silt_replaced");

        Files.delete(table().resolve(copies).resolve(checkpoint.getFileName()));
        assertThat(eraseInDays(31).remaining()).isEmpty();
    }

    @Test
    void whatTimeWillNotRemoveHasNoDate() {
        Silt.write(table(), PEOPLE, "--partition-by", "email", "--property", "delta.enableExpiredLogCleanup=false");

        assertThat(eraseInDays(0).remaining())
                .contains(new Remainder(Place.LOG, null), new Remainder(Place.PARTITION_NAMES, null));
    }

    @Test
    void keysMayRepeatAndMayBeNone() throws IOException {
        Silt.write(table(), PEOPLE);
        Path keys = Files.writeString(folder.resolve("keys.csv"), "email\naaron@x.org\naaron@x.org\nnobody@x.org\n");

        assertThat(Silt.ok("erase", table(), "--keys", keys))
                .contains("deleted 1 row", "old data files and change files, until 2", "Backups");
        assertThat(Silt.ok("erase", table(), "--json")).contains("\"rowsDeleted\":0", "\"place\":\"LOG\"");
        assertThat(Erasure.of(inDays(0)).keys(List.of()).run().rowsDeleted()).isZero();
        assertThat(Erasure.of(inDays(0)).keys(List.of(Map.of("id", 3))).run().rowsDeleted())
                .isEqualTo(1);
        assertThat(Silt.rows(table())).containsExactly("2,berta@x.org");
    }

    @Test
    void keysWithoutAHeaderAreRefusedUnseen() throws IOException {
        Silt.write(table(), PEOPLE);
        Path keys = Files.writeString(folder.resolve("keys.csv"), "aaron@x.org\nberta@x.org\n");

        Silt refused = Silt.run("erase", table(), "--keys", keys);

        refused.failed(1, "first line");
        assertThat(refused.err()).doesNotContain("aaron");
        assertThat(Silt.rows(table())).hasSize(3);
    }
}
