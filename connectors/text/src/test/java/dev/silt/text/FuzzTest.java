package dev.silt.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.SiltException;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Random;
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
            if (flag == ValueKinds.FRACTION) {
                BigDecimal unit = number.stripTrailingZeros().ulp();
                assertThat(new BigDecimal(value).subtract(number).abs())
                        .as(text)
                        .isLessThan(unit);
            }
            String printed = Double.toString(Double.longBitsToDouble(random.nextLong() >>> 2));
            assertThat(ValueReader.of(printed, Spelling.PLAIN)).as(printed).isEqualTo(ValueKinds.FRACTION);
        }
    }
}
