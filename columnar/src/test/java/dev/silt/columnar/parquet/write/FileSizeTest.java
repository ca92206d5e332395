package dev.silt.columnar.parquet.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileSizeTest {
    private static final long TARGET = 400_000;
    private static final StructType SCHEMA = new StructType()
            .add("id", LongType.LONG)
            .add("noise", LongType.LONG)
            .add("note", StringType.STRING);

    @ParameterizedTest
    @ValueSource(ints = {5_000, 1 << 20})
    void everyStreamedFileButTheLastIsWithinFivePercent(int rowGroupRows) {
        List<Long> sizes = write(400_000, false, rowGroupRows, batch -> 30);

        assertThat(sizes.subList(0, sizes.size() - 1)).hasSizeGreaterThan(4).allSatisfy(FileSizeTest::assertNearTarget);
    }

    @ParameterizedTest
    @ValueSource(ints = {5_000, 1 << 20})
    void sizesHoldWhenTheDataSuddenlyCompressesDifferently(int rowGroupRows) {
        List<Long> sizes = write(900_000, false, rowGroupRows, batch -> batch / 40 % 2 == 0 ? 1 : 62);

        assertThat(sizes.subList(0, sizes.size() - 1)).hasSizeGreaterThan(4).allSatisfy(FileSizeTest::assertNearTarget);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sizesHoldWhenAFileTakesManyStripes(boolean shifting) {
        List<Long> sizes = write(
                1_500_000, false, 1 << 20, batch -> !shifting ? 30 : batch / 70 % 2 == 0 ? 1 : 62, 4 * TARGET, 6 << 20);

        assertThat(sizes.subList(0, sizes.size() - 1))
                .hasSizeGreaterThan(3)
                .allSatisfy(size -> assertNearTarget(size / 4));
    }

    @Test
    void countedRowsAreSpreadOverEqualFiles() {
        for (int rows = 20_000; rows < 1_200_000; rows += rows / 4) {
            List<Long> sizes = write(rows, true, rows % 2 == 0 ? 9_000 : 1 << 20, batch -> 30);
            long smallest = Collections.min(sizes);

            assertThat(Collections.max(sizes))
                    .as("%d rows: %s", rows, sizes)
                    .isLessThan(Math.min(smallest * 108 / 100, TARGET * 135 / 100));
            if (sizes.size() > 1) {
                assertThat(smallest).isGreaterThan(TARGET / 2);
            }
            if (sizes.size() >= 10) {
                assertThat(sizes).allSatisfy(FileSizeTest::assertNearTarget);
            }
        }
    }

    @Test
    void filesStayEqualWhenTheirNumberIsACloseCall() {
        for (int rows = 690_000; rows < 760_000; rows += 4_000) {
            List<Long> sizes = write(rows, true, 9_000, batch -> 29 + batch % 3);

            assertThat(Collections.max(sizes))
                    .as("%d rows: %s", rows, sizes)
                    .isLessThan(Collections.min(sizes) * 108 / 100);
            assertThat(sizes).hasSizeBetween(9, 10);
        }
    }

    @Test
    void aRowLargerThanTheTargetGetsAFileOfItsOwn() {
        StructType schema = new StructType().add("blob", BinaryType.BINARY);
        byte[] blob = new byte[5_000];
        new Random(1).nextBytes(blob);
        try (Resources resources = Resources.defaults();
                ParquetWriter writer = new ParquetWriter(
                        new WriteSchema(schema),
                        ParquetOptions.defaults(),
                        1_000,
                        1 << 20,
                        resources.workers(),
                        MemoryFile::new)) {
            writer.write(Slice.of(
                    Batch.of(schema, Vector.repeat(BinaryType.BINARY, blob, 3)).asStruct()));

            assertThat(writer.finish()).extracting(WrittenFile::rows).containsExactly(1L, 1L, 1L);
        }
    }

    private static void assertNearTarget(long size) {
        assertThat(size).isBetween(TARGET * 95 / 100, TARGET * 105 / 100);
    }

    private static List<Long> write(int rows, boolean counted, int rowGroupRows, IntUnaryOperator noiseBits) {
        return write(rows, counted, rowGroupRows, noiseBits, TARGET, 64 << 20);
    }

    private static List<Long> write(
            int rows, boolean counted, int rowGroupRows, IntUnaryOperator noiseBits, long target, long memory) {
        Random random = new Random(rows);
        List<MemoryFile> files = new ArrayList<>();
        Supplier<OutputFile> newFile = () -> {
            files.add(new MemoryFile());
            return files.get(files.size() - 1);
        };
        ParquetOptions options = ParquetOptions.defaults().withRows(rowGroupRows, 4096);
        try (Resources resources = Resources.defaults();
                ParquetWriter writer = new ParquetWriter(
                        new WriteSchema(SCHEMA), options, target, memory, resources.workers(), newFile)) {
            if (counted) {
                writer.expectRows(rows);
            }
            for (int first = 0; first < rows; first += 3_000) {
                int size = Math.min(3_000, rows - first);
                Vector ids = LongVector.of(
                        LongType.LONG, LongStream.range(first, first + size).toArray());
                Vector noise = LongVector.of(
                        LongType.LONG,
                        random.longs(size, 0, 1L << noiseBits.applyAsInt(first / 3_000))
                                .toArray());
                Vector notes = Vector.of(
                        StringType.STRING,
                        random.ints(size, 0, 500).mapToObj(n -> "note " + n).toList());
                writer.write(Slice.of(Batch.of(SCHEMA, ids, noise, notes).asStruct()));
            }
            List<WrittenFile> written = writer.finish();

            assertThat(written.stream().mapToLong(WrittenFile::rows).sum()).isEqualTo(rows);
            assertThat(files).allMatch(file -> file.finished);
            assertThat(written.stream().map(WrittenFile::bytes))
                    .isEqualTo(files.stream().map(MemoryFile::size).toList());
        }
        return files.stream().map(MemoryFile::size).toList();
    }
}
