package dev.silt.table.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionValuesTest {
    @ParameterizedTest
    @ValueSource(strings = {"a b", "A/A", "%20", "/x/", "é", "..", "a+b", "x:/y", "?#[]\n"})
    void decodingThePathOnceGivesTheKeyOfAFileInOneFolder(String value) {
        String key = PartitionValues.folder(List.of("p"), Map.of("p", value)) + "f.parquet";
        DataFile file = DataFile.of(key, Map.of("p", value), 1, 1, null);
        assertThat(key.split("/", -1)).hasSize(2);
        assertThat(URI.create(file.path()).getPath()).isEqualTo(key);
        assertThat(file.storagePath()).isEqualTo(key);
    }

    @Test
    void foldersAreEscapedAsHiveDoesAndFitAFileSystem() {
        assertThat(PartitionValues.folder(List.of("a=", "b"), Map.of("a=", "x/y: z%")))
                .isEqualTo("a%3D=x%2Fy%3A z%25/b=__HIVE_DEFAULT_PARTITION__/");
        assertThat(PartitionValues.folder(List.of("p"), Map.of("p", "😀".repeat(500))))
                .isEqualTo("p=" + "😀".repeat(59) + "/");
    }

    @Test
    void textIsWhatTheProtocolAsks() {
        roundTrips(
                TimestampType.TIMESTAMP, Instant.parse("1969-12-31T23:59:59.000902Z"), "1969-12-31T23:59:59.000902Z");
        roundTrips(TimestampNTZType.TIMESTAMP_NTZ, LocalDateTime.of(2026, 1, 2, 3, 4), "2026-01-02 03:04:00.000000");
        roundTrips(DateType.DATE, LocalDate.of(987, 1, 2), "0987-01-02");
        roundTrips(new DecimalType(20, 10), new BigDecimal("0.0000000100"), "0.0000000100");
        roundTrips(DoubleType.DOUBLE, Double.NEGATIVE_INFINITY, "-Infinity");
        roundTrips(FloatType.FLOAT, 0.1f, "0.1");
        roundTrips(BooleanType.BOOLEAN, true, "true");
        roundTrips(ByteType.BYTE, (byte) -128, "-128");
        roundTrips(BinaryType.BINARY, new byte[] {1, 2}, "\u0001\u0002");
    }

    @Test
    void anEmptyValueIsNullInEveryType() {
        assertThat(PartitionValues.toText(StringType.STRING, "")).isNull();
        assertThat(PartitionValues.fromText(StringType.STRING, "")).isNull();
        assertThat(PartitionValues.fromText(IntegerType.INTEGER, "")).isNull();
    }

    @Test
    void aTimestampWithoutAZoneIsInUtc() {
        assertThat(PartitionValues.fromText(TimestampType.TIMESTAMP, "2021-09-08 11:11:11"))
                .isEqualTo(Instant.parse("2021-09-08T11:11:11Z"));
    }

    @Test
    void aColumnThatWasWidenedKeepsItsOldText() {
        assertThat(PartitionValues.fromText(TimestampNTZType.TIMESTAMP_NTZ, "2021-09-08"))
                .isEqualTo(LocalDateTime.of(2021, 9, 8, 0, 0));
        assertThat(PartitionValues.fromText(new DecimalType(12, 2), "7")).isEqualTo(new BigDecimal("7.00"));
    }

    @Test
    void valuesThatTextWouldDamageAreRefused() {
        assertThatThrownBy(() -> PartitionValues.toText(BinaryType.BINARY, new byte[] {-1}))
                .hasMessageContaining("UTF-8");
        assertThatThrownBy(() -> PartitionValues.fromText(IntegerType.INTEGER, "x"))
                .hasMessageContaining("\"x\"");
    }

    private static void roundTrips(DataType type, Object value, String text) {
        assertThat(PartitionValues.toText(type, value)).isEqualTo(text);
        assertThat(PartitionValues.fromText(type, text)).isEqualTo(value);
    }
}
