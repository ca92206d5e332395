package dev.silt.columnar.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.io.LocalInputFile;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pages above the budget's share, written by parquet-java with a whole column in each. */
class StreamedPagesTest {
    private static final int ROWS = 90;
    private static final int NUMBERS_PER_ROW = 9000;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "SNAPPY, PARQUET_1_0, true",
        "SNAPPY, PARQUET_2_0, false",
        "ZSTD, PARQUET_1_0, false",
        "LZ4_RAW, PARQUET_2_0, true",
        "LZ4, PARQUET_1_0, false",
        "GZIP, PARQUET_1_0, false",
        "UNCOMPRESSED, PARQUET_2_0, false"
    })
    void pagesLargerThanTheBudgetAreReadInSmallBatches(
            CompressionCodecName codec, WriterVersion version, boolean dictionary) throws IOException {
        int row = 0;
        try (Resources resources = Resources.defaults().withBudget(16 << 20);
                ParquetReader reader =
                        ParquetReader.open(new LocalInputFile(write(codec, version, dictionary)), resources)) {
            for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                assertThat(batch.bytes()).isLessThan(4 << 20);
                ListVector numbers = (ListVector) batch.column("numbers");
                for (int i = 0; i < batch.size(); i++, row++) {
                    assertThat((byte[]) batch.column("value").get(i)).isEqualTo(row % 10 == 3 ? null : value(row));
                    assertThat(Arrays.copyOfRange(
                                    ((LongVector) numbers.elements()).values(),
                                    numbers.offsets()[i],
                                    numbers.offsets()[i + 1]))
                            .isEqualTo(numbers(row));
                }
            }
        }
        assertThat(row).isEqualTo(ROWS);
    }

    @Test
    void damageAtTheEndOfAStreamedPageIsFoundBeforeItsFirstRow() throws IOException {
        Path path = write(CompressionCodecName.UNCOMPRESSED, WriterVersion.PARQUET_1_0, false);
        byte[] bytes = Files.readAllBytes(path);
        bytes[6 << 20]++;
        Files.write(path, bytes);
        try (Resources resources = Resources.defaults().withBudget(16 << 20);
                ParquetReader reader = ParquetReader.open(new LocalInputFile(path), resources)) {
            assertThatThrownBy(reader::next)
                    .hasMessageContaining("column \"value\"")
                    .hasMessageContaining("a page fails its checksum");
        }
    }

    private Path write(CompressionCodecName codec, WriterVersion version, boolean dictionary) throws IOException {
        List<Consumer<Group>> rows = new ArrayList<>();
        for (int i = 0; i < ROWS; i++) {
            int row = i;
            rows.add(group -> {
                if (row % 10 != 3) {
                    group.add("value", Binary.fromConstantByteArray(value(row)));
                }
                Arrays.stream(numbers(row)).forEach(number -> group.add("numbers", number));
            });
        }
        return ParquetJavaWriter.write(
                folder.resolve("pages.parquet"),
                "optional binary value; repeated int64 numbers;",
                builder -> builder.withCompressionCodec(codec)
                        .withWriterVersion(version)
                        .withDictionaryEncoding(false)
                        .withDictionaryEncoding("value", dictionary)
                        .withDictionaryPageSize(64 << 20)
                        .withPageSize(64 << 20),
                rows);
    }

    /** Random bytes, runs and repeats, so that a codec uses each of its forms. The last rows repeat the first. */
    private static byte[] value(int row) {
        Random random = new Random(row % 70);
        byte[] value = new byte[80_000 + random.nextInt(40_000)];
        random.nextBytes(value);
        Arrays.fill(value, 0, 9000, (byte) 7);
        for (int at = 20_000; at < 70_000; at += 100) {
            System.arraycopy(value, at - 1 - random.nextInt(5000), value, at, random.nextInt(90));
        }
        return value;
    }

    private static long[] numbers(int row) {
        return new Random(row).longs(NUMBERS_PER_ROW + row).toArray();
    }
}
