package dev.silt.text;

import static dev.silt.text.Texts.csv;
import static dev.silt.text.Texts.input;
import static dev.silt.text.Texts.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that are not data, and first rows that are. */
class CsvLayoutTest {
    private static final String TOTALS = "the row holds the totals of those above";

    @ParameterizedTest
    @ValueSource(strings = {"Total", "Gesamt", "all regions", ""})
    void aLastRowOfSumsIsRefusedAtAnySizeAndUnderAnyLabel(String label) {
        for (long rows : new long[] {5, 7_000, 80_000}) {
            String text = "region,units,amount\n" + lines((int) rows, i -> "r" + i + "," + (i + 1) + "," + i + ".25")
                    + label + "," + rows * (rows + 1) / 2 + ","
                    + BigDecimal.valueOf(rows * (rows - 1) * 50 + rows * 25, 2)
                    + "\n,,\n";
            StructType table = new StructType()
                    .add("region", StringType.STRING)
                    .add("units", LongType.LONG)
                    .add("amount", new DecimalType(30, 2));

            for (StructType target : Arrays.asList(null, table)) {
                assertThatThrownBy(() -> read(input("a.csv", text).skipLines(0), target, 1 << 22))
                        .hasMessageStartingWith("a.csv line " + (rows + 2) + ": " + TOTALS)
                        .hasMessageContaining("keepTotalRow(true)");
            }
            assertThat(read(input("a.csv", text).keepTotalRow(true), null).rows())
                    .hasSize((int) rows + 1);
        }
    }

    @Test
    void aLabelMakesATotalOfEvenTwoRows() {
        assertThatThrownBy(() -> csv("firm,sales\na,1.1\nb,2.2\nTotal,3.3\n"))
                .hasMessageStartingWith("a.csv line 4: " + TOTALS);
        assertThatThrownBy(() -> csv("firm,share\na,33.33\nb,66.66\nTotal,100\n"))
                .hasMessageContaining(TOTALS);
        assertThat(csv("firm,sales\na,1.1\nb,2.2\nTotal,5\n").rows()).hasSize(3);
    }

    @Test
    void eachFileHasItsOwnTotal(@TempDir Path folder) throws IOException {
        Path first = Files.writeString(folder.resolve("a.csv"), "k,n\na,1\nb,2\nSum,3\n");
        Path second = Files.writeString(folder.resolve("b.csv"), "k,n\nc,5\n");

        assertThatThrownBy(() -> read(TextInput.of(first, second), null)).hasMessageStartingWith(first + " line 4");
        assertThatThrownBy(() -> read(TextInput.of(second, first), null)).hasMessageStartingWith(first + " line 4");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1 2 3",
                "10 20 30",
                "5 5",
                "1 2 3 6",
                "0 0 1 0 0 0 0 0 0 0 0 0 1",
                "1 -1 1 -1 1 -1 1 -1 1 -1 1 1"
            })
    void aSumThatMatchesByChanceIsData(String values) {
        String[] column = values.split(" ", -1);

        assertThat(csv("k,a,b\n" + lines(column.length, i -> "x," + column[i] + "," + column[i]))
                        .rows())
                .hasSize(column.length);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alice,leeds,3\nbob,lyon,4\n",
                "alice,2024-01-31\nbob,2024-02-01\n",
                "alice,true\nbob,false\n",
                "alice,1984\nbob,1990\n",
                "alice,,2.5\nbob,7,3\n",
                "alice,leeds\nbob,leeds\ncy,leeds\n",
                "17\n18\n19\n"
            })
    void aFileWithoutAHeaderIsRefusedUntilItsColumnsAreNamed(String text) {
        List<String> names = List.of("a", "b", "c")
                .subList(0, text.lines().findFirst().orElseThrow().split(",", -1).length);

        assertThatThrownBy(() -> csv(text)).hasMessageContainingAll("a.csv line 1: the first row", "header(");
        assertThat(read(input("a.csv", text).header(names), null).rows())
                .hasSize((int) text.lines().count());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "country,2019,2020\nFrance,1.5,7\n",
                "2019,2020\n15,7\n",
                "site,2024-01-31,2024-02-29\nx,1,2\n",
                "id,25,50\n1,2,3\n",
                "site,1,2,3\nx,5,6,7\n"
            })
    void aHeaderMayHoldYearsDatesAndNumbers(String text) {
        assertThat(csv(text).rows()).hasSize(1);
    }

    @Test
    void aHeaderThatLooksLikeDataCanBePointedTo() {
        assertThat(read(input("a.csv", "site,25,50\nx,1,2\n").skipLines(0), null)
                        .schema())
                .isEqualTo("site: STRING, `25`: BIGINT, `50`: BIGINT");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "site,area\n,m2\nx,1\ny,2\n",
                "site,flow\n,(1000 l)\nx,1\ny,2\n",
                "a,b,c\nkg,cm,1\n1,2,3\n4,5,6\n",
                "a,b\nkg,cm\n1,2\n",
                "a,b\nkg,cm\nweight,height\n1,2\n3,4\n"
            })
    void rowsOfUnitsAreRefused(String text) {
        assertThatThrownBy(() -> csv(text)).hasMessageStartingWith("a.csv line 2: the row has words above");
    }

    @Test
    void onlyTheLastRowMayShowTheOrderOfDayAndMonth() {
        String start = "k,day\n" + lines(60_000, i -> "a,01/02/2024");
        StructType table = new StructType().add("k", StringType.STRING).add("day", DateType.DATE);

        for (StructType target : Arrays.asList(null, table)) {
            assertThat(read(input("a.csv", start + "a,25/02/2024\n"), target).rows())
                    .startsWith("[a, 2024-02-01]")
                    .endsWith("[a, 2024-02-01]", "[a, 2024-02-25]");
        }
        assertThat(csv(start + "a,02/25/2024\n").rows()).startsWith("[a, 2024-01-02]");
        assertThatThrownBy(() -> csv(start + "a,25/02/2024\na,02/25/2024\n"))
                .hasMessageContainingAll("line 2", "dateOrder(");
    }

    @Test
    void onlyTheLastRowMayShowTheDecimalMark() {
        String start = "k;n\n" + lines(20_000, i -> "a;1.234");

        assertThat(csv(start + "a;2,5\n").rows()).startsWith("[a, 1234.0]").endsWith("[a, 2.5]");
        assertThat(csv(start + "a;2.5\n").rows()).startsWith("[a, 1.234]").endsWith("[a, 2.5]");
        assertThatThrownBy(() -> csv(start + "a;2,5\na;2.5\n")).hasMessageContaining("decimalMark(");
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }
}
