package dev.silt.columnar.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.io.DiscardingOutputFile;
import dev.silt.columnar.io.LocalOutputFile;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.parquet.write.ParquetOptions;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.parquet.write.WrittenFile;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.sort.Sorter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Null and constant columns keep their values, and their lack of size, wherever rows go. */
class ConstantColumnsTest {
    private final Resources resources = Resources.defaults();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        resources.close();
    }

    @Test
    void constantsAmongOtherRowsAreWrittenAsParquetJavaReadsThem() throws IOException {
        for (int seed = 0; seed < 60; seed++) {
            RandomData data = new RandomData(seed);
            StructType schema = data.schema(seed % 4);
            List<Batch> batches = withConstants(data, schema);
            ParquetOptions options =
                    ParquetOptions.defaults().withDataPageV2(seed % 3 == 0).withRows(50 << (seed % 5), 8 << (seed % 4));
            Path path = write(schema, batches, options);

            List<Object> expected = Rows.of(batches);
            assertThat(ParquetJava.read(path, schema)).as("seed " + seed).isEqualTo(expected);
            assertThat(Rows.of(ParquetReader.open(BytesFile.of(path), resources)))
                    .as("seed " + seed)
                    .isEqualTo(expected);
            Path foreign = ParquetJavaWriter.writeRandomly(folder.resolve("foreign"), schema, batches, data.random());
            assertThat(Rows.of(ParquetReader.open(BytesFile.of(foreign), schema, resources)))
                    .as("seed " + seed)
                    .isEqualTo(expected);
        }
    }

    @Test
    void constantsAmongOtherRowsAreJoinedSortedAndSpilled() {
        for (int seed = 0; seed < 60; seed++) {
            RandomData data = new RandomData(seed);
            StructType schema = data.schema(seed % 4);
            List<Batch> batches = withConstants(data, schema);
            List<Object> expected = new ArrayList<>(Rows.of(batches));
            assertThat(Rows.of(Concat.batches(schema, batches)))
                    .as("seed " + seed)
                    .isEqualTo(expected);

            StructType keyed = new StructType().add("row", schema).add("key", LongType.LONG);
            List<Object> sorted = new ArrayList<>();
            try (Sorter sorter = new Sorter(
                    keyed, List.of(SortKey.ascending(ColumnPath.of("key"))), 4096L << (seed % 10), resources)) {
                long first = 0;
                for (Batch batch : batches) {
                    long[] keys = LongStream.range(first, first + batch.size())
                            .map(row -> -row)
                            .toArray();
                    sorter.add(Slice.of(Batch.of(keyed, batch.asStruct(), LongVector.of(LongType.LONG, keys))
                            .asStruct()));
                    first += batch.size();
                }
                sorter.drain(
                        rows -> sorted.addAll(Rows.of(rows.field(0).vector()).subList(rows.from(), rows.to())));
            }
            Collections.reverse(expected);
            assertThat(sorted).as("seed " + seed).isEqualTo(expected);
        }
    }

    @Test
    void aMillionRowsOfConstantsTakeNoRoomInABatchAFileOrASort() throws IOException {
        int rows = 1 << 20;
        StructType inner = new StructType().add("list", new ArrayType(new ArrayType(LongType.LONG, true), true));
        StructType schema = new StructType()
                .add("number", LongType.LONG)
                .add("text", StringType.STRING)
                .add("nested", inner);
        Batch batch = Batch.of(
                schema,
                Vector.repeat(LongType.LONG, 7L, rows),
                Vector.repeat(StringType.STRING, "seven", rows),
                Vector.repeat(inner, null, rows));
        Path path = write(schema, List.of(batch), ParquetOptions.defaults());
        assertThat(path.toFile().length()).isLessThan(1000);

        List<Batch> results = new ArrayList<>(List.of(batch));
        try (ParquetReader reader = ParquetReader.open(BytesFile.of(path), resources);
                Sorter sorter =
                        new Sorter(schema, List.of(SortKey.ascending(ColumnPath.of("text"))), 8 << 20, resources)) {
            for (Batch read = reader.next(); read != null; read = reader.next()) {
                sorter.add(Slice.of(read.asStruct()));
            }
            assertThat(sorter.hasSpilled()).isTrue();
            sorter.drain(sorted -> results.add(
                    Gather.range(new Batch((StructVector) sorted.vector(), null), sorted.from(), sorted.to())));
        }
        assertThat(results.stream().mapToInt(Batch::size).sum()).isEqualTo(2 * rows);
        for (Batch result : results) {
            assertThat(result.columns()).allMatch(Vector::isConstant);
            assertThat(result.row(result.size() - 1).values()).containsExactly(7L, "seven", null);
        }
    }

    @Test
    void aFooterOfManyColumnChunksKeepsItsPageIndex() throws IOException {
        StructType schema = new StructType(IntStream.range(0, 200)
                .mapToObj(column -> new StructField("c" + column, LongType.LONG, true))
                .toList());
        List<Vector> columns = IntStream.range(0, 200)
                .<Vector>mapToObj(column -> LongVector.of(
                        LongType.LONG, LongStream.range(column, column + 600).toArray()))
                .toList();
        List<Batch> batches = List.of(new Batch(schema, 600, columns));
        Path path = write(schema, batches, ParquetOptions.defaults().withRows(10, 5));

        assertThat(Rows.of(ParquetReader.open(BytesFile.of(path), resources))).isEqualTo(Rows.of(batches));
        try (ParquetFileReader reader = ParquetFileReader.open(new org.apache.parquet.io.LocalInputFile(path))) {
            ColumnChunkMetaData last = reader.getRowGroups()
                    .get(reader.getRowGroups().size() - 1)
                    .getColumns()
                    .get(199);
            assertThat(reader.readOffsetIndex(last).getOffset(0)).isEqualTo(last.getFirstDataPageOffset());
            List<ByteBuffer> maxima = reader.readColumnIndex(last).getMaxValues();
            assertThat(maxima.get(maxima.size() - 1)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .getLong(0))
                    .isEqualTo(199 + 599);
        }
    }

    @Test
    void aFileEndsBeforeItsFooterOutgrowsTheWritersMemory() {
        StructType schema = new StructType(IntStream.range(0, 100)
                .mapToObj(column -> new StructField("c".repeat(2000) + column, LongType.LONG, true))
                .toList());
        Batch nulls = new Batch(schema, 1000, Collections.nCopies(100, Vector.repeat(LongType.LONG, null, 1000)));
        try (ParquetWriter writer = new ParquetWriter(
                new WriteSchema(schema),
                ParquetOptions.defaults().withRows(8, 8),
                1L << 40,
                8 << 20,
                resources.workers(),
                DiscardingOutputFile::new)) {
            writer.write(Slice.of(nulls.asStruct()));
            List<WrittenFile> files = writer.finish();

            assertThat(files).hasSize(2).allMatch(file -> file.bytes() < 24 << 20);
            assertThat(files.get(0).rows() + files.get(1).rows()).isEqualTo(1000);
        }
    }

    /** Random batches, in which some columns have one of the first two values, always or now and then. */
    private static List<Batch> withConstants(RandomData data, StructType schema) {
        Random random = data.random();
        Batch first = Concat.batches(schema, data.batches(schema, 2));
        List<Batch> batches = new ArrayList<>();
        for (Batch batch : data.batches(schema, 400)) {
            List<Vector> columns = new ArrayList<>(batch.columns());
            for (int i = 0; i < columns.size(); i++) {
                int choice = i % 2 == 0 ? i / 2 % 3 : random.nextInt(4);
                if (choice == 2 && schema.at(i).isNullable()) {
                    columns.set(i, Vector.repeat(schema.at(i).getDataType(), null, batch.size()));
                } else if (choice < 2) {
                    columns.set(
                            i, Gather.range(first, choice, choice + 1).column(i).repeated(batch.size()));
                }
            }
            batches.add(new Batch(schema, batch.size(), columns));
        }
        return batches;
    }

    private Path write(StructType schema, List<Batch> batches, ParquetOptions options) throws IOException {
        Path path = Files.createTempDirectory(folder, "t").resolve("f.parquet");
        ParquetWriter.writeAll(BatchSource.of(schema, batches), new LocalOutputFile(path), options, resources);
        return path;
    }
}
