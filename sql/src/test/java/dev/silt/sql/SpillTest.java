package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.task.Resources;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpillTest {
    private static final String ROWS =
            "(SELECT id, 'key' || (id * 7919 % 60000) k, CASE WHEN id % 7 > 0 THEN id * 31 % 1009 END x FROM range(150000))";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k, count(*), count(x), sum(x), avg(x), avg(x * 1.5), min(x), max(string(x)), round(var_pop(x), 3), first(x), count(DISTINCT x % 3) FROM ROWS GROUP BY k ORDER BY k",
                "SELECT DISTINCT array(k), x % 2 FROM ROWS ORDER BY 1 DESC, 2",
                "SELECT * FROM ROWS ORDER BY x DESC NULLS FIRST, k, id LIMIT 70000"
            })
    void spillingChangesNoRow(String template) throws IOException {
        String query = template.replace("ROWS", ROWS);
        SiltContext small = SiltContext.defaults().withMemoryBudget(1 << 20);
        assertThatThrownBy(() ->
                        new Lake(folder, small.withSpillFolder(Files.createFile(folder.resolve("file")))).run(query))
                .as("it needs the spill folder")
                .isInstanceOf(SiltException.class);
        Path spill = Files.createDirectory(folder.resolve("spill"));

        List<String> spilled = new Lake(folder, small.withSpillFolder(spill)).run(query);

        assertThat(spilled)
                .hasSizeGreaterThanOrEqualTo(60_000)
                .isEqualTo(new Lake(folder, SiltContext.defaults().withThreads(3)).run(query));
        assertThat(spill).isEmptyDirectory();
        try (Resources resources = Internals.resources(small, () -> false)) {
            assertThat(resources.budget().available()).isEqualTo(1 << 20);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"x, id", "x DESC, k DESC, id", "x NULLS LAST, id DESC", "k, -id"})
    void theTopRowsAreTheFirstOfTheWholeOrder(String order) {
        Lake lake = new Lake(folder);
        String query = "SELECT * FROM " + ROWS + " ORDER BY " + order;

        assertThat(lake.run(query + " LIMIT 500 OFFSET 3"))
                .hasSize(500)
                .isEqualTo(lake.run("SELECT * FROM (" + query + ") LIMIT 500 OFFSET 3"));
    }
}
