package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DropFeatureWithSparkTest {
    private static final String CREATE = "CREATE TABLE $t USING delta PARTITIONED BY (p)"
            + " TBLPROPERTIES (delta.enableDeletionVectors = true) AS SELECT id, id % 2 p FROM range(6)";
    private static final String IDS = "SELECT id FROM $t ORDER BY id";

    @TempDir
    Path folder;

    @Test
    void siltWritesAfterSparkHasDroppedDeletionVectors() {
        SharedTable table = new SharedTable(folder);
        table.silt(CREATE + "; DELETE FROM $t WHERE id = 0");
        table.spark("ALTER TABLE $t DROP FEATURE deletionVectors");

        table.silt("""
                INSERT INTO $t VALUES (6, 0);
                MERGE INTO $t t USING VALUES (1) s (id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET id = 7;
                DELETE FROM $t WHERE id = 2""");
        table.maintain();
        table.spark("INSERT INTO $t VALUES (8, 0)");

        table.assertBothGive(IDS, 3L, 4L, 5L, 6L, 7L, 8L);
        assertThat(table.open().snapshot().files()).allMatch(file -> file.deletionVector() == null);
    }

    @Test
    void sparkWritesAndTravelsBackAfterSiltHasDroppedThem() {
        SharedTable table = new SharedTable(folder);
        table.silt(CREATE + "; DELETE FROM $t WHERE id = 0; ALTER TABLE $t DROP FEATURE deletionVectors");

        assertThat(table.spark("DESCRIBE DETAIL $t").rows().get(0).toString())
                .contains("minReaderVersion=1", "checkpointProtection", "ProtectionBeforeVersion")
                .doesNotContain("deletionVectors");
        table.spark("DELETE FROM $t WHERE id = 1");
        table.assertBothGive(IDS, 2L, 3L, 4L, 5L);
        table.assertBothGive("SELECT min(id + 0) FROM $t VERSION AS OF 1", 1L);
        table.maintain();
    }
}
