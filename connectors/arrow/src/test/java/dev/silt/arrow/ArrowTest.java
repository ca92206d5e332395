package dev.silt.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import dev.silt.table.DeltaTable;
import io.delta.kernel.types.StructType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.TimeSecVector;
import org.apache.arrow.vector.TimeStampNanoVector;
import org.apache.arrow.vector.TimeStampSecTZVector;
import org.apache.arrow.vector.UInt1Vector;
import org.apache.arrow.vector.UInt4Vector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryEncoder;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ArrowTest {
    private final BufferAllocator allocator = new RootAllocator();

    @TempDir
    Path folder;

    @Test
    void variantsGoOutAndComeBackAsArrowsExtensionType() throws IOException {
        DeltaTable source = DeltaTable.create(
                        folder.resolve("source").toString(), "id INT, v VARIANT, a ARRAY<VARIANT>")
                .run();
        source.append(List.of(Map.of("v", Map.of("k", 1.5), "a", List.of(1, "x")), Map.of("id", 1)));
        DeltaTable copy = DeltaTable.at(folder.resolve("copy").toString());
        try (ArrowReader reader = ArrowOutput.reader(source.snapshot().scan().batches(), allocator)) {
            assertThat(reader.getVectorSchemaRoot().getSchema().findField("v").getMetadata())
                    .containsEntry("ARROW:extension:name", "arrow.parquet.variant");
            copy.append(ArrowInput.of(reader));
        }

        assertThat(copy.snapshot().schema()).isEqualTo(source.snapshot().schema());
        assertThat(copy.snapshot().scan().maps())
                .containsExactlyElementsOf(source.snapshot().scan().maps().toList());
    }

    /** The allocator throws if a test has left memory behind. */
    @AfterEach
    void close() {
        allocator.close();
    }

    private static List<Object> rows(Input input) {
        try (Resources resources = Resources.defaults()) {
            return Rows.of(input.open(null, resources));
        }
    }

    private VectorSchemaRoot root(ArrowType type) {
        List<Field> children = type.isComplex() ? List.of(Field.nullable("item", new ArrowType.Int(32, true))) : null;
        VectorSchemaRoot root = VectorSchemaRoot.create(
                new Schema(List.of(new Field("v", FieldType.nullable(type), children))), allocator);
        root.allocateNew();
        return root;
    }

    @Test
    void randomBatchesSurviveAnIpcStream() throws IOException {
        for (long seed = 0; seed < 60; seed++) {
            RandomData data = new RandomData(seed);
            StructType schema = data.schema(3);
            List<Batch> batches = List.of(data.batch(schema, 70), data.batch(schema, 0), data.batch(schema, 3));
            ByteArrayOutputStream stream = new ByteArrayOutputStream();
            try (ArrowReader out = ArrowOutput.reader(BatchSource.of(schema, batches), allocator);
                    ArrowStreamWriter writer = new ArrowStreamWriter(out.getVectorSchemaRoot(), null, stream)) {
                while (out.loadNextBatch()) {
                    // Arrow's validator refuses every map, and a decimal that uses all of its digits.
                    if (!TypeNames.sql(schema).matches("(?s).*(MAP<|DECIMAL).*")) {
                        ValueVectorUtility.validateFull(out.getVectorSchemaRoot());
                    }
                    writer.writeBatch();
                }
            }
            try (ArrowReader in = new ArrowStreamReader(new ByteArrayInputStream(stream.toByteArray()), allocator)) {
                assertThat(rows(ArrowInput.of(in))).as("seed %d", seed).isEqualTo(Rows.of(batches));
            }
        }
    }

    private static <V extends FieldVector> Arguments type(
            ArrowType type, Class<V> vector, Consumer<V> setRow1, Object expected) {
        return Arguments.of(type, (Consumer<FieldVector>) given -> setRow1.accept(vector.cast(given)), expected);
    }

    static Stream<Arguments> types() {
        byte[] text = "longer than twelve bytes".getBytes(StandardCharsets.UTF_8);
        return Stream.of(
                type(new ArrowType.Int(8, false), UInt1Vector.class, v -> v.set(1, -1), (short) 255),
                type(new ArrowType.Int(32, false), UInt4Vector.class, v -> v.set(1, -1), 0xFFFFFFFFL),
                type(
                        new ArrowType.Int(64, false),
                        UInt8Vector.class,
                        v -> v.set(1, -1L),
                        new BigDecimal("18446744073709551615")),
                type(
                        new ArrowType.FloatingPoint(FloatingPointPrecision.HALF),
                        Float2Vector.class,
                        v -> v.setWithPossibleTruncate(1, 1.5f),
                        1.5f),
                type(
                        new ArrowType.Decimal(50, 1, 256),
                        Decimal256Vector.class,
                        v -> v.set(1, new BigDecimal("-0.5")),
                        new BigDecimal("-0.5")),
                type(
                        new ArrowType.LargeUtf8(),
                        LargeVarCharVector.class,
                        v -> v.setSafe(1, text),
                        "longer than twelve bytes"),
                type(
                        new ArrowType.Utf8View(),
                        ViewVarCharVector.class,
                        v -> v.setSafe(1, text),
                        "longer than twelve bytes"),
                type(
                        new ArrowType.FixedSizeBinary(1),
                        FixedSizeBinaryVector.class,
                        v -> v.set(1, new byte[] {7}),
                        "0x07"),
                type(
                        new ArrowType.Date(DateUnit.MILLISECOND),
                        DateMilliVector.class,
                        v -> v.set(1, -86_400_000L),
                        LocalDate.of(1969, 12, 31)),
                type(new ArrowType.Time(TimeUnit.SECOND, 32), TimeSecVector.class, v -> v.set(1, 34_200), "09:30:00"),
                type(
                        new ArrowType.Timestamp(TimeUnit.SECOND, "Asia/Tokyo"),
                        TimeStampSecTZVector.class,
                        v -> v.set(1, 2),
                        Instant.ofEpochSecond(2)),
                type(
                        new ArrowType.Timestamp(TimeUnit.NANOSECOND, null),
                        TimeStampNanoVector.class,
                        v -> v.set(1, -1),
                        LocalDateTime.parse("1969-12-31T23:59:59.999999")),
                type(new ArrowType.Duration(TimeUnit.MILLISECOND), DurationVector.class, v -> v.set(1, 3), 3000L),
                type(
                        new ArrowType.FixedSizeList(1),
                        FixedSizeListVector.class,
                        v -> ((IntVector) v.getDataVector()).setSafe(v.startNewValue(1), 4),
                        List.of(4)),
                type(
                        new ArrowType.LargeList(),
                        LargeListVector.class,
                        v -> {
                            ((IntVector) v.getDataVector()).setSafe((int) v.startNewValue(1), 4);
                            v.endValue(1, 1);
                        },
                        List.of(4)));
    }

    @ParameterizedTest
    @MethodSource("types")
    void arrowsOtherTypesHaveTheirColumns(ArrowType type, Consumer<FieldVector> setRow1, Object expected) {
        try (VectorSchemaRoot root = root(type)) {
            setRow1.accept(root.getVector(0));
            root.setRowCount(2);
            assertThat(rows(ArrowInput.of(root)))
                    .containsExactly(Collections.singletonMap("v", null), Map.of("v", expected));
        }
    }

    @Test
    void aLargeBatchIsCutAtAnyRow() {
        try (VarCharVector text = new VarCharVector("text", allocator);
                BitVector flags = new BitVector("flag", allocator);
                Resources resources = Resources.defaults()) {
            List<Object> expected = new ArrayList<>();
            for (int i = 0; i < 100; i++) {
                String value = i % 7 == 0 ? null : "x".repeat(130_000) + i;
                if (value != null) {
                    text.setSafe(i, value.getBytes(StandardCharsets.UTF_8));
                }
                flags.setSafe(i, i % 3 == 0 ? 1 : 0);
                expected.add(Arrays.asList(value, i % 3 == 0));
            }
            VectorSchemaRoot root = VectorSchemaRoot.of(text, flags);
            root.setRowCount(100);

            assertThat(ArrowInput.of(root).open(null, resources).next().size() % 8)
                    .isNotZero();
            assertThat(rows(ArrowInput.of(root)).stream()
                            .<Object>map(row -> new ArrayList<>(((Map<?, ?>) row).values()))
                            .toList()
                            .equals(expected))
                    .isTrue();
        }
    }

    @Test
    void aStreamWithADictionaryGoesIntoATableOnce() throws IOException {
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        try (VarCharVector entries = new VarCharVector("v", allocator);
                VarCharVector values = new VarCharVector("v", allocator)) {
            entries.setSafe(0, new byte[] {'a'});
            entries.setSafe(1, new byte[] {'b'});
            entries.setValueCount(2);
            values.setSafe(1, new byte[] {'b'});
            values.setValueCount(2);
            Dictionary dictionary =
                    new Dictionary(entries, new DictionaryEncoding(1, false, new ArrowType.Int(8, true)));
            try (VectorSchemaRoot root =
                            VectorSchemaRoot.of((FieldVector) DictionaryEncoder.encode(values, dictionary));
                    ArrowStreamWriter writer = new ArrowStreamWriter(
                            root, new DictionaryProvider.MapDictionaryProvider(dictionary), stream)) {
                writer.writeBatch();
                assertThatThrownBy(() -> rows(ArrowInput.of(root))).hasMessageContaining("DictionaryProvider");
            }
        }
        DeltaTable table = DeltaTable.at(folder.toString());
        try (ArrowReader in = new ArrowStreamReader(new ByteArrayInputStream(stream.toByteArray()), allocator)) {
            ArrowInput input = ArrowInput.of(in);
            table.append(input);
            assertThatThrownBy(() -> table.append(input)).isInstanceOf(InvalidCallException.class);
        }
        assertThat(Rows.of(table.snapshot().scan().batches()))
                .containsExactly(Collections.singletonMap("v", null), Map.of("v", "b"));
    }

    @Test
    void whatDeltaCannotHoldIsRefused() {
        try (VectorSchemaRoot intervals = root(new ArrowType.Interval(IntervalUnit.YEAR_MONTH));
                VectorSchemaRoot times = root(new ArrowType.Timestamp(TimeUnit.SECOND, "UTC"))) {
            ((TimeStampSecTZVector) times.getVector(0)).set(1, Long.MAX_VALUE);
            times.setRowCount(2);

            assertThatThrownBy(() -> rows(ArrowInput.of(intervals))).isInstanceOf(UnsupportedFeatureException.class);
            assertThatThrownBy(() -> rows(ArrowInput.of(times))).hasMessageStartingWith("row 2, column \"v\"");
        }
    }
}
