package dev.silt.columnar.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Values;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ParquetReaderTest {
    private static final String SPARK = "org.apache.spark.";

    private final Resources resources = Resources.defaults();

    @TempDir
    Path folder;

    @Test
    void matchesNamesInAnyCaseFillsMissingColumnsAndWidens() throws IOException {
        Path path = write(
                "required int32 A; required int32 b; required float c; required int32 d (DATE); required int32 e (DECIMAL(5,1));",
                List.of(row -> row.append("A", 1)
                        .append("b", 2)
                        .append("c", 0.1f)
                        .append("d", 1)
                        .append("e", 15)));
        StructType schema = new StructType()
                .add("e", new DecimalType(30, 3))
                .add("a", LongType.LONG)
                .add("b", DoubleType.DOUBLE)
                .add("c", DoubleType.DOUBLE)
                .add("d", TimestampNTZType.TIMESTAMP_NTZ)
                .add("f", new ArrayType(StringType.STRING, true));

        assertThat(read(path, schema).get(0).row(0).values())
                .containsExactly(
                        new BigDecimal("1.500"), 1L, 2.0, (double) 0.1f, LocalDateTime.of(1970, 1, 2, 0, 0), null);
    }

    @Test
    void aFieldIdOutranksAName() throws IOException {
        Path path = write(
                "required int32 a = 1; required int32 b = 2;",
                List.of(row -> row.append("a", 10).append("b", 20)));
        StructType schema =
                new StructType().add("a", IntegerType.INTEGER, id(2)).add("b", IntegerType.INTEGER, id(3));

        assertThat(read(path, schema).get(0).row(0).values()).containsExactly(20, null);
    }

    @Test
    void aStructWhoseWantedFieldsAreAllMissingKeepsItsNulls() throws IOException {
        Path path = write("optional group s { optional int32 old; }", List.of(row -> row.addGroup(0), row -> {}));
        StructType schema = new StructType().add("s", new StructType().add("new", LongType.LONG));

        assertThat(Rows.of(read(path, schema).get(0).column(0)))
                .containsExactly(Collections.singletonMap("new", null), null);
    }

    @Test
    void aTypeThatWouldLoseValuesIsRefused() throws IOException {
        Path path = write("required int64 a;", List.of(row -> row.add(0, 1L)));

        assertThatThrownBy(() -> read(path, new StructType().add("a", IntegerType.INTEGER)))
                .hasMessage(
                        "Could not read data.parquet, column \"a\": the file has BIGINT values, which cannot be read as INT.");
    }

    @Test
    void convertsUnsignedIntegersAndTimeUnits() throws IOException {
        Path path = write(
                "required int32 a (UINT_8); required int32 b (UINT_32); required int64 c (UINT_64);"
                        + " required int64 d (TIMESTAMP(MILLIS,true)); required int64 e (TIMESTAMP(NANOS,false));",
                List.of(row -> row.append("a", 255)
                        .append("b", -1)
                        .append("c", -1L)
                        .append("d", -1L)
                        .append("e", -1L)));

        assertThat(read(path, null).get(0).row(0).values())
                .containsExactly(
                        (short) 255,
                        4_294_967_295L,
                        new BigDecimal("18446744073709551615"),
                        Instant.parse("1969-12-31T23:59:59.999Z"),
                        LocalDateTime.parse("1969-12-31T23:59:59.999999"));
    }

    @Test
    void aTypeThatDeltaLacksIsRefusedOnlyWhenAskedFor() throws IOException {
        Path path = write(
                "required int32 a; required int32 t (TIME(MILLIS,true));",
                List.of(row -> row.append("a", 1).append("t", 2)));

        assertThatThrownBy(() -> read(path, null))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("column \"t\": Delta has no type for Parquet's TIME");
        assertThat(Rows.of(read(path, new StructType().add("a", IntegerType.INTEGER))))
                .containsExactly(Map.of("a", 1));
    }

    @Test
    void rebasesSparksLegacyCalendar() throws IOException {
        List<LocalDate> dates = LocalDate.of(1, 1, 1)
                .datesUntil(LocalDate.of(1700, 1, 1))
                .filter(date ->
                        date.getYear() % 100 <= 1 || (date.getYear() == 1582 && date.getDayOfMonth() / 4 % 6 == 0))
                .filter(date -> date.getYear() != 1582 || date.getMonthValue() != 10)
                .toList();
        List<Consumer<Group>> rows = new ArrayList<>();
        for (LocalDate date : dates) {
            GregorianCalendar hybrid = new GregorianCalendar(TimeZone.getTimeZone("UTC"), Locale.ROOT);
            hybrid.clear();
            hybrid.set(date.getYear(), date.getMonthValue() - 1, date.getDayOfMonth());
            long millis = hybrid.getTimeInMillis();
            rows.add(row -> row.append("d", (int) (millis / 86_400_000))
                    .append("t", ParquetJavaWriter.int96(millis * 1000 + 7)));
        }
        Path path = write(
                "required int32 d (DATE); required int96 t;",
                builder -> builder.withExtraMetaData(Map.of(SPARK + "version", "2.4.8")),
                rows);

        assertThat(Rows.of(read(path, null)))
                .isEqualTo(dates.stream()
                        .map(date -> Map.of(
                                "d",
                                date,
                                "t",
                                date.atStartOfDay().plusNanos(7000).toInstant(ZoneOffset.UTC)))
                        .toList());
    }

    @Test
    void refusesAnAncientLegacyTimestampFromAnotherZone() throws IOException {
        Map<String, String> legacy =
                Map.of(SPARK + "version", "4.1.1", SPARK + "legacyDateTime", "", SPARK + "timeZone", "Europe/Paris");
        Path path = write(
                "required int64 t (TIMESTAMP(MICROS,true));",
                builder -> builder.withExtraMetaData(legacy),
                List.of(row -> row.add(0, Values.micros(Instant.parse("1850-01-01T00:00:00Z")))));

        assertThatThrownBy(() -> read(path, null))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContainingAll("column \"t\"", "legacy calendar", "Europe/Paris");
    }

    @Test
    void theBatchesOfAChunkShareItsDictionaryAndASmallFileTakesOneRequest() throws IOException {
        BytesFile file =
                BytesFile.of(write("optional binary s (STRING);", rows(100_000, (row, i) -> row.add(0, "v" + i % 7))));

        List<Batch> batches = drain(ParquetReader.open(file, resources));

        BytesVector dictionary = ((BytesVector) batches.get(0).column(0)).dictionary();
        assertThat(dictionary.size()).isEqualTo(7);
        assertThat(batches)
                .hasSizeGreaterThan(1)
                .allMatch(batch -> ((BytesVector) batch.column(0)).dictionary() == dictionary);
        assertThat(file.requests).hasValue(1);
    }

    @Test
    void aLargeRowGroupIsFetchedInWindows() throws IOException {
        BytesFile file = BytesFile.of(write(
                "required int64 a;",
                builder -> builder.withDictionaryEncoding(false),
                rows(500_000, (row, i) -> row.add(0, (long) i))));

        List<Batch> batches = drain(ParquetReader.open(file, resources.withBudget(4 << 20)));

        assertThat(batches.stream().mapToInt(Batch::size).sum()).isEqualTo(500_000);
        assertThat(file.largestRequest).hasValueLessThan(500_000);
        assertThat(file.requests).hasValueLessThan(25);
    }

    @ParameterizedTest
    @EnumSource(WriterVersion.class)
    void aBurstOfLargeValuesStillGivesSmallBatches(WriterVersion version) throws IOException {
        String large = "x".repeat(200_000);
        Path path = write(
                "required binary s (STRING);",
                builder -> builder.withWriterVersion(version)
                        .withDictionaryEncoding(false)
                        .withCompressionCodec(CompressionCodecName.ZSTD)
                        .withMinRowCountForPageSizeCheck(1)
                        .withMaxRowCountForPageSizeCheck(1),
                rows(60_200, (row, i) -> row.add(0, i >= 30_000 && i < 30_200 ? large + i : "s")));

        List<Batch> batches = read(path, null);

        assertThat(batches.stream().mapToInt(Batch::size).sum()).isEqualTo(60_200);
        assertThat(batches.stream().mapToLong(Batch::bytes).max().orElseThrow()).isLessThan(2L * Batch.TARGET_BYTES);
    }

    private static FieldMetadata id(long id) {
        return FieldMetadata.builder().putLong(WriteSchema.FIELD_ID, id).build();
    }

    private static List<Consumer<Group>> rows(int count, BiConsumer<Group, Integer> filler) {
        return IntStream.range(0, count)
                .<Consumer<Group>>mapToObj(i -> row -> filler.accept(row, i))
                .toList();
    }

    private Path write(String fields, List<Consumer<Group>> rows) throws IOException {
        return write(fields, builder -> {}, rows);
    }

    private Path write(String fields, Consumer<ExampleParquetWriter.Builder> settings, List<Consumer<Group>> rows)
            throws IOException {
        return ParquetJavaWriter.write(folder.resolve("f"), fields, settings, rows);
    }

    private List<Batch> read(Path path, StructType schema) throws IOException {
        BytesFile file = BytesFile.of(path);
        return drain(
                schema == null ? ParquetReader.open(file, resources) : ParquetReader.open(file, schema, resources));
    }

    private static List<Batch> drain(BatchSource source) {
        try (source) {
            return Stream.generate(source::next).takeWhile(Objects::nonNull).toList();
        }
    }
}
