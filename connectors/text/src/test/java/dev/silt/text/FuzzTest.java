package dev.silt.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FuzzTest {
    private static final String PIECES = "\",;\t\n\r {}[]:\\-+.e0199/Né\u0000";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name,price,at\n1,\"A, \"\"b\"\"\",1.5,2024-01-31 09:30\n2,c,NA,2024-02-01\n",
                "Title\n\nid; name; price; at\n1; \"x\"; 1.234,5; 31.01.2024\n2; y; 2,5; 1 Feb 2024\n",
                "{\"id\":1,\"name\":{\"x\":[1,{\"y\":null}]},\"price\":1.5e3}\n{\"id\":2,\"at\":\"2024-01-31T09:30:00Z\"}\n",
                "[{\"id\":1,\"name\":[[1],[2.5]]},\n{\"price\":\"1.5\",\"name\":[]}]"
            })
    void damagedTextGivesRowsOrAClearError(String sample) {
        StructType target = new StructType()
                .add("id", IntegerType.INTEGER)
                .add("price", new DecimalType(9, 2))
                .add("at", TimestampType.TIMESTAMP);
        Random random = new Random(sample.length());
        int refused = 0;
        for (int round = 0; round < 2_000; round++) {
            StringBuilder text = new StringBuilder(sample);
            for (int edit = random.nextInt(4); edit >= 0; edit--) {
                int at = random.nextInt(text.length());
                text.replace(
                        at,
                        at + random.nextInt(3),
                        String.valueOf(PIECES.charAt(random.nextInt(PIECES.length())))
                                .repeat(random.nextInt(3)));
            }
            try {
                Texts.read(Texts.input("fuzz", text.toString()), round % 2 == 0 ? target : null);
            } catch (RuntimeException e) {
                assertThat(e)
                        .as(text.toString())
                        .isInstanceOf(SiltException.class)
                        .hasMessageStartingWith("fuzz");
                assertThat(e.getMessage()).as(text.toString()).doesNotContain("Source:", "Feature", "is not valid CSV");
                refused++;
            }
        }
        assertThat(refused).isBetween(100, 1_950);
    }

    @Test
    void linesThatRepeatALayoutGiveWhatJacksonGives() {
        StructType target = new StructType().add("n", DoubleType.DOUBLE).add("s", StringType.STRING);
        Random random = new Random(1);
        List<String> values = List.of("0", "-12.5", "1e3", "2.5E-2", "null", "true", "false", "\"é\"", "\"\"", "\"7\"");
        int refused = 0;
        for (int round = 0; round < 4_000; round++) {
            StringBuilder text = new StringBuilder();
            for (int row = 0; row < 4; row++) {
                text.append("{\"n\":%s, \"s\":%s,\"o\":{\"x\": %s,\"y\":%s}}%s"
                        .formatted(
                                values.get(random.nextInt(5)),
                                values.get(random.nextInt(10)),
                                values.get(random.nextInt(10)),
                                values.get(random.nextInt(10)),
                                round % 3 == 0 ? "\r\n" : "\n"));
            }
            for (int edit = random.nextInt(3); edit > 0; edit--) {
                int at = 1 + random.nextInt(text.length() - 1);
                text.replace(
                        at, at + random.nextInt(2), String.valueOf(PIECES.charAt(random.nextInt(PIECES.length()))));
            }
            StructType known = round % 2 == 0 ? target : null;
            // Text that starts with a space gets no template.
            Object expected = outcome(" " + text, known);
            assertThat(outcome(text.toString(), known)).as(text.toString()).isEqualTo(expected);
            refused += expected instanceof String ? 1 : 0;
        }
        assertThat(refused).isBetween(500, 3_000);
    }

    private static Object outcome(String json, StructType target) {
        try {
            return Texts.read(Texts.input("a.json", json), target);
        } catch (SiltException e) {
            return e.getMessage();
        }
    }

    @Test
    void shortNumbersAreReadAsAnyOthers() {
        Random random = new Random(1);
        List<Spelling> spellings =
                List.of(Spelling.PLAIN, new Spelling(DecimalMark.COMMA, true, null), new Spelling(null, true, null));
        int read = 0;
        for (int round = 0; round < 50_000; round++) {
            String text = random.ints(random.nextInt(20), 0, 45)
                    .mapToObj(pick -> pick < 40 ? "" + pick % 10 : "..,--".substring(pick - 40, pick - 39))
                    .collect(Collectors.joining());
            Spelling spelling = spellings.get(random.nextInt(3));
            Kind kind = List.of(Kind.INT, Kind.LONG, Kind.DOUBLE).get(round % 3);
            long value = ShortNumbers.of(kind, spelling).read(text.toCharArray(), 0, text.length());
            if (value != ShortNumbers.NONE) {
                ValueReader reader = new ValueReader(spelling);
                assertThat(reader.read(text.getBytes(StandardCharsets.UTF_8), 0, text.length()) & Seen.NUMBER)
                        .as(text)
                        .isNotZero();
                BigDecimal exact = reader.number().decimal();
                assertThat(value)
                        .as(text)
                        .isEqualTo(
                                switch (kind) {
                                    case INT -> exact.intValueExact();
                                    case LONG -> exact.longValueExact();
                                    default -> Double.doubleToRawLongBits(exact.doubleValue());
                                });
                read++;
            }
        }
        assertThat(read).isGreaterThan(10_000);
    }

    @Test
    void numbersAreReadAsTheJdkReadsThemAndCalledDoublesOnlyIfNoDigitIsLost() {
        Random random = new Random(1);
        NumberReader reader = new NumberReader();
        for (int round = 0; round < 100_000; round++) {
            BigDecimal number = new BigDecimal(new BigInteger(1 + random.nextInt(70), random), 1 + random.nextInt(25));
            String text =
                    round % 2 == 0 ? number.toPlainString() : number.negate().toString();
            int flag = reader.read(text.getBytes(StandardCharsets.UTF_8), 0, text.length(), '.');
            double value = Math.abs(reader.toDouble());
            assertThat(value).as(text).isEqualTo(Math.abs(Double.parseDouble(text)));
            if (flag == Seen.FRACTION) {
                BigDecimal unit = number.stripTrailingZeros().ulp();
                assertThat(new BigDecimal(value).subtract(number).abs())
                        .as(text)
                        .isLessThan(unit);
            }
            String printed = Double.toString(Double.longBitsToDouble(random.nextLong() >>> 2));
            assertThat(ValueReader.of(printed, Spelling.PLAIN)).as(printed).isEqualTo(Seen.FRACTION);
        }
    }
}
