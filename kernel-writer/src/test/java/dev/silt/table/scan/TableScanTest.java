package dev.silt.table.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.io.LocalOutputFile;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.parquet.read.ReadAhead;
import dev.silt.columnar.parquet.write.ParquetOptions;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.LongVector;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.sql.Sql;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;

class TableScanTest {
    private static final StructType IDS = Sql.schema("id BIGINT");
    private static final TableMetadata TABLE = TableMetadata.create(IDS, List.of(), Map.of(), 0);

    private final Resources resources = Resources.defaults().withBudget(64 << 20);

    @TempDir
    Path folder;

    @Test
    void positionsSurviveSkippedPagesDeletionsAndTheFilter() throws IOException {
        DataFile file = withDeleted(ids("a", 0, 5000), 0, 1499, 1500, 1503, 4001);
        TableScan scan = scan("id BETWEEN 1499 AND 1504 OR id IN (4000, 4001, 4002)");
        List<Long> positions = new ArrayList<>();

        try (ReadAhead<FileRows> reader = scan.read(List.of(file), resources)) {
            for (FileRows rows = reader.next(); rows != null; rows = reader.next()) {
                for (int row = 0; row < rows.batch().size(); row++) {
                    assertThat(rows.batch().column(0).get(row)).isEqualTo(rows.position(row));
                    positions.add(rows.position(row));
                }
            }
        }

        assertThat(positions).containsExactly(1501L, 1502L, 1504L, 4000L, 4002L);
        assertThat(scan.metrics().rowGroupsSkipped()).isEqualTo(3);
        assertThat(scan.metrics().rowsRead()).isEqualTo(300);
    }

    @Test
    void aDeletedRowCannotFailTheFilter() throws IOException {
        assertThat(scan("10 / id > 0").count(List.of(withDeleted(ids("a", 0, 10), 0)), resources))
                .isEqualTo(9);
    }

    @Test
    void readsAnInlineDeletionVector() throws IOException {
        byte[] bitmap = bitmap(3, 4, 7);
        String text = io.delta.kernel.internal.deletionvectors.Base85Codec.encodeBytes(bitmap);
        DataFile file = with(ids("a", 0, 8), new DeletionVector("i", text, null, bitmap.length, 3));

        assertThat(values(scan("true").batches(List.of(file), resources))).containsExactly(0L, 1L, 2L, 5L, 6L);
    }

    @Test
    void aDamagedDeletionVectorIsRefused() throws IOException {
        DataFile file = withDeleted(ids("a", 0, 10), 3);
        byte[] bytes = Files.readAllBytes(folder.resolve("deleted.bin"));
        bytes[bytes.length - 6] ^= 1;
        Files.write(folder.resolve("deleted.bin"), bytes);

        assertThatThrownBy(() -> values(scan("true").batches(List.of(file), resources)))
                .isInstanceOf(SiltException.class)
                .hasMessageContainingAll("deletion vector", "deleted.bin", "checksum");
    }

    @Test
    void manySmallFilesComeInOrderOnAnyNumberOfThreads() throws IOException {
        List<DataFile> files = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            files.add(ids("f" + i, i * 1500L, 1500));
        }
        for (int threads : new int[] {1, 2, 8}) {
            MemoryBudget budget = new MemoryBudget(256 << 20);
            try (Resources parallel =
                    new Resources(new Workers(Workers.sharedExecutor(), threads, () -> false), budget, folder)) {
                assertThat(values(scan("true").batches(files, parallel)))
                        .isEqualTo(LongStream.range(0, 60_000).boxed().toList());
            }
            assertThat(budget.available()).isEqualTo(budget.total());
        }
    }

    @Test
    void aMissingFileIsNamed() throws IOException {
        List<DataFile> files = List.of(ids("a", 0, 10), DataFile.of("gone.parquet", Map.of(), 100, 0, null));

        assertThatThrownBy(() -> values(scan("true").batches(files, resources)))
                .isInstanceOf(SiltException.class)
                .hasMessageContainingAll("gone.parquet", "no such file");
    }

    private TableScan scan(String filter) {
        return new TableScan(TABLE, Storage.at(folder.toString()), null, Sql.expression(filter));
    }

    private static List<Object> values(BatchSource source) {
        return Rows.of(source).stream()
                .<Object>map(row -> ((Map<?, ?>) row).get("id"))
                .toList();
    }

    private DataFile ids(String name, long first, int count) throws IOException {
        Batch batch = Batch.of(
                IDS,
                LongVector.of(
                        LongType.LONG, LongStream.range(first, first + count).toArray()));
        try (OutputFile file = new LocalOutputFile(folder.resolve(name))) {
            ParquetWriter.writeAll(
                    BatchSource.of(IDS, List.of(batch)),
                    file,
                    ParquetOptions.defaults().withRows(1000, 100),
                    resources);
        }
        return DataFile.of(name, Map.of(), Files.size(folder.resolve(name)), 0, null);
    }

    private DataFile withDeleted(DataFile file, int... positions) throws IOException {
        byte[] bitmap = bitmap(positions);
        CRC32 checksum = new CRC32();
        checksum.update(bitmap);
        Path path = Files.write(
                folder.resolve("deleted.bin"),
                ByteBuffer.allocate(bitmap.length + 9)
                        .put((byte) 1)
                        .putInt(bitmap.length)
                        .put(bitmap)
                        .putInt((int) checksum.getValue())
                        .array());
        return with(file, new DeletionVector("p", path.toUri().toString(), 1, bitmap.length, positions.length));
    }

    private static DataFile with(DataFile file, DeletionVector vector) {
        return new DataFile(file.path(), Map.of(), file.size(), 0, true, null, Map.of(), vector, null, null, null);
    }

    private static byte[] bitmap(int... positions) {
        RoaringBitmap bitmap = RoaringBitmap.bitmapOf(positions);
        ByteBuffer bytes =
                ByteBuffer.allocate(16 + bitmap.serializedSizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
        bitmap.serialize(bytes.putInt(1_681_511_377).putLong(1).putInt(0));
        return bytes.array();
    }
}
