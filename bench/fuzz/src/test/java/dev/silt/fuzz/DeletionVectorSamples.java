package dev.silt.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.deletes.DeletedRows;
import dev.silt.table.deletes.DeletionVectorWriter;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/** Deletion vectors with each kind of container, in a file and inline. */
final class DeletionVectorSamples {
    private static final int BATCH_ROWS = 256;

    private DeletionVectorSamples() {}

    static List<Sample> all() {
        List<Sample> samples = new ArrayList<>();
        for (RoaringBitmap rows : List.of(
                RoaringBitmap.bitmapOf(1, 5, 70_000, -1),
                RoaringBitmap.bitmapOfRange(10, 300_000),
                RoaringBitmap.bitmapOf(
                        IntStream.range(0, 5_000).map(row -> 3 * row).toArray()))) {
            MemoryStorage storage = new MemoryStorage();
            DeletionVectorWriter writer = new DeletionVectorWriter(storage, path -> {});
            DeletionVector stored = writer.add(rows);
            writer.flush();
            String path = DeletedRows.storagePath(stored);
            byte[] file = storage.files.get(path);
            int start = stored.offset() + Integer.BYTES;
            byte[] bitmap = Arrays.copyOfRange(file, start, start + stored.sizeInBytes());
            long count = stored.cardinality();

            samples.add(new Sample("file", file, mutated -> {
                storage.overwrite(path, mutated);
                read(stored, storage);
            }));
            samples.add(new Sample("bitmap with its checksum", bitmap, mutated -> {
                storage.overwrite(path, framed(mutated));
                read(new DeletionVector("u", stored.pathOrInlineDv(), 0, mutated.length, count), storage);
            }));
            samples.add(new Sample(
                    "inline bitmap",
                    bitmap,
                    mutated -> read(inline(Base85Codec.encodeBytes(mutated), mutated.length, count), storage)));
            samples.add(Sample.ofText(
                    "inline text",
                    Base85Codec.encodeBytes(bitmap),
                    text -> read(inline(text, bitmap.length, count), storage)));
        }
        return samples;
    }

    private static DeletionVector inline(String text, int size, long count) {
        return new DeletionVector("i", text, null, size, count);
    }

    private static byte[] framed(byte[] bitmap) {
        CRC32 checksum = new CRC32();
        checksum.update(bitmap);
        return ByteBuffer.allocate(bitmap.length + 2 * Integer.BYTES)
                .putInt(bitmap.length)
                .put(bitmap)
                .putInt((int) checksum.getValue())
                .array();
    }

    /** A vector that is accepted must give the same answer for a batch as for each of its rows. */
    private static void read(DeletionVector vector, MemoryStorage storage) {
        DataFile file = DataFile.of("data.parquet", Map.of(), 1, 1, null).withDeletionVector(vector, null);
        DeletedRows deleted = DeletedRows.of(file, storage);
        for (long first : new long[] {0, 65_500, 69_900, 299_900, (1L << Integer.SIZE) - 100}) {
            int[] expected = IntStream.range(0, BATCH_ROWS)
                    .filter(row -> !deleted.contains(first + row))
                    .toArray();
            assertThat(deleted.liveRows(first, BATCH_ROWS)).isEqualTo(expected.length == BATCH_ROWS ? null : expected);
        }
        RoaringBitmap more = deleted.plus(RoaringBitmap.bitmapOf(2, 70_001));
        assertThat(more.validate()).isTrue();
    }
}
