package dev.silt.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.DeltaTable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipelineGuidesTest {
    @TempDir
    Path folder;

    private static List<String> printedBy(Consumer<PrintStream> program) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        program.accept(new PrintStream(printed, true, StandardCharsets.UTF_8));
        return printed.toString(StandardCharsets.UTF_8).lines().toList();
    }

    @ParameterizedTest
    @CsvSource({
        "pipelines/bronze-to-silver,src/main,BronzeToSilver",
        "pipelines/type-2-dimension,src/main,Type2Dimension",
        "start/moving-a-job,src/main,NightlyLoad",
        "service/testing,src/test,PaymentsTest",
        "service/service,service/src/main,service/Reading",
        "service/service,service/src/main,service/ReadingsService",
        "service/service,service/src/main,service/ReadingsController",
        "service/service,service/src/main,service/AppenderHealth"
    })
    void eachGuideShowsItsProgramAsItIs(String page, String sources, String program) throws IOException {
        List<String> source = Files.readAllLines(Path.of(sources, "java/dev/silt/examples", program + ".java"));

        assertThat(Files.readAllLines(Path.of("../docs", page + ".md")))
                .containsSequence(source.subList(2, source.size()));
    }

    @Test
    void silverHasEachOrdersLatestRevisionHoweverOftenTheEventsCome() {
        assertThat(printedBy(out -> BronzeToSilver.run(folder.toString(), out)))
                .containsExactly("Paid: [1, 2]", "Paid: [1]");
        assertThat(printedBy(out -> BronzeToSilver.run(folder.toString(), out)))
                .containsExactly("Paid: [1]", "Paid: [1]");
        assertThat(DeltaTable.open(folder.resolve("silver")).snapshot().scan().count())
                .isEqualTo(2);
    }

    @Test
    void theDimensionHasOneRowForEachStayAndAReplayChangesNothing() {
        for (int run = 0; run < 2; run++) {
            assertThat(printedBy(out -> Type2Dimension.run(folder.toString(), out)))
                    .containsExactly(
                            "1 Oslo 2026-01-01 2026-03-01",
                            "1 Bern 2026-03-01 2026-06-01",
                            "1 Rome 2026-06-01 null",
                            "2 Lima 2026-01-01 null");
            assertThat(DeltaTable.open(folder).snapshot().version()).isEqualTo(2);
        }
    }

    @Test
    void theNightlyLoadCanBeRunAgain() throws IOException {
        Path table = folder.resolve("sales");
        Path sales = Files.writeString(
                folder.resolve("sales.csv"),
                "id,day,store,amount\n1,2026-01-31,north,9.50\n2,2026-01-31,south,3.00\n4,2026-01-31,south,8.25\n");
        Path corrections =
                Files.writeString(folder.resolve("fixes.csv"), "id,day,amount\n1,2026-01-31,0\n2,2026-01-31,3.50\n");

        for (int run = 0; run < 2; run++) {
            assertThat(printedBy(out ->
                            NightlyLoad.run(table.toString(), LocalDate.of(2026, 1, 31), sales, corrections, out)))
                    .containsExactly("2 sales on 2026-01-31");
        }
        assertThat(DeltaTable.open(table)
                        .snapshot()
                        .scan()
                        .where("amount = 3.5")
                        .count())
                .isEqualTo(1);
    }
}
