package dev.silt.columnar.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.variant.Variant;
import dev.silt.columnar.vector.Batch;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedFileTest {
    private final Resources resources =
            new Resources(new Workers(Runnable::run, 1, () -> false), new MemoryBudget(64 << 20), Path.of("unused"));

    @TempDir
    Path folder;

    @Test
    void damageGivesAClearErrorOrNoneAndNeverAHugeAllocation() throws IOException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int refused = 0;
        for (int seed = 0; seed < 60; seed++) {
            RandomData data = new RandomData(seed);
            Random random = data.random();
            StructType schema = data.schema(seed % 3).add("key", data.primitiveType());
            List<Batch> batches = data.batches(schema, 120);
            ReadFilter filter = new ReadFilter(
                    Expressions.column("key")
                            .equalTo(batches.get(0).column("key").get(0)),
                    schema);
            ReadRequest pruned = new ReadRequest(schema, schema, filter, column -> Bounds.UNKNOWN, false);
            byte[] whole =
                    Files.readAllBytes(ParquetJavaWriter.writeRandomly(folder.resolve("f"), schema, batches, random));
            for (int trial = 0; trial < 150; trial++) {
                byte[] bytes = whole.clone();
                int at = random.nextInt(bytes.length);
                int end = Math.min(bytes.length, at + 1 + random.nextInt(trial % 2 == 0 ? 1 : 6));
                for (; at < end; at++) {
                    bytes[at] = (byte) (trial % 3 == 0 ? 0xff : random.nextInt());
                }
                long before = threads.getCurrentThreadAllocatedBytes();

                Throwable failure = catchThrowable(trial % 5 < 3 ? () -> drain(bytes) : () -> drain(bytes, pruned));

                String place = "seed " + seed + ", trial " + trial;
                assertThat(threads.getCurrentThreadAllocatedBytes() - before)
                        .as(place)
                        .isLessThan(64 << 20);
                if (failure != null) {
                    assertThat(failure)
                            .as(place)
                            .isInstanceOf(SiltException.class)
                            .hasMessageContaining("data.parquet");
                    refused++;
                }
            }
        }
        assertThat(refused).isGreaterThan(1500);
    }

    @Test
    void aCutFileIsRefusedAndClosed() throws IOException {
        byte[] whole = oneColumn();
        for (int length = 0; length < whole.length; length++) {
            BytesFile file = new BytesFile(Arrays.copyOf(whole, length));

            assertThatThrownBy(() -> ParquetReader.open(file, resources))
                    .hasMessage("Could not read data.parquet: it does not end with a Parquet footer, so it is cut short"
                            + " or is not a Parquet file.");
            assertThat(file.closed).isTrue();
        }
    }

    @Test
    void aChangedValueFailsItsChecksum() throws IOException {
        byte[] bytes = oneColumn();
        bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("needle")] ^= 1;

        assertThatThrownBy(() -> drain(bytes))
                .hasMessage("Could not read data.parquet, column \"name\": the file is damaged (a page fails its"
                        + " checksum).");
    }

    /** An integer that lacks bytes, and a string, an array and an object that each claim a gigabyte. */
    @ParameterizedTest
    @ValueSource(strings = {"1801", "4000000040", "0f0000000040", "0e0000000040"})
    void aShreddedFieldThatIsCutShortIsRefusedWithoutAHugeAllocation(String damaged) throws IOException {
        assertThat(shreddedField("0301000100").toJson()).isEqualTo("{\"a\":[null]}");
        assertThat(shreddedField("020100000100").toJson()).isEqualTo("{\"a\":{\"a\":null}}");

        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        assertThatThrownBy(() -> shreddedField(damaged))
                .hasMessageContainingAll("data.parquet", "a variant is not in Parquet's variant encoding");
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(64 << 20);
    }

    private Variant shreddedField(String hex) throws IOException {
        Path file = ParquetJavaWriter.write(
                folder.resolve("f"),
                "required group v { required binary metadata; optional binary value;"
                        + " optional group typed_value { required group a { optional binary value; } } }",
                builder -> {},
                List.of(row -> row.addGroup("v")
                        .append("metadata", binary("0101000161"))
                        .addGroup("typed_value")
                        .addGroup("a")
                        .append("value", binary(hex))));
        StructType schema = new StructType().add("v", VariantType.VARIANT);
        try (ParquetReader reader = ParquetReader.open(BytesFile.of(file), schema, resources)) {
            return (Variant) reader.next().column(0).get(0);
        }
    }

    private static Binary binary(String hex) {
        return Binary.fromConstantByteArray(HexFormat.of().parseHex(hex));
    }

    private byte[] oneColumn() throws IOException {
        return Files.readAllBytes(ParquetJavaWriter.write(
                folder.resolve("f"),
                "required binary name (STRING);",
                builder -> {},
                List.of(row -> row.add(0, "needle"))));
    }

    private void drain(byte[] bytes, ReadRequest request) {
        try (ParquetFile file = ParquetFile.open(new BytesFile(bytes))) {
            for (RowGroupReader reader : ParquetReader.rowGroups(file, request, resources)) {
                for (RowGroupReader.Rows rows = reader.next(); rows != null; rows = reader.next()) {
                    assertThat(Rows.of(rows.batch())).isNotEmpty();
                }
            }
        }
    }

    private void drain(byte[] bytes) {
        try (ParquetReader reader = ParquetReader.open(new BytesFile(bytes), resources)) {
            for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    assertThat(batch.row(row)).hasSize(reader.schema().length());
                }
            }
        }
    }
}
