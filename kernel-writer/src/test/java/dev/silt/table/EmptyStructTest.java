package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmptyStructTest {
    @Test
    void anEmptyMapIsAStructOfNullsInANewRowAndKeepsAllFieldsInAMerge(@TempDir Path folder) {
        DeltaTable table =
                DeltaTable.create(folder.toString(), "id INT, s STRUCT<y: INT>").run();
        table.append(List.of(Map.of("id", 1, "s", Map.of("y", 1))));
        table.append(List.of(Map.of("id", 2, "s", Map.of())));
        table.merge(List.of(Map.of("id", 1, "s", Map.of())))
                .on("id")
                .whenMatchedUpdateAll()
                .run();
        assertThat(Tables.rows(table.snapshot().scan()).stream().map(String::valueOf))
                .containsExactlyInAnyOrder("{id=1, s={y=1}}", "{id=2, s={y=null}}");
    }
}
