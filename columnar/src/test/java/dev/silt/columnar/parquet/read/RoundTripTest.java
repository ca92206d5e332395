package dev.silt.columnar.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.io.LocalOutputFile;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.parquet.write.ParquetOptions;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.parquet.format.Encoding;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RoundTripTest {
    private final Resources resources = Resources.defaults();

    @TempDir
    Path folder;

    @Test
    void readsWhatParquetJavaWritesWithAnySettings() throws IOException {
        for (int seed = 0; seed < 150; seed++) {
            RandomData data = new RandomData(seed).withNotNullInCollections();
            StructType schema = data.schema(seed % 4);
            List<Batch> batches = data.batches(schema, data.random().nextInt(seed % 10 == 0 ? 3000 : 400));
            Path path = ParquetJavaWriter.writeRandomly(folder.resolve("f"), schema, batches, data.random());

            assertThat(Rows.of(ParquetReader.open(BytesFile.of(path), schema, resources)))
                    .as("seed " + seed)
                    .isEqualTo(Rows.of(batches));
            assertThat(Rows.of(readKept(path, schema))).as("seed " + seed).isEqualTo(Rows.of(batches));
        }
    }

    @Test
    void bothReadersReadWhatSiltWrites() throws IOException {
        for (int seed = 0; seed < 100; seed++) {
            RandomData data = new RandomData(seed).withNotNullInCollections();
            StructType schema = data.schema(seed % 4);
            List<Batch> batches = data.batches(schema, data.random().nextInt(seed % 10 == 0 ? 3000 : 400));
            ParquetOptions options = ParquetOptions.defaults()
                    .withPlainEncodings(seed % 5 == 0)
                    .withDataPageV2(seed % 3 == 0)
                    .withRows(
                            100 << data.random().nextInt(6), 8 << data.random().nextInt(8));
            Path path = write(folder.resolve("f" + seed), schema, batches, options);

            List<Object> expected = Rows.of(batches);
            assertThat(ParquetJava.read(path, schema)).as("seed " + seed).isEqualTo(expected);
            assertThat(Rows.of(ParquetReader.open(BytesFile.of(path), resources)))
                    .as("seed " + seed)
                    .isEqualTo(expected);
        }
    }

    @Test
    void batchesMayEndInsidePagesAndWindows() throws IOException {
        for (int seed = 0; seed < 3; seed++) {
            RandomData data = new RandomData(seed).withNotNullInCollections();
            StructType schema = data.schema(seed % 3);
            List<Batch> batches = data.batches(schema, 40_000);
            Path path = write(
                    folder.resolve("f" + seed),
                    schema,
                    batches,
                    ParquetOptions.defaults().withRows(1 << 20, 7001));

            assertThat(ParquetJava.read(path, schema)).as("seed " + seed).isEqualTo(Rows.of(batches));

            assertThat(Rows.of(ParquetInput.of(List.of(path)).open(null, resources.withBudget(1 << 18))))
                    .as("seed " + seed)
                    .isEqualTo(Rows.of(batches));
        }
    }

    @Test
    void rowsSurviveRowGroupsOfManyStripesAndStripesThatAreCutAgain() throws IOException {
        StructType schema = new StructType().add("key", StringType.STRING).add("n", LongType.LONG);
        Random random = new Random(1);
        List<Batch> batches = new ArrayList<>();
        for (int batch = 0; batch < 60; batch++) {
            // The rows go from a few values to many and back, so that predictions of their size miss both ways.
            int distinct = batch / 10 % 2 == 0 ? 5 : 1 << 30;
            batches.add(Batch.of(
                    schema,
                    Vector.of(
                            StringType.STRING,
                            random.ints(5000, 0, distinct)
                                    .mapToObj(key -> key == 0 ? null : "key " + key)
                                    .toList()),
                    Vector.of(
                            LongType.LONG,
                            random.ints(5000, 0, distinct)
                                    .mapToObj(n -> n == 1 ? null : (long) n * n)
                                    .toList())));
        }
        List<Path> paths = new ArrayList<>();
        Supplier<OutputFile> newFile = () -> {
            paths.add(folder.resolve("f" + paths.size()));
            return assertDoesNotThrow(() -> new LocalOutputFile(paths.get(paths.size() - 1)));
        };
        try (ParquetWriter writer = new ParquetWriter(
                new WriteSchema(schema),
                ParquetOptions.defaults().withRows(1 << 20, 4096),
                400_000,
                4 << 20,
                resources.workers(),
                newFile)) {
            batches.forEach(batch -> writer.write(Slice.of(batch.asStruct())));
            writer.finish();
        }

        List<Object> rows = new ArrayList<>();
        for (Path path : paths) {
            rows.addAll(ParquetJava.read(path, schema));
        }
        assertThat(paths).hasSizeGreaterThan(3);
        assertThat(rows).isEqualTo(Rows.of(batches));
    }

    @Test
    void aDictionaryThatNeverPaidLeavesNoPageBehindAndTheTextIsKeptInOneBatch() throws IOException {
        Random random = new Random(1);
        StructType schema = new StructType().add("text", StringType.STRING);
        // The repeats of the first page promise more than the later pages keep.
        List<String> texts = IntStream.range(0, 200_000)
                .mapToObj(row -> "a text that is long enough, " + (row < 4096 && row % 16 == 0 ? 0 : random.nextLong()))
                .toList();
        List<Batch> batches = List.of(Batch.of(schema, Vector.of(StringType.STRING, texts)));
        Path path = write(
                folder.resolve("f"), schema, batches, ParquetOptions.defaults().withRows(1 << 20, 4096));

        try (ParquetFile file = ParquetFile.open(BytesFile.of(path))) {
            assertThat(file.footer()
                            .getRow_groups()
                            .get(0)
                            .getColumns()
                            .get(0)
                            .getMeta_data()
                            .getEncodings())
                    .containsOnly(Encoding.RLE, Encoding.DELTA_BYTE_ARRAY);
        }
        assertThat(ParquetJava.read(path, schema)).isEqualTo(Rows.of(batches));
        try (ParquetReader kept = readKept(path, schema)) {
            assertThat(Rows.of(kept.next())).isEqualTo(Rows.of(batches));
        }
    }

    private ParquetReader readKept(Path path, StructType schema) throws IOException {
        return ParquetReader.open(
                BytesFile.of(path),
                file -> new ReadRequest(schema, schema, null, column -> Bounds.UNKNOWN, true),
                resources);
    }

    static Path write(Path path, StructType schema, List<Batch> batches, ParquetOptions options) throws IOException {
        try (Resources resources = Resources.defaults();
                OutputFile file = new LocalOutputFile(path)) {
            ParquetWriter.writeAll(BatchSource.of(schema, batches), file, options, resources);
        }
        return path;
    }
}
