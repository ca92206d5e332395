package dev.silt.columnar.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.io.LocalInputFile;
import dev.silt.columnar.io.LocalOutputFile;
import dev.silt.columnar.parquet.write.ParquetOptions;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.sort.Sorter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.StructBuilder;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.format.CompressionCodec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that are larger than a page or a spilled block, among small ones. */
class LargeRowsTest {
    private static final StructType SCHEMA = new StructType()
            .add("id", LongType.LONG)
            .add("text", StringType.STRING)
            .add("texts", new ArrayType(StringType.STRING, true));

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"ZSTD, false", "ZSTD, true", "SNAPPY, false", "LZ4_RAW, true", "GZIP, false", "UNCOMPRESSED, false"})
    void parquetJavaAndSiltReadThem(CompressionCodec codec, boolean v2) throws IOException {
        Batch rows = rows(LongStream.range(0, 300));
        Path path = folder.resolve("rows.parquet");
        try (Resources resources = Resources.defaults().withBudget(32 << 20);
                LocalOutputFile file = new LocalOutputFile(path)) {
            ParquetWriter.writeAll(
                    BatchSource.of(SCHEMA, List.of(rows)),
                    file,
                    ParquetOptions.defaults().withCompression(codec, 3).withDataPageV2(v2),
                    resources);
            List<Object> read = new ArrayList<>();
            try (ParquetReader reader = ParquetReader.open(new LocalInputFile(path), resources)) {
                for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                    read.addAll(comparable(Slice.of(batch.asStruct())));
                }
            }
            // The lists are not given to AssertJ, which would print them.
            assertThat(read.equals(comparable(Slice.of(rows.asStruct())))).isTrue();
            assertThat(ParquetJava.read(path, SCHEMA).equals(read)).isTrue();
        }
    }

    @Test
    void aSortThatSpillsMovesThemOneAtATime() {
        List<Object> sorted = new ArrayList<>();
        try (Resources resources = Resources.defaults();
                Sorter sorter =
                        new Sorter(SCHEMA, List.of(SortKey.ascending(ColumnPath.of("id"))), 4 << 20, resources)) {
            sorter.add(Slice.of(
                    rows(LongStream.range(0, 500).map(row -> row * 7 % 500)).asStruct()));
            sorter.drain(part -> {
                assertThat(part.size() == 1 || part.bytes() < 1 << 20).isTrue();
                sorted.addAll(comparable(part));
            });
        }
        assertThat(sorted.equals(
                        comparable(Slice.of(rows(LongStream.range(0, 500)).asStruct()))))
                .isTrue();
    }

    @Test
    void aLongDictionaryEntryCountsForEachRowThatHasIt() {
        BytesVector dictionary =
                (BytesVector) Vector.of(StringType.STRING, List.of("x".repeat(1_000_000), "a", "b", "c"));
        assertThat(dictionary.select(3, new int[] {0, 0, 1}, null).bytes(0, 3)).isBetween(2_000_000L, 2_000_100L);
    }

    private static List<Object> comparable(Slice rows) {
        return IntStream.range(rows.from(), rows.to())
                .mapToObj(row -> Rows.comparable(rows.vector().get(row)))
                .toList();
    }

    private static Batch rows(LongStream ids) {
        StructBuilder rows = new StructBuilder(SCHEMA, 0);
        ids.forEach(id -> {
            rows.field(0).appendObject(id);
            rows.field(1)
                    .appendObject(
                            id % 200 == 150 ? (id + "é").repeat(1_100_000) : id % 7 == 0 ? null : "text " + id % 3);
            rows.field(2)
                    .appendObject(
                            id % 250 == 99
                                    ? Arrays.asList("a".repeat(3_000_000), null, "", "b".repeat(3_000_000))
                                    : id % 5 == 0 ? null : List.of("x", "y" + id));
            rows.endStruct();
        });
        return new Batch(rows.build(), null);
    }
}
