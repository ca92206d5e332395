package dev.silt.compaction.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.TableProtocol;
import dev.silt.table.testing.FaultyStorage;
import dev.silt.table.testing.FaultyStorage.Verb;
import dev.silt.table.testing.ManualClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestoreTest {
    private final ManualClock clock = new ManualClock();
    private final SiltContext context = SiltContext.defaults().withClock(clock);

    @TempDir
    Path folder;

    /** Version 0 has id 1, and version 1 has id 2 in its place. */
    private DeltaTable overwritten() {
        DeltaTable table = DeltaTable.at(folder.toString(), context);
        table.append(row(1));
        table.write(row(2)).overwrite().run();
        return table;
    }

    private static List<Map<String, Object>> row(long id) {
        return List.of(Map.of("id", id));
    }

    private static List<Map<String, Object>> rows(DeltaTable table) {
        try (Stream<Map<String, Object>> rows = table.snapshot().scan().maps()) {
            return rows.toList();
        }
    }

    @Test
    void rowsSchemaAndPropertiesGoBackButTheProtocolDoesNot() {
        DeltaTable table = overwritten();
        table.write(List.of(Map.of("p", "x", "at", LocalDateTime.of(2020, 1, 1, 0, 0))))
                .overwrite()
                .overwriteSchema()
                .partitionBy("p")
                .property("owner", "ops")
                .run();
        TableProtocol raised = Internals.log(table).latest().protocol();
        long restored = Internals.state(table.snapshotAt(0)).sizeInBytes();
        long removed = Internals.log(table).latest().sizeInBytes();

        assertThat(Restore.of(table).toVersion(0).run())
                .isEqualTo(
                        new RestoreResult(new RestoreResult.Counts(3, 0, 1, restored, 1, removed, 1, restored, false)));
        table.checkpoint();
        DeltaTable reopened = DeltaTable.open(folder);
        assertThat(rows(reopened)).isEqualTo(row(1));
        assertThat(Internals.log(reopened).latest().metadata())
                .isEqualTo(Internals.log(table).at(0).metadata());
        assertThat(Internals.log(reopened).latest().protocol())
                .isEqualTo(raised)
                .isNotEqualTo(TableProtocol.BASIC);
        CommitInfo info = table.history(1).get(0).info();
        assertThat(info.operation()).isEqualTo("RESTORE");
        assertThat(info.parameters()).isEqualTo(Map.of("version", "0"));
        assertThat(info.metrics()).hasSize(6).containsEntry("restoredFilesSize", Long.toString(restored));
    }

    @Test
    void aTimestampNamesTheVersionThatWasThenTheLatest() {
        DeltaTable table = overwritten();
        assertThat(Restore.of(table)
                        .toTimestamp(table.snapshotAt(0).timestamp())
                        .run()
                        .restoredVersion())
                .isZero();
        assertThat(rows(table)).isEqualTo(row(1));
    }

    @Test
    void theLatestVersionCommitsNothingAndAnUnknownOneIsRefused() {
        DeltaTable table = overwritten();
        assertThat(Restore.of(table).toVersion(1).run().version()).isEqualTo(1);
        assertThatThrownBy(() -> Restore.of(table).toVersion(9).run()).hasMessageEndingWith("Nothing was committed.");
        assertThatThrownBy(() -> Restore.of(table).run()).hasMessageContaining("a version or a timestamp");
    }

    @Test
    void pastTheRetentionItNeedsForce() {
        DeltaTable table = overwritten();
        clock.advance(Duration.ofDays(8));
        assertThatThrownBy(() -> Restore.of(table).toVersion(0).run()).hasMessageContaining("force()");
        Restore.of(table).toVersion(0).force().run();
        assertThat(rows(table)).isEqualTo(row(1));
        // Version 1 is as old, but was the latest until now.
        Restore.of(table).toVersion(1).run();
        assertThat(rows(table)).isEqualTo(row(2));
    }

    @Test
    void filesThatVacuumTookAreNamed() {
        DeltaTable table = overwritten();
        clock.advance(Duration.ofDays(8));
        String taken = Vacuum.of(table).run().files().get(0);
        assertThatThrownBy(() -> Restore.of(table).toVersion(0).force().run())
                .hasMessageContainingAll("1 file is missing", taken, "Nothing was committed.");
        assertThat(rows(table)).isEqualTo(row(2));
    }

    @Test
    void aLostRaceIsPlannedAgain() {
        DeltaTable table = overwritten();
        FaultyStorage storage = FaultyStorage.over(folder).before(Verb.PUT, ".json", 2, () -> table.append(row(3)));
        RestoreResult result =
                Restore.of(Internals.table(storage, context)).toVersion(0).run();
        assertThat(result.version()).isEqualTo(4);
        assertThat(result.filesRemoved()).isEqualTo(3);
        assertThat(rows(table)).isEqualTo(row(1));
    }

    @Test
    void anAppendOnlyTableKeepsItsRows() {
        DeltaTable table = overwritten();
        table.setProperties(Map.of("delta.appendOnly", "true"));
        assertThatThrownBy(() -> Restore.of(table).toVersion(0).run()).hasMessageContaining("delta.appendOnly");
    }

    @Test
    void aRestoreOfTheLatestVersionThatStoresAnApplicationVersionUndoesAWinnerOnce(@TempDir Path other) {
        DeltaTable own = DeltaTable.create(other.toString(), "id BIGINT").run();
        DeltaTable loser = Internals.table(
                FaultyStorage.over(other)
                        .before(FaultyStorage.Verb.PUT, ".json", 1, () -> own.append(List.of(Map.of("id", 1)))),
                SiltContext.defaults());

        assertThat(Restore.of(loser).toVersion(0).transaction("job", 1).run().filesRemoved())
                .isOne();
        own.append(List.of(Map.of("id", 2)));

        assertThat(Restore.of(own).toVersion(0).transaction("job", 1).run().skipped())
                .isTrue();
        assertThat(own.snapshot().scan().count()).isOne();
    }

    @Test
    void inCommitTimestampsKeepTheirLatestStart() {
        DeltaTable table = overwritten();
        for (String enabled : List.of("true", "false", "true")) {
            table.setProperties(Map.of("delta.enableInCommitTimestamps", enabled));
        }
        Restore.of(table).toVersion(2).run();
        assertThat(Internals.log(table).latest().metadata().properties().firstInCommitTimestampVersion())
                .isEqualTo(4);
    }
}
