package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VacuumStatementTest {
    @Test
    void leavesAndListsAFileThatIsNotTheTables(@TempDir Path folder) throws IOException {
        SqlSession session = new SqlSession()
                .register("t", DeltaTable.create(folder.toString(), "id INT").run());
        for (String name : List.of("README.md", "orphan.parquet")) {
            Files.setLastModifiedTime(Files.writeString(folder.resolve(name), "x"), FileTime.fromMillis(0));
        }

        assertThat(session.execute("VACUUM t").rows()).containsExactly(List.of(1L, 1L, List.of("README.md")));
        assertThat(folder.resolve("README.md")).exists();
    }
}
