package dev.silt.table.deletes;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.io.InputFile;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.storage.FilePaths;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.UUID;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** A data file's deletion vector, loaded as the positions of its deleted rows. Thread-safe. */
public final class DeletedRows {
    static final int MAGIC = 1_681_511_377;
    private static final int UUID_CHARACTERS = 20;
    static final int FRAME_BYTES = 2 * Integer.BYTES;

    private final RoaringBitmap positions;

    private DeletedRows(RoaringBitmap positions) {
        this.positions = positions;
    }

    /** Reads and verifies a file's deletion vector, or returns null if it has none. */
    public static @Nullable DeletedRows of(DataFile file, Storage storage) {
        DeletionVector vector = file.deletionVector();
        if (vector == null) {
            return null;
        }
        String name = "the deletion vector of " + storage.location(file.storagePath());
        try {
            String path = storagePath(vector);
            name += path == null ? "" : " in " + storage.location(path);
            RoaringBitmap positions =
                    parse(path == null ? Z85.decode(vector.pathOrInlineDv()) : fetch(vector, storage, path));
            require(positions.getLongCardinality() == vector.cardinality(), "it has not as many rows as the log says");
            return new DeletedRows(positions);
        } catch (IOException e) {
            throw StorageException.of("read " + name, e);
        } catch (IllegalArgumentException e) {
            throw new DamagedTableException("Could not read " + name + ": " + e.getMessage() + ".", e);
        }
    }

    /** The file that holds a deletion vector, or null if it is inline. */
    public static @Nullable String storagePath(DeletionVector vector) {
        String text = vector.pathOrInlineDv();
        return switch (vector.storageType()) {
            case "i" -> null;
            case "p" -> FilePaths.decode(text);
            case "u" -> {
                int prefix = text.length() - UUID_CHARACTERS;
                require(prefix >= 0, "its name is cut short");
                ByteBuffer id = Z85.decode(text.substring(prefix));
                yield text.substring(0, prefix) + (prefix == 0 ? "" : "/") + "deletion_vector_"
                        + new UUID(id.getLong(), id.getLong()) + ".bin";
            }
            default ->
                throw new IllegalArgumentException("its storage type \"" + vector.storageType() + "\" is unknown");
        };
    }

    /** The offset at which a deletion vector ends in its file, and so the least size of that file. */
    public static long endInFile(DeletionVector vector) {
        return (long) Objects.requireNonNullElse(vector.offset(), 0) + vector.sizeInBytes() + FRAME_BYTES;
    }

    /** These positions together with more. */
    public RoaringBitmap plus(RoaringBitmap more) {
        return RoaringBitmap.or(positions, more);
    }

    public boolean contains(long position) {
        return position >>> Integer.SIZE == 0 && positions.contains((int) position);
    }

    /** Which of the {@code count} rows from position {@code first} are live, counted from there; null if all are. */
    public int @Nullable [] liveRows(long first, int count) {
        long end = Math.min(first + count, 1L << Integer.SIZE);
        int deleted = first >= end ? 0 : (int) positions.rangeCardinality(first, end);
        if (deleted == 0) {
            return null;
        }
        int[] live = new int[count - deleted];
        PeekableIntIterator gaps = positions.getIntIterator();
        gaps.advanceIfNeeded((int) first);
        int row = 0;
        for (int passed = 0; passed <= deleted; passed++, row++) {
            int gap = passed == deleted ? count : gaps.next() - (int) first;
            for (; row < gap; row++) {
                live[row - passed] = row;
            }
        }
        return live;
    }

    private static ByteBuffer fetch(DeletionVector vector, Storage storage, String path) throws IOException {
        long offset = Objects.requireNonNullElse(vector.offset(), 0);
        int size = vector.sizeInBytes();
        require(offset >= 0 && size >= 0 && size <= Limits.VALUE_BYTES, "its place in the log is impossible");
        byte[] frame = new byte[size + FRAME_BYTES];
        try (InputFile file = storage.open(path, endInFile(vector))) {
            file.read(offset, frame, 0, frame.length);
        }
        ByteBuffer bytes = ByteBuffer.wrap(frame);
        CRC32 checksum = new CRC32();
        checksum.update(frame, Integer.BYTES, size);
        require(
                bytes.getInt(0) == size && bytes.getInt(Integer.BYTES + size) == (int) checksum.getValue(),
                "it fails its checksum");
        return bytes.slice(Integer.BYTES, size);
    }

    private static RoaringBitmap parse(ByteBuffer bytes) {
        bytes.order(ByteOrder.LITTLE_ENDIAN);
        require(bytes.remaining() >= Integer.BYTES + Long.BYTES && bytes.getInt() == MAGIC, "its format is unknown");
        long buckets = bytes.getLong();
        RoaringBitmap positions = new RoaringBitmap();
        if (buckets == 0) {
            return positions;
        }
        require(
                buckets == 1 && bytes.remaining() >= Integer.BYTES && bytes.getInt() == 0,
                "it names a row past 4,294,967,295, which is more than Silt supports in one file");
        try {
            positions.deserialize(bytes);
        } catch (IOException | RuntimeException e) {
            throw new IllegalArgumentException("its bitmap is damaged", e);
        }
        require(positions.validate(), "its bitmap is damaged");
        return positions;
    }

    private static void require(boolean sound, String cause) {
        if (!sound) {
            throw new IllegalArgumentException(cause);
        }
    }
}
