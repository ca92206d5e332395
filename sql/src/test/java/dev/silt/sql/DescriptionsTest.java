package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.DeltaTable;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DescriptionsTest {
    @TempDir
    Path folder;

    @Test
    void aCommentThatIsNotTextIsShownAsText() {
        FieldMetadata comment = FieldMetadata.builder().putLong("comment", 7).build();
        DeltaTable.create(folder.toString(), new StructType().add("id", LongType.LONG, true, comment))
                .run();
        new Lake(folder).gives("DESCRIBE delta.`LAKE`", "id, BIGINT, 7");
    }

    @Test
    void explainShowsEachStepAboveItsInput() {
        String query = "SELECT e, row_number() OVER (PARTITION BY e ORDER BY id) n"
                + " FROM (SELECT id, explode(array(id, 1)) e FROM range(1, 9, 2)) LIMIT 2 OFFSET 1";
        assertThat(new Lake(folder).run("EXPLAIN " + query))
                .map(String::strip)
                .containsSubsequence(
                        "Limit 2 after 1",
                        "Number the rows of each e",
                        "Explode array(id, 1)",
                        "Range from 1 until 9 by 2");
    }
}
