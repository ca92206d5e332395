package dev.silt.text;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import dev.silt.columnar.rows.Encoder;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormulasTest {
    private static final StructType SCHEMA = new StructType().add("s", StringType.STRING);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            =SUM(A1:A9) | "'=SUM(A1:A9)"
            +49 151     | "'+49 151"
            -2+3        | "'-2+3"
            ` @a`       | "' @a"
            ＝1+1       | "'＝1+1"
            '=1+1       | "''=1+1"
            @ann's      | "''@ann's"
            '@ann'      | '@ann'
            -1.5e3      | -1.5e3
            +4915112345 | +4915112345
            -           | -
            'tis        | 'tis
            a=b         | a=b
            """)
    void onlyWhatWouldRunOrLooksEscapedIsEscaped(String text, String field) throws IOException {
        assertThat(csv(SCHEMA, List.of(text), true)).isEqualTo("s\n" + field + "\n");
    }

    @Test
    void noFieldRunsAndEveryValueAndNameComesBack() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 400; round++) {
            StructType schema = new StructType().add(text(random).strip() + "a", StringType.STRING);
            List<String> values = Stream.generate(() -> text(random)).limit(50).toList();
            boolean escape = round % 4 > 0;
            String csv = csv(schema, values, escape);

            assertThat(Texts.read(Texts.input("a.csv", csv).exactText(!escape), schema))
                    .isEqualTo(new Texts.Table(
                            Texts.ddl(schema),
                            values.stream().map(value -> "[" + value + "]").toList()));
            if (escape) {
                assertThat(CsvReader.builder().ofCsvRecord(csv).stream())
                        .map(row -> row.getField(0))
                        .noneMatch(field -> field.matches("(?s)\\s*[-=+@＝].+") && !field.matches("\\s*[-+][\\d.]+"));
            }
        }
    }

    @Test
    void apostrophesInOtherProgramsFilesStay() {
        assertThat(Texts.csv("s\n'=1+1\n'+49 151\n\"'tis\"\n\"'@ann' wrote\"\n\"'-'\"\n\"'-5\"\n")
                        .rows())
                .containsExactly("['=1+1]", "['+49 151]", "['tis]", "['@ann' wrote]", "['-']", "['-5]");
    }

    @Test
    void exactTextIsNeitherEscapedNorUnescaped() throws IOException {
        assertThat(csv(SCHEMA, List.of("=1+1", "'=1+1"), false)).isEqualTo("s\n=1+1\n'=1+1\n");
        assertThat(Texts.read(Texts.input("a.csv", "s\n\"'=1+1\"\n").exactText(true), null)
                        .rows())
                .containsExactly("['=1+1]");
    }

    private static String text(Random random) {
        String pieces = "''''==+-@＝ \t\r\n\",1.a";
        return random.ints(random.nextInt(6), 0, pieces.length())
                .mapToObj(at -> pieces.substring(at, at + 1))
                .collect(Collectors.joining());
    }

    private static String csv(StructType schema, List<String> values, boolean escape) throws IOException {
        Batch batch = Batch.of(schema, Encoder.encode(StringType.STRING, values.toArray(), values.size()));
        return new String(
                RoundTripTest.write(TextFormat.CSV, BatchSource.of(schema, List.of(batch)), escape),
                StandardCharsets.UTF_8);
    }
}
