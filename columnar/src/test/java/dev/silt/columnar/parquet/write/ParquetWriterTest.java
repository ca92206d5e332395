package dev.silt.columnar.parquet.write;

import static dev.silt.columnar.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.SortingColumn;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetWriterTest {
    private final MemoryFile file = new MemoryFile();

    @Test
    void boundsHoldEveryValueAndAreExactForNumbers() {
        for (int seed = 0; seed < 400; seed++) {
            RandomData data = new RandomData(seed);
            DataType type = data.primitiveType();
            Vector values = data.vector(type, true, 1 + data.random().nextInt(300));
            List<Object> present = IntStream.range(0, values.size())
                    .mapToObj(values::get)
                    .filter(Objects::nonNull)
                    .toList();
            Comparator<Object> order = (left, right) -> Order.compareValues(type, left, right);

            Bounds bounds = bounds(values);

            assertThat(bounds.nulls()).isEqualTo(values.nullCount());
            if (present.isEmpty() || present.contains(Double.NaN) || present.contains(Float.NaN)) {
                assertThat(bounds.min()).isNull();
                assertThat(bounds.max()).isNull();
            } else {
                int slack = type instanceof StringType ? Integer.MAX_VALUE : 0;
                assertThat(order.compare(Collections.min(present, order), bounds.min()))
                        .as("seed %d", seed)
                        .isBetween(0, slack);
                assertThat(order.compare(bounds.max(), Collections.max(present, order)))
                        .as("seed %d", seed)
                        .isBetween(0, slack);
            }
        }
    }

    @Test
    void eachPageOfOrderedRowsHasItsOwnBoundsThoughTheyShareADictionary() throws IOException {
        List<String> values = IntStream.range(0, 8000)
                .mapToObj(row -> "a long common prefix " + (100 + row / 100))
                .toList();
        write(
                Batch.of(new StructType().add("c", StringType.STRING), Vector.of(StringType.STRING, values)),
                ParquetOptions.defaults().withRows(8000, 2000));

        assertThat(encodings()).containsExactly(Encoding.PLAIN_DICTIONARY);
        assertThat(file.columnIndex().getMin_values())
                .extracting(bound -> StandardCharsets.UTF_8.decode(bound).toString())
                .containsExactly(values.get(0), values.get(2000), values.get(4000), values.get(6000));
    }

    @Test
    void largeDictionariesInEveryColumnDoNotGrowAheadOfTheMemory() {
        long memory = 33 << 20;
        Random random = new Random(1);
        StructType schema = new StructType();
        for (int column = 0; column < 16; column++) {
            schema = schema.add("c" + column, LongType.LONG);
        }
        try (Workers workers = new Workers(Runnable::run, 1, () -> false);
                ParquetWriter writer = new ParquetWriter(
                        new WriteSchema(schema),
                        ParquetOptions.defaults(),
                        ParquetWriter.UNLIMITED,
                        memory,
                        workers,
                        MemoryFile::new)) {
            for (int batch = 0; batch < 24; batch++) {
                Vector[] columns = new Vector[schema.length()];
                Arrays.setAll(
                        columns,
                        column -> LongVector.of(
                                LongType.LONG,
                                random.longs(8192, 0, 200_000)
                                        .map(key -> key * key * 0x9e3779b97f4a7c15L)
                                        .toArray()));
                writer.write(Slice.of(Batch.of(schema, columns).asStruct()));

                assertThat(writer.heldBytes()).isLessThan(memory);
            }
        }
    }

    @Test
    void aZeroBoundIsNegativeBelowAndPositiveAbove() {
        assertThat(bounds(Vector.of(DoubleType.DOUBLE, List.of(0.0)))).isEqualTo(new Bounds(-0.0, 0.0, 0, 1, false));
        assertThat(bounds(Vector.of(FloatType.FLOAT, List.of(-0.0f)))).isEqualTo(new Bounds(-0.0f, 0.0f, 0, 1, false));
    }

    @Test
    void aNanLeavesNoBoundsInTheFooterOrThePageIndex() throws IOException {
        bounds(Vector.of(DoubleType.DOUBLE, List.of(1.0, Double.NaN)));

        var chunk = file.footer().getRow_groups().get(0).getColumns().get(0);
        assertThat(chunk.getMeta_data().getStatistics().isSetMax_value()).isFalse();
        assertThat(chunk.getMeta_data().getStatistics().isSetMin_value()).isFalse();
        assertThat(chunk.isSetColumn_index_offset()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "é", "ÿ", "\u007f", "\uD7FF", "😀", "\uDBFF\uDFFF"})
    void aShortenedMaximumIsTextAboveTheValue(String character) {
        String value = "x" + character.repeat(200);

        String max =
                (String) bounds(Vector.of(StringType.STRING, List.of(value))).max();

        assertThat(max).hasSizeLessThanOrEqualTo(64);
        assertThat(Order.compareValues(StringType.STRING, max, value)).isPositive();
    }

    @Test
    void emptyListsAndNullElementsAreNotNullLists() {
        Vector lists = Vector.of(
                new ArrayType(IntegerType.INTEGER, true), Arrays.asList(List.of(), Arrays.asList(null, 1), null));

        assertThat(bounds(lists)).isEqualTo(new Bounds(null, null, 1, 3, false));
    }

    @Test
    void aNullInARequiredFieldIsRefused() {
        StructType schema = new StructType().add("s", new StructType().add("x", IntegerType.INTEGER, false));
        Batch batch = Rows.batch(schema, row(Map.of("x", 1)), row(Map.of()));

        assertThatThrownBy(() -> write(batch, ParquetOptions.defaults()))
                .isInstanceOf(SiltException.class)
                .hasMessageContaining("\"s.x\" has a null");
        assertThat(file.finished).isFalse();
    }

    @Test
    void eachColumnGetsTheEncodingThatSuitsIt() throws IOException {
        write(mixedColumns(), ParquetOptions.defaults());

        assertThat(encodings())
                .containsExactly(
                        Encoding.DELTA_BINARY_PACKED,
                        Encoding.PLAIN_DICTIONARY,
                        Encoding.PLAIN,
                        Encoding.DELTA_BYTE_ARRAY);
    }

    @ParameterizedTest
    @CsvSource({"'', 16", "https://example.org/catalog/item/, 16"})
    void onlyTheBytesThatDifferBetweenNeighboursAreStored(String prefix, int ownBytes) throws IOException {
        List<String> values = new Random(1)
                .longs(10_000)
                .mapToObj(id -> prefix + HexFormat.of().toHexDigits(id))
                .toList();
        Batch batch = Batch.of(new StructType().add("c", StringType.STRING), Vector.of(StringType.STRING, values));

        WrittenFile written = write(batch, ParquetOptions.defaults().withCompression(CompressionCodec.UNCOMPRESSED, 0));

        assertThat(encodings()).containsExactly(Encoding.DELTA_BYTE_ARRAY);
        assertThat(written.bytes()).isLessThan((ownBytes + 2L) * values.size());
    }

    @Test
    void plainEncodingsLeaveOutTheDeltaOnes() throws IOException {
        write(mixedColumns(), ParquetOptions.defaults().withPlainEncodings(true));

        assertThat(encodings())
                .containsExactly(Encoding.PLAIN, Encoding.PLAIN_DICTIONARY, Encoding.PLAIN, Encoding.PLAIN);
    }

    @Test
    void theFooterStatesTheSortOrder() throws IOException {
        write(
                mixedColumns(),
                ParquetOptions.defaults()
                        .withSortedBy(List.of(
                                SortKey.ascending(ColumnPath.of("rising")),
                                new SortKey(ColumnPath.of("unique"), true, false))));

        assertThat(file.footer().getRow_groups().get(0).getSorting_columns())
                .containsExactly(new SortingColumn(0, false, true), new SortingColumn(3, true, false));
    }

    private static Batch mixedColumns() {
        int rows = 200_000;
        Random random = new Random(1);
        double[] places = random.doubles(20_000).toArray();
        StructType schema = new StructType()
                .add("rising", LongType.LONG)
                .add("repeating", DoubleType.DOUBLE)
                .add("noise", DoubleType.DOUBLE)
                .add("unique", StringType.STRING);
        return Batch.of(
                schema,
                LongVector.of(LongType.LONG, LongStream.range(0, rows).toArray()),
                LongVector.ofDoubles(
                        random.ints(rows, 0, places.length)
                                .mapToDouble(i -> places[i])
                                .toArray(),
                        null),
                LongVector.ofDoubles(random.doubles(rows).toArray(), null),
                Vector.of(
                        StringType.STRING,
                        random.longs(rows).mapToObj(Long::toHexString).toList()));
    }

    private List<Encoding> encodings() throws IOException {
        return file.footer().getRow_groups().get(0).getColumns().stream()
                .flatMap(chunk -> chunk.getMeta_data().getEncodings().stream())
                .filter(encoding -> encoding != Encoding.RLE)
                .toList();
    }

    private Bounds bounds(Vector values) {
        Batch batch = Batch.of(new StructType().add("c", values.type()), values);
        return write(batch, ParquetOptions.defaults().withRows(100, 30))
                .columns()
                .get(ColumnPath.of("c"));
    }

    private WrittenFile write(Batch batch, ParquetOptions options) {
        try (Resources resources = Resources.defaults()) {
            return ParquetWriter.writeAll(BatchSource.of(batch.schema(), List.of(batch)), file, options, resources);
        }
    }
}
