package dev.silt.table.write;

import static dev.silt.columnar.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.parquet.read.ParquetReader;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableWriterTest {
    private static final StructType SCHEMA = new StructType()
            .add("id", LongType.LONG)
            .add("part", IntegerType.INTEGER)
            .add("key", StringType.STRING);

    @TempDir
    Path folder;

    @TempDir
    Path spillFolder;

    private long budget = 1 << 30;

    @ParameterizedTest
    @CsvSource({
        "1073741824, 3, false",
        "1073741824, 3, true",
        "1073741824, 100, false",
        "1073741824, 100, true",
        "300000, 20, false",
        "300000, 20, true",
        "30000000, 1, true"
    })
    void everyRowLandsInItsPartitionInOrder(long memory, int partitions, boolean sorted) {
        budget = memory;
        List<Batch> batches = batches(30_000, partitions);
        TableMetadata metadata = TableMetadata.create(
                SCHEMA, List.of("part"), sorted ? Map.of("silt.sortBy", "part, KEY DESC") : Map.of(), 0);

        List<DataFile> files = write(metadata, BatchSource.of(SCHEMA, batches));

        Map<String, List<Object>> expected = new HashMap<>();
        Stream<Map<String, Object>> rows = batches.stream()
                .flatMap(batch -> IntStream.range(0, batch.size()).mapToObj(batch::row));
        (sorted ? rows.sorted(Comparator.comparing(row -> (String) row.get("key"), Comparator.reverseOrder())) : rows)
                .forEach(row -> expected.computeIfAbsent(row.remove("part").toString(), unused -> new ArrayList<>())
                        .add(row));
        assertThat(files).hasSize(partitions);
        for (DataFile file : files) {
            assertThat(read(file)).isEqualTo(expected.get(file.partitionValues().get("part")));
        }
        assertThat(spillFolder).isEmptyDirectory();
    }

    @Test
    void tooManyPartitionsAreRefusedWithAdviceAndNoFile() {
        TableMetadata metadata = TableMetadata.create(SCHEMA, List.of("id"), Map.of(), 0);

        assertThatThrownBy(() -> write(metadata, BatchSource.of(SCHEMA, batches(20_400, 1))))
                .hasMessageContaining("more than 10000 partitions of id")
                .hasMessageContaining("sort or Z-order")
                .hasMessageContaining("silt.maxPartitionsPerWrite");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aSourceThatFailsLateLeavesNoFile() {
        budget = 200_000;
        TableMetadata metadata =
                TableMetadata.create(SCHEMA, List.of("part"), Map.of("delta.targetFileSize", "10kb"), 0);
        List<Batch> batches = batches(60_000, 3);
        Iterable<Batch> failing = () -> Stream.concat(batches.stream(), Stream.<Batch>generate(() -> {
                    assertThat(folder).isNotEmptyDirectory();
                    throw new SiltException("broken input");
                }))
                .iterator();

        assertThatThrownBy(() -> write(metadata, BatchSource.of(SCHEMA, failing)))
                .hasMessage("broken input");
        assertThat(folder).isEmptyDirectory();
        assertThat(spillFolder).isEmptyDirectory();
    }

    @Test
    void statisticsAreExactForNumbersAndWidenedForTimesAndLongStrings() {
        StructType schema = new StructType()
                .add("n", new DecimalType(18, 0))
                .add("inf", DoubleType.DOUBLE)
                .add("nan", FloatType.FLOAT)
                .add("at", TimestampType.TIMESTAMP)
                .add("s", new StructType().add("text", StringType.STRING))
                .add("list", new ArrayType(IntegerType.INTEGER, true))
                .add("flag", BooleanType.BOOLEAN);
        Batch batch = Rows.batch(
                schema,
                row(
                        new BigDecimal("999999999999999999"),
                        1.0,
                        1.0f,
                        Instant.parse("1969-12-31T23:59:59.000902Z"),
                        Map.of("text", "a".repeat(1 << 20)),
                        List.of(),
                        true),
                row(null, Double.POSITIVE_INFINITY, Float.NaN, null, null, Collections.singletonList(null), false));

        String statistics = write(
                        TableMetadata.create(schema, List.of(), Map.of(), 0), BatchSource.of(schema, List.of(batch)))
                .get(0)
                .statistics();

        assertThat(statistics).isEqualTo("""
                {"numRecords":2,\
                "minValues":{"n":999999999999999999,"at":"1969-12-31T23:59:59.000Z","s":{"text":"%s"}},\
                "maxValues":{"n":999999999999999999,"at":"1969-12-31T23:59:59.001Z","s":{"text":"%s"}},\
                "nullCount":{"n":1,"inf":0,"nan":0,"at":1,"s":{"text":1},"list":0,"flag":0}}""".formatted("a".repeat(64), "a".repeat(63) + "b"));
    }

    @Test
    void statisticsFollowTheTablesChoiceOfColumnsAndItsSortOrder() {
        TableMetadata metadata = TableMetadata.create(
                SCHEMA, List.of(), Map.of("delta.dataSkippingNumIndexedCols", "1", "silt.sortBy", "key"), 0);
        TableMetadata named = metadata.withConfiguration(Map.of("delta.dataSkippingStatsColumns", "PART"));

        assertThat(write(metadata, BatchSource.of(SCHEMA, batches(5, 1))).get(0).statistics())
                .endsWith("\"nullCount\":{\"id\":0,\"key\":0}}");
        assertThat(write(named, BatchSource.of(SCHEMA, batches(5, 1))).get(0).statistics())
                .endsWith("\"nullCount\":{\"part\":0}}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "gzip", "lz4_raw", "uncompressed"})
    void theTablesCodecIsHonoured(String codec) {
        List<Batch> batches = batches(5_000, 2);
        TableMetadata metadata =
                TableMetadata.create(SCHEMA, List.of(), Map.of("delta.parquet.compression.codec", codec), 0);

        DataFile file = write(metadata, BatchSource.of(SCHEMA, batches)).get(0);

        assertThat(file.path()).doesNotContain("zstd");
        assertThat(read(file)).isEqualTo(Rows.of(batches));
    }

    private static List<Batch> batches(int rows, int partitions) {
        Random random = new Random(1);
        List<Batch> batches = new ArrayList<>();
        for (int first = 0; first < rows; first += 1_000) {
            batches.add(Rows.batch(
                    SCHEMA,
                    LongStream.range(first, Math.min(rows, first + 1_000))
                            .mapToObj(id -> row(id, random.nextInt(partitions), "k" + random.nextInt(700)))
                            .toArray(Object[][]::new)));
        }
        return batches;
    }

    private List<DataFile> write(TableMetadata metadata, BatchSource source) {
        try (Resources defaults = Resources.defaults()) {
            MemoryBudget memory = new MemoryBudget(budget);
            List<DataFile> files = TableWriter.write(
                    source,
                    WriteSpec.of(metadata),
                    Storage.at(folder.toString()),
                    new Resources(defaults.workers(), memory, spillFolder));
            assertThat(memory.available()).isEqualTo(budget);
            return files;
        }
    }

    private List<Object> read(DataFile file) {
        try (Resources resources = Resources.defaults()) {
            return Rows.of(
                    ParquetReader.open(Storage.at(folder.toString()).open(file.storagePath(), file.size()), resources));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
