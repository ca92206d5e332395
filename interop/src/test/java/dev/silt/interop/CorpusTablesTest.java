package dev.silt.interop;

import static dev.silt.interop.Tables.assertSameRows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.testing.Corpus;
import dev.silt.columnar.testing.Rows;
import dev.silt.table.DeltaTable;
import dev.silt.table.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Each of Delta's golden tables gives Spark's rows. */
@Tag("corpus")
class CorpusTablesTest {

    private static final int MOST_ROWS_COMPARED = 100_000;

    @TestFactory
    Stream<DynamicTest> tables() throws IOException {
        return Files.readAllLines(Corpus.resolve("tables/rows.tsv")).stream()
                .skip(1)
                .map(line -> line.split("\t", -1))
                .map(cells -> DynamicTest.dynamicTest(cells[0], () -> check(cells[0], Long.parseLong(cells[1]))));
    }

    private static void check(String name, long count) {
        Path folder = Corpus.resolve("tables/" + name);

        Snapshot snapshot = DeltaTable.open(folder).snapshot();
        assertThat(snapshot.scan().count()).as(name).isEqualTo(count);
        // The two largest tables have an id, and would take most of this test's time.
        String filter = count > MOST_ROWS_COMPARED ? "id % 97 = 0" : "true";
        assertSameRows(
                name,
                Rows.of(snapshot.scan().where(filter).batches()),
                Spark.sql("SELECT * FROM " + Spark.table(folder) + " WHERE " + filter)
                        .rows());
    }
}
