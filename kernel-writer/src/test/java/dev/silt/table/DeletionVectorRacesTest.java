package dev.silt.table;

import static dev.silt.table.Tables.item;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.testing.LogFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeletionVectorRacesTest {
    private static final String ENABLED = "delta.enableDeletionVectors";

    @TempDir
    Path folder;

    private DeltaTable table() {
        DeltaTable table = Tables.items(folder);
        table.setProperties(Map.of(ENABLED, "true"));
        table.append(List.of(item(1, "a"), item(2, "a"), item(3, "a")));
        return table;
    }

    private void lowerProtocol(DeltaTable table) {
        try {
            LogFixture.writeCommit(
                    folder, table.snapshot().version() + 1, "{'protocol':{'minReaderVersion':1,'minWriterVersion':2}}");
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static void assertDeletedByRewriting(DeltaTable table) {
        assertThat(Tables.ids(table)).containsExactly(2L, 3L);
        assertThat(table.snapshot().files()).allMatch(file -> file.deletionVector() == null);
        Tables.assertNoStrayFiles(table);
    }

    @Test
    void aDeleteThatLosesToTurningVectorsOffRewritesTheFile() {
        DeltaTable table = table();
        TamperedStorage.losingTo(folder, () -> table.setProperties(Map.of(ENABLED, "false")))
                .delete("id = 1");
        assertDeletedByRewriting(table);
    }

    @Test
    void aDeleteThatLosesToDroppingTheFeatureLeavesTheProtocolLow() {
        DeltaTable table = table();
        TamperedStorage.losingTo(folder, () -> {
                    table.setProperties(Map.of(ENABLED, "false"));
                    lowerProtocol(table);
                })
                .delete("id = 1");
        assertDeletedByRewriting(table);
        assertThat(Internals.log(table).latest().protocol().minReaderVersion()).isOne();
    }

    @Test
    void aDeleteThatLosesToALowerProtocolAloneLeavesItLow() {
        DeltaTable table = table();
        TamperedStorage.losingTo(folder, () -> lowerProtocol(table)).delete("id = 1");
        assertDeletedByRewriting(table);
        assertThat(Internals.log(table).latest().protocol().minReaderVersion()).isOne();
    }
}
