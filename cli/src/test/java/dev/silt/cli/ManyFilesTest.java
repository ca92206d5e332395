package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManyFilesTest {
    @Test
    @SmallHeap("40m")
    void aChangeOfMoreFilesThanTheHeapHoldsIsRefusedAndSucceedsInParts(@TempDir Path folder) throws IOException {
        DeltaTable table = DeltaTable.create(folder.resolve("table").toString(), "part INT, id BIGINT")
                .partitionBy("part")
                .run();
        try (Writer commit = Files.newBufferedWriter(folder.resolve("table/_delta_log/00000000000000000001.json"))) {
            for (int file = 0; file < 40_000; file++) {
                commit.write("{\"add\":{\"path\":\"" + file + "\",\"partitionValues\":{\"part\":\"" + file / 8_000
                        + "\"},\"size\":1,\"modificationTime\":1,\"stats\":\"{\\\"numRecords\\\":1}\"}}\n");
            }
        }

        assertThatThrownBy(() -> table.delete("part >= 0"))
                .isInstanceOf(InvalidCallException.class)
                .hasMessageContainingAll("one commit can hold", "-Xmx");
        assertThatThrownBy(() -> table.write(List.of(Map.of("part", 0, "id", 1L)))
                        .overwrite()
                        .run())
                .isInstanceOf(InvalidCallException.class);

        assertThat(table.delete("part = 1").rowsDeleted()).isEqualTo(8_000);
        assertThat(table.snapshot().scan().count()).isEqualTo(32_000);
    }
}
