package dev.silt.text;

import static dev.silt.text.Texts.input;
import static dev.silt.text.Texts.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reading under the types of the first rows, which a later row may contradict. */
class OnePassTest {
    private static final int ROWS = 70_000;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 | 2 | 1
            1 | 9007199254740993 | 1
            1 | "NA" | 1
            1.5 | 2 | 1
            "x" | 2 | 1
            "x" | {"a":[1]} | 1
            {} | null | 1
            {"a":1} | "NA" | 1
            "2024-01-31 09:30:00" | "2024-01-31" | 1
            1 | 2.5 | 2
            1 | "x" | 2
            1.5 | 9007199254740993 | 2
            true | 1 | 2
            null | 1 | 2
            "NA" | [1] | 2
            NaN | 1 | 2
            {} | {"a":1} | 2
            {"a":1} | {"b":1} | 2
            {"a":1} | {"a":1,"A":2} | 2
            {"a":1} | 7 | 2
            [] | [1] | 2
            [1] | [{"a":1}] | 2
            "2024-01-31" | "2024-01-31 09:30:00" | 2
            "2024-01-31 09:30:00" | "2024-01-31 09:30:00.1234567" | 2
            """)
    void aLateValueGivesWhatItGivesInTheSecondRowAndRestartsOnlyIfItChangesTheSchema(
            String usual, String late, int runs) {
        String row = "{\"value\":" + usual + "}\n";
        String last = "{\"value\":" + late + "}\n";
        Texts.Table small = read(input("a.json", row + last), null);
        List<Texts.Table> tables = new ArrayList<>();

        assertThat(runs(input("a.json", row.repeat(ROWS) + last), tables::add)).isEqualTo(runs);
        assertThat(tables).hasSize(1);
        assertThat(tables.get(0).schema()).isEqualTo(small.schema());
        assertThat(tables.get(0).rows()).hasSize(ROWS + 1).endsWith(small.rows().get(1));
        assertThat(Set.copyOf(tables.get(0).rows().subList(0, ROWS)))
                .containsExactly(small.rows().get(0));
    }

    @Test
    void aValueThatLeftTheTypeAloneStillCountsLater() {
        String rows = "1234567890\n".repeat(ROWS);

        Texts.Table table = read(input("a.csv", "n\n" + rows + "9007199254740993\n" + rows + "0.5\n"), null, 1 << 20);

        assertThat(table.schema()).isEqualTo("n: STRING");
        assertThat(table.rows()).hasSize(2 * ROWS + 2);
    }

    @Test
    void aReaderThatMissesAColumnIsRunAgainIfLaterRowsBringIt() {
        String rows = "{\"early\":1234}\n".repeat(ROWS);
        Function<BatchSource, String> reader = source -> {
            if (source.schema().indexOf("late") < 0) {
                throw new SiltException("There is no such column.");
            }
            return Texts.table(source).schema();
        };

        try (Resources resources = Resources.defaults()) {
            assertThat(input("a.json", rows + "{\"late\":1}").read(null, resources, reader))
                    .isEqualTo("early: BIGINT, late: BIGINT");
            assertThatThrownBy(() -> input("a.json", rows).read(null, resources, reader))
                    .hasMessage("There is no such column.");
        }
    }

    @Test
    void aFileThatChangesAfterItsSurveyIsNotMisread(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("a.csv"), "n\n100\n");
        try (Resources resources = Resources.defaults();
                BatchSource source = TextInput.of(file).open(null, resources)) {
            Files.writeString(file, "n\n007\n");

            assertThatThrownBy(source::next).hasMessage(file + " changed while it was being read.");
        }
    }

    private static int runs(TextInput input, Consumer<Texts.Table> result) {
        AtomicInteger runs = new AtomicInteger();
        try (Resources resources = Resources.defaults().withBudget(1 << 22)) {
            result.accept(input.read(null, resources, source -> {
                runs.incrementAndGet();
                return Texts.table(source);
            }));
        }
        return runs.get();
    }
}
