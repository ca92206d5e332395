package dev.silt.compaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.compaction.restore.Restore;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.log.CheckpointProtection;
import dev.silt.table.log.TableState;
import dev.silt.table.model.RemovedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DropFeatureTest {
    record Row(long id) {}

    @TempDir
    Path folder;

    private DeltaTable table;

    @BeforeEach
    void deleteARowByAVector() {
        table = DeltaTable.at(folder.toString());
        table.write(LongStream.range(0, 100).mapToObj(Row::new).toList())
                .property("delta.enableDeletionVectors", "true")
                .run();
        table.deleteWhere("id = 0").run();
        table.checkpoint();
    }

    private long drop() {
        return DropFeature.of(table, "deletionVectors").run();
    }

    private Path logFile(long version, String ending) {
        return folder.resolve(String.format(Locale.ROOT, "_delta_log/%020d.%s", version, ending));
    }

    private void expireUpTo(long version) throws IOException {
        for (long old = 0; old <= version; old++) {
            Path commit = logFile(old, "json");
            Files.setLastModifiedTime(commit, FileTime.fromMillis(old));
        }
    }

    @Test
    void theTableNeedsReaderVersionOneAndKeepsItsRowsAndHistory() {
        long version = drop();

        TableState state = Internals.state(DeltaTable.open(folder).snapshot());
        assertThat(state.protocol().minReaderVersion()).isEqualTo(1);
        assertThat(state.protocol().writerFeatures())
                .contains("checkpointProtection")
                .doesNotContain("deletionVectors");
        assertThat(state.metadata().configuration())
                .containsOnlyKeys(CheckpointProtection.BOUNDARY)
                .containsValue("" + version);
        assertThat(state.fileCount()).isEqualTo(1);
        assertThat(state.inForce(RemovedFile.class))
                .map(RemovedFile::path)
                .anyMatch(path -> path.startsWith("deletion_vector_"));
        assertThat(logFile(version, "checkpoint.parquet")).exists();
        assertThat(table.snapshot().scan().count()).isEqualTo(99);
        assertThat(table.snapshotAt(1).scan().count()).isEqualTo(99);
        assertThat(drop()).isEqualTo(version);
    }

    @Test
    void protectedHistoryIsCleanedUpOnlyAsAWhole() throws IOException {
        long version = drop();
        table.append(List.of(new Row(100)));

        expireUpTo(version - 1);
        DeltaTable.open(folder).checkpoint();
        assertThat(logFile(0, "json")).exists();

        expireUpTo(version);
        DeltaTable.open(folder).checkpoint();
        assertThat(logFile(1, "checkpoint.parquet")).doesNotExist();
        assertThat(logFile(version - 1, "json")).doesNotExist();
        assertThat(DeltaTable.open(folder).snapshot().scan().count()).isEqualTo(100);
    }

    @Test
    void aRestoreToBeforeTheDropKeepsTheHistoryProtected() {
        long version = drop();

        Restore.of(table).toVersion(1).run();

        assertThat(table.snapshot().properties()).containsEntry(CheckpointProtection.BOUNDARY, "" + version);
        assertThat(Internals.state(table.snapshot()).protocol().readerFeatures())
                .contains("deletionVectors");
        assertThat(table.snapshot().scan().count()).isEqualTo(99);
    }

    @Test
    void aWriterThatTurnsVectorsOnAgainStopsTheDrop() {
        DropFeature drop = DropFeature.of(table, "deletionVectors")
                .onProgress(progress ->
                        DeltaTable.open(folder).setProperties(Map.of("delta.enableDeletionVectors", "true")));

        assertThatThrownBy(drop::run).hasMessageContaining("Another writer has used deletion vectors");
        assertThat(Internals.state(table.snapshot()).protocol().readerFeatures())
                .contains("deletionVectors");
    }

    @Test
    void otherFeaturesAreRefusedByName() {
        assertThatThrownBy(() -> DropFeature.of(table, "rowTracking"))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("rowTracking");
    }
}
