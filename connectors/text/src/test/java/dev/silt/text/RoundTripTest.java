package dev.silt.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Values;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RoundTripTest {
    @ParameterizedTest
    @EnumSource(TextFormat.class)
    void writtenTextReadsBackToTheSameValues(TextFormat format) throws IOException {
        for (int seed = 0; seed < 150; seed++) {
            RandomData data = new RandomData(seed);
            StructType schema = data.schema(2);
            List<Batch> batches = data.batches(schema, data.random().nextInt(200));
            try (Resources resources = Resources.defaults().withBudget(1 << 18)) {
                byte[] text = write(format, BatchSource.of(schema, batches), true);
                TextInput input = TextInput.of(new ByteArrayInputStream(text), "seed " + seed)
                        .format(format);
                assertThat(Rows.of(input.open(schema, resources)))
                        .as("seed %d", seed)
                        .isEqualTo(Rows.of(batches));
            }
        }
    }

    @Test
    void csvTellsNullFromTheEmptyString() throws IOException {
        StructType schema = new StructType().add("s", StringType.STRING).add("n", LongType.LONG);
        Batch batch = Rows.batch(
                schema,
                Rows.row("", null),
                Rows.row(null, -1L),
                Rows.row(null, null),
                Rows.row("=1+1", 2L),
                Rows.row("\\N", 3L));
        assertThat(write(TextFormat.CSV, BatchSource.of(schema, List.of(batch)), true))
                .asString(StandardCharsets.UTF_8)
                .isEqualTo("s,n\n\"\",\n,-1\n\\N,\n\"'=1+1\",2\n\"\\N\",3\n");
    }

    @Test
    void numbersAndTimesAreWrittenAsJavaWritesThem() {
        Random random = new Random(1);
        for (int round = 0; round < 50_000; round++) {
            long whole = random.nextLong() >> random.nextInt(5, 64);
            BigDecimal decimal = BigDecimal.valueOf(whole, random.nextInt(19));
            assertThat(text(new DecimalType(18, decimal.scale()), whole)).isEqualTo(decimal.toPlainString());
            assertThat(text(DoubleType.DOUBLE, Double.doubleToRawLongBits(decimal.doubleValue())))
                    .isEqualTo(NumberOutput.toString(decimal.doubleValue(), true));
            long days = whole % Integer.MAX_VALUE;
            assertThat(text(DateType.DATE, days))
                    .isEqualTo(LocalDate.ofEpochDay(days).toString());
            assertThat(Instant.parse(text(TimestampType.TIMESTAMP, whole))).isEqualTo(Values.instant(whole));
        }
    }

    private static String text(DataType type, long value) {
        return TextOutput.text(LongVector.of(type, new long[] {value}), 0);
    }

    @Test
    void jsonIsStrict() throws IOException {
        StructType schema = new StructType().add("d", DoubleType.DOUBLE).add("s", StringType.STRING);
        Batch batch = Rows.batch(schema, Rows.row(Double.NaN, "\u001b\""), Rows.row(0.002, null));
        assertThat(write(TextFormat.JSON, BatchSource.of(schema, List.of(batch)), false))
                .asString(StandardCharsets.UTF_8)
                .isEqualTo("{\"d\":\"NaN\",\"s\":\"\\u001B\\\"\"}\n{\"d\":0.002,\"s\":null}\n");
    }

    static byte[] write(TextFormat format, BatchSource source, boolean escapeFormulas) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (Resources resources = Resources.defaults()) {
            if (format == TextFormat.CSV) {
                TextOutput.writeCsv(source, escapeFormulas, out, resources);
            } else {
                TextOutput.writeJsonLines(source, out, resources);
            }
        }
        return out.toByteArray();
    }
}
