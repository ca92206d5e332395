package dev.silt.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.compaction.restore.Restore;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.table.ChangeResult;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import dev.silt.table.deletedkeys.DeletedKeys;
import dev.silt.table.testing.ManualClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeletedKeysUpkeepTest {
    record Event(int id, int seq, boolean gone) {}

    @TempDir
    Path folder;

    private final ManualClock clock = new ManualClock();
    private DeltaTable table;

    @BeforeEach
    void create() {
        DeltaTable.create(folder.toString(), Event.class).run();
        table = DeltaTable.open(folder, SiltContext.defaults().withClock(clock));
    }

    private ChangeResult apply(int id, int seq, boolean gone) {
        return table.merge(List.of(new Event(id, seq, gone)))
                .on("id")
                .sequenceBy("seq")
                .deleteWhen("gone")
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .run();
    }

    private boolean takesLateEvent(int id) {
        return apply(id, 5, false).rowsInserted() == 1;
    }

    @Test
    void compactionAndAForcedVacuumKeepDeletes() {
        for (int id = 0; id < 20; id++) {
            apply(id, 9, id % 2 == 0);
        }
        assertThat(Compaction.of(table).run().filesRemoved()).isEqualTo(10);
        clock.advance(Duration.ofDays(6));
        assertThat(Vacuum.of(table).retain(Duration.ZERO).force().run().files()).hasSize(10);
        assertThat(List.of(0, 18)).noneMatch(this::takesLateEvent);
    }

    @Test
    void vacuumDeletesTheirFilesAfterTheRetention() {
        apply(1, 9, true);
        clock.advance(Duration.ofDays(4));
        apply(2, 9, true);
        clock.advance(Duration.ofDays(4));
        assertThat(Vacuum.of(table).run().files()).hasSize(2);
        assertThat(takesLateEvent(2)).isFalse();
        clock.advance(Duration.ofDays(4));
        assertThat(Vacuum.of(table).run().files()).hasSize(2).allMatch(path -> path.startsWith(DeletedKeys.FOLDER));
        assertThat(takesLateEvent(2)).isTrue();
    }

    @Test
    void aRestoreTakesDeletesBackWithTheRows() {
        long oneDeleted = apply(1, 9, true).version();
        long twoDeleted = apply(2, 9, true).version();
        Restore.of(table).toVersion(oneDeleted).run();
        assertThat(List.of(takesLateEvent(1), takesLateEvent(2))).containsExactly(false, true);
        Restore.of(table).toVersion(0).run();
        assertThat(takesLateEvent(1)).isTrue();
        Restore.of(table).toVersion(twoDeleted).run();
        assertThat(List.of(1, 2)).noneMatch(this::takesLateEvent);
    }
}
