package dev.silt.columnar.compute;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.testing.RandomData;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DateTimeTextTest {
    @Test
    void theCalendarAgreesWithJavaTime() {
        new Random(1).ints(20_000).mapToLong(days -> days >> (days & 31)).forEach(days -> {
            LocalDate date = LocalDate.ofEpochDay(days);
            assertThat(LocalDate.of((int) Days.year(days), Days.month(days), Days.dayOfMonth(days)))
                    .isEqualTo(date);
            assertThat(Days.of(date.getYear(), date.getMonthValue(), date.getDayOfMonth()))
                    .isEqualTo(days);
            assertThat(Days.inMonth(date.getYear(), date.getMonthValue())).isEqualTo(date.lengthOfMonth());
        });
    }

    @Test
    void everyValueReadsBackFromItsText() {
        RandomData data = new RandomData(2);
        for (int i = 0; i < 5_000; i++) {
            DataType type = data.primitiveType();
            Object value = data.value(type);
            if (!(type instanceof BinaryType)) {
                assertThat(ValueText.parse(type, ValueText.format(type, value))).isEqualTo(value);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-03-01 00:30:00",
                "2024-3-1T0:30",
                "2024-03-01T06:00:00+05:30",
                "2024-03-01 01:30:00.0000009+0100",
                "2024-02-29 19:30:00 America/New_York",
                "2024-03-01T00:30Z"
            })
    void readsZonesAndShortFields(String text) {
        assertThat(ValueText.parse(TimestampType.TIMESTAMP, text)).isEqualTo(Instant.parse("2024-03-01T00:30:00Z"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "2024",
                "2023-02-29",
                "2024-01-01 24:00:00",
                "2024-01-01 10",
                "2024-01-01 10:00:00 Mars",
                "999999-01-01",
                "24-01-01",
                "2024-01-01x"
            })
    void refusesWhatIsNoTimestamp(String text) {
        assertThat(ValueText.parse(TimestampType.TIMESTAMP, text)).isNull();
    }

    @Test
    void parsingDropsNothing() {
        assertThat(ValueText.parse(DateType.DATE, "2024-01-01 10:00:00")).isNull();
        assertThat(ValueText.parse(TimestampNTZType.TIMESTAMP_NTZ, "2024-01-01 10:00:00Z"))
                .isNull();
        assertThat(ValueText.parse(new DecimalType(5, 1), "1.25")).isNull();
    }
}
