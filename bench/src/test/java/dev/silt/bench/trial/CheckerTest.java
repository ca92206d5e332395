package dev.silt.bench.trial;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckerTest {
    private static Checker checker;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path work) {
        checker = new Checker(work);
    }

    @AfterAll
    static void stop() throws Exception {
        checker.close();
    }

    @Test
    void takesTheSameRowsInAnyOrderAndFiles() {
        List<Path> files = List.of(file("(3, 'c')"), file("(2, NULL), (1, 'a')"));
        assertThatCode(() -> checker.requireRows(files, rows("(1, 'a'), (2, NULL), (3, 'c')")))
                .doesNotThrowAnyException();
    }

    @Test
    void refusesValuesThatMovedBetweenRows() {
        List<Path> files = List.of(file("(1, 'b'), (2, 'a')"));
        assertThatThrownBy(() -> checker.requireRows(files, rows("(1, 'a'), (2, 'b')")))
                .hasMessageContaining("checksum");
    }

    @Test
    void refusesAFileOutOfOrderAndFilesThatOverlap() {
        List<String> keys = List.of("id", "name");
        Path first = file("(1, 'a'), (3, 'a')");
        checker.requireOrder(List.of(file("(3, 'b'), (4, 'a')"), first), keys);
        assertThatThrownBy(() -> checker.requireOrder(List.of(file("(1, 'b'), (1, 'a')")), keys))
                .hasMessageContaining("not sorted");
        assertThatThrownBy(() -> checker.requireOrder(List.of(first, file("(2, 'a'), (4, 'a')")), keys))
                .hasMessageContaining("not sorted");
    }

    private Path file(String values) {
        Path file = folder.resolve(UUID.randomUUID() + ".parquet");
        checker.execute("COPY (" + rows(values) + ") TO " + DuckDb.quote(file));
        return file;
    }

    private static String rows(String values) {
        return "FROM (VALUES " + values + ") t(id, name)";
    }
}
