package dev.silt.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.rows.RecordInput;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.compaction.Compaction;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.flink.testing.Event;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.FittedSource;
import dev.silt.table.testing.ManualClock;
import dev.silt.table.write.TableWriter;
import dev.silt.table.write.WriteSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointCommitterTest {
    private final ManualClock clock = new ManualClock();
    private final List<CheckpointCommitter> started = new ArrayList<>();

    @TempDir
    Path folder;

    private DeltaTable table;
    private CheckpointCommitter committer;

    @BeforeEach
    void createTable() {
        table = DeltaTable.create(folder.toString(), Event.class)
                .context(SiltContext.defaults().withClock(clock))
                .run();
        committer = start();
    }

    @AfterEach
    void endJobs() {
        started.forEach(CheckpointCommitter::close);
    }

    private CheckpointCommitter start() {
        started.add(new CheckpointCommitter(
                Internals.log(DeltaTable.open(folder, table.context())), "events", UUID.randomUUID()));
        return started.get(started.size() - 1);
    }

    private CheckpointCommitter restore(Ledger ledger) throws IOException {
        LedgerSerializer serializer = new LedgerSerializer();
        CheckpointCommitter restored = start();
        restored.restore(serializer.deserialize(serializer.getVersion(), serializer.serialize(ledger)));
        return restored;
    }

    /** Stages a hundred events for a checkpoint, from {@code 100 * (id - 1)}. */
    private Ledger checkpoint(CheckpointCommitter job, long id) {
        TableMetadata metadata = Internals.log(table).latest().metadata();
        try (Resources resources = Resources.defaults();
                BatchSource rows = RecordInput.of(Event.class, Event.range(100 * (id - 1), 100 * id))
                        .open(metadata.schema(), resources)) {
            List<DataFile> files = TableWriter.write(
                    new FittedSource(rows, metadata),
                    WriteSpec.of(metadata),
                    Internals.log(table).storage(),
                    resources);
            job.add(new Staged(metadata, files, clock.millis()));
        }
        return job.seal(id);
    }

    private void vacuumNow() {
        clock.advance(Duration.ofDays(30));
        Vacuum.of(table).run();
    }

    @Test
    void aLaterNotificationCommitsEachEarlierCheckpointAndNoLaterOne() {
        checkpoint(committer, 1);
        checkpoint(committer, 2);
        committer.seal(3);
        checkpoint(committer, 4);

        committer.commitUpTo(3);
        committer.commitUpTo(1);

        assertThat(Event.in(table)).isEqualTo(Event.range(0, 200));
        assertThat(table.history(2))
                .extracting(entry -> entry.info().parameters().get("epochId"))
                .containsExactly("2", "1");
        assertThat(table.history(1).get(0).info().metrics()).containsEntry("numOutputRows", "100");
    }

    @Test
    void aRestoreCommitsOnlyWhatIsMissingEvenIfTheRestWasCompactedAndVacuumed() throws IOException {
        checkpoint(committer, 1);
        Ledger second = checkpoint(committer, 2);
        committer.commitUpTo(2);
        Compaction.of(table).run();
        vacuumNow();
        assertThat(folder.resolve(
                        Staged.files(second.pending().get(0).staged()).get(0).storagePath()))
                .doesNotExist();

        CheckpointCommitter restored = restore(second);
        checkpoint(restored, 3);
        Ledger fourth = checkpoint(restored, 4);
        restored.commitUpTo(3);
        restore(fourth);

        assertThat(Event.in(table)).isEqualTo(Event.range(0, 400));
    }

    @Test
    void anAttemptThatOutlivesItsSuccessorAddsNothing() throws IOException {
        restore(checkpoint(committer, 1));

        committer.commitUpTo(1);

        assertThat(table.snapshot().version()).isEqualTo(1);
    }

    @Test
    void twoJobsFromOneSavepointDoNotTakeEachOthersCommitsForTheirOwn() throws IOException {
        Ledger savepoint = checkpoint(committer, 1);
        CheckpointCommitter winner = restore(savepoint);
        CheckpointCommitter loser = restore(savepoint);
        checkpoint(winner, 2);
        Ledger lost = checkpoint(loser, 2);

        winner.commitUpTo(2);

        assertThatThrownBy(() -> loser.commitUpTo(2)).hasMessageContaining("a second job");
        assertThatThrownBy(() -> restore(lost)).hasMessageContaining("a second job");
        assertThat(Event.in(table)).isEqualTo(Event.range(0, 200));
    }

    @Test
    void missingFilesAreNamedAndNothingIsCommitted() throws IOException {
        Ledger ledger = checkpoint(committer, 1);
        String path = Staged.files(ledger.pending().get(0).staged()).get(0).storagePath();
        Files.delete(folder.resolve(path));

        assertThatThrownBy(() -> restore(ledger))
                .hasMessageContainingAll("checkpoint 1 was never committed", "1 file is missing (" + path);
        clock.advance(Duration.ofDays(4));
        assertThatThrownBy(() -> committer.commitUpTo(1)).hasMessageContaining("1 file is missing");
        assertThat(table.snapshot().version()).isZero();
    }

    @Test
    void pendingRowsAreRefusedByATableThatHasGainedAMask() {
        checkpoint(committer, 1);
        table.write(List.of()).mask("id", "round(id, -1)").run();

        assertThatThrownBy(() -> committer.commitUpTo(1)).hasMessageContaining("has masks on [id]");
        assertThat(table.snapshot().files()).isEmpty();
    }

    @Test
    void pendingRowsAreCheckedAgainstANewConstraintAndKeptIfTheyFailIt() throws IOException {
        checkpoint(committer, 1);
        Ledger ledger = checkpoint(committer, 2);
        table.alter().addConstraint("low", "id < 150").run();

        assertThatThrownBy(() -> committer.commitUpTo(2)).hasMessageContainingAll("no longer fit", "id < 150");
        assertThat(Event.in(table)).isEqualTo(Event.range(0, 100));

        table.alter().dropConstraint("low").run();
        restore(ledger);
        assertThat(Event.in(table)).isEqualTo(Event.range(0, 200));
    }

    @Test
    void pendingRowsFollowAnOverwriteThatPartitionsTheTable() {
        checkpoint(committer, 1);
        table.write(Event.range(100, 110))
                .overwrite()
                .overwriteSchema()
                .partitionBy("dt = date(ts)")
                .run();

        committer.commitUpTo(1);

        assertThat(Event.in(table)).isEqualTo(Event.range(0, 110));
        assertThat(table.snapshot().files())
                .allMatch(file -> file.partitionValues().get("dt") != null);
    }

    @Test
    void anExpiredApplicationGoesOnButItsDoubtfulCheckpointIsRefused() {
        table.setProperties(Map.of("delta.setTransactionRetentionDuration", "interval 1 hours"));
        Ledger first = checkpoint(committer, 1);
        committer.commitUpTo(1);
        clock.advance(Duration.ofHours(2));

        assertThatThrownBy(() -> restore(first)).hasMessageContaining("no longer says whether it was committed");
        checkpoint(committer, 2);
        committer.commitUpTo(2);

        assertThat(Event.in(table)).isEqualTo(Event.range(0, 200));
    }

    @Test
    void anotherTableAtTheSamePlaceIsRefused() throws IOException {
        Ledger ledger = checkpoint(committer, 1);
        Files.move(folder.resolve("_delta_log"), folder.resolve("_old_log"));
        DeltaTable other = DeltaTable.create(folder.resolve("_other").toString(), Event.class)
                .run();
        Files.move(Path.of(other.location(), "_delta_log"), folder.resolve("_delta_log"));

        assertThatThrownBy(() -> restore(ledger)).hasMessageContaining("deleted or replaced");
    }
}
