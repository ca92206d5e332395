package dev.silt.table.deletedkeys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.vector.Vector;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.TimestampNTZType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds version 1 of the format to docs/reference/deleted-keys.md, since tables keep what was written in it. */
class KeyFormatTest {
    private static final HexFormat HEX = HexFormat.of();

    private static Vector one(DataType type, Object value) {
        return Vector.of(type, List.of(value));
    }

    private static String bytes(DataType type, Object value) {
        return HEX.formatHex(OrderedBytes.of(one(type, value), 0));
    }

    @Test
    void theHashIsTheDocumentedOne() {
        KeyEvent event = new KeyHasher("salt", List.of("id", "name", "seq"))
                .event(
                        List.of(one(IntegerType.INTEGER, 120), one(StringType.STRING, "ann")),
                        List.of(one(LongType.LONG, -9L)),
                        0,
                        0);
        assertThat(HEX.toHexDigits(event.high()) + HEX.toHexDigits(event.low()))
                .isEqualTo("d17d75539b137658c18c676c37b5cb50");
        assertThat(HEX.formatHex(event.sequence())).isEqualTo("027ffec6ff");
    }

    @Test
    void theFilesAreTheDocumentedOnes(@TempDir Path folder) throws IOException {
        Storage storage = Storage.at(folder.toString());
        KeyFile file = KeyFileWriter.write(
                storage, List.of(new KeyEvent(1, 2, new byte[] {3}, 4)).iterator(), 1, 5);
        assertThat(HEX.formatHex(storage.read(file.path())))
                .isEqualTo("0000000000000001" + "0000000000000002" + "0000000000000004" + "00000001" + "03" + "e69147a6"
                        + "0000000000000000" + "0000000000000021");
        String manifest = Manifest.path(new Manifest("salt", List.of(file)).write(storage, 5));
        assertThat(new String(storage.read(manifest), UTF_8))
                .isEqualTo("{\"version\":1,\"salt\":\"salt\",\"files\":[{\"name\":\"" + file.name()
                        + "\",\"size\":49,\"keys\":1,\"buckets\":1,\"newest\":4,\"highestSequence\":\"03\"}]}");
        assertThat(List.of(file.path(), manifest))
                .allMatch(path -> DeletedKeys.isExpired(path, 5) && !DeletedKeys.isExpired(path, 4));
        assertThat(DeletedKeys.isExpired(DeletedKeys.FOLDER + "/notes.txt", 5)).isFalse();
    }

    @Test
    void bytesAreInTheOrderOfTheirValues() {
        assertThat(DoubleStream.of(
                                Double.NEGATIVE_INFINITY,
                                -1e300,
                                -10,
                                -1.5,
                                -1,
                                -Double.MIN_VALUE,
                                0,
                                Double.MIN_VALUE,
                                0.1,
                                Math.nextUp(0.1),
                                1,
                                1.5,
                                9,
                                10,
                                Double.MAX_VALUE,
                                Double.POSITIVE_INFINITY,
                                Double.NaN)
                        .mapToObj(value -> bytes(DoubleType.DOUBLE, value)))
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(LongStream.of(Long.MIN_VALUE, -101, -100, -99, 0, 99, 100, 101, Long.MAX_VALUE - 1, Long.MAX_VALUE)
                        .mapToObj(value -> bytes(LongType.LONG, value)))
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void equalValuesOfOtherTypesHaveTheSameBytes() {
        assertThat(bytes(IntegerType.INTEGER, 100))
                .isEqualTo(bytes(DoubleType.DOUBLE, 100.0))
                .isEqualTo(bytes(new DecimalType(30, 2), new BigDecimal("100.00")));
        assertThat(bytes(DoubleType.DOUBLE, 0.1)).isEqualTo(bytes(new DecimalType(5, 2), new BigDecimal("0.10")));
        assertThat(bytes(DoubleType.DOUBLE, -0.0)).isEqualTo(bytes(LongType.LONG, 0L));
        LocalDate day = LocalDate.of(2026, 1, 2);
        assertThat(bytes(DateType.DATE, day)).isEqualTo(bytes(TimestampNTZType.TIMESTAMP_NTZ, day.atStartOfDay()));
    }
}
