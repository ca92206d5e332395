package dev.silt.table.deletes;

import dev.silt.columnar.StorageException;
import dev.silt.columnar.io.OutputFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Packs the deletion vectors of many data files into few files. Safe for many threads. */
public final class DeletionVectorWriter {
    private static final int FILE_BYTES = 8 << 20;
    private static final int FORMAT_VERSION = 1;
    private static final int HEADER_BYTES = 2 * Integer.BYTES + Long.BYTES;

    private final Storage storage;
    private final Consumer<String> created;
    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private @Nullable DeletionVector first;

    /** {@code created} is told the path of each file before it is written. */
    public DeletionVectorWriter(Storage storage, Consumer<String> created) {
        this.storage = storage;
        this.created = created;
    }

    /**
     * Adds a deletion vector of {@code positions}, which are all of a file's deleted rows. It is durable after
     * {@link #flush}.
     */
    public DeletionVector add(RoaringBitmap positions) {
        positions.runOptimize();
        int size = HEADER_BYTES + positions.serializedSizeInBytes();
        ByteBuffer frame = ByteBuffer.allocate(size + DeletedRows.FRAME_BYTES).putInt(size);
        ByteBuffer body = frame.slice().order(ByteOrder.LITTLE_ENDIAN);
        positions.serialize(body.putInt(DeletedRows.MAGIC).putLong(1).putInt(0));
        CRC32 checksum = new CRC32();
        checksum.update(frame.array(), Integer.BYTES, size);
        frame.putInt(Integer.BYTES + size, (int) checksum.getValue());
        return append(frame.array(), size, positions.getLongCardinality());
    }

    public synchronized void flush() {
        if (first == null) {
            return;
        }
        String path = Objects.requireNonNull(DeletedRows.storagePath(first));
        created.accept(path);
        try (OutputFile file = storage.create(path)) {
            file.write(pending.toByteArray(), 0, pending.size());
            file.finish();
        } catch (IOException e) {
            throw StorageException.of("write " + storage.location(path), e);
        }
        pending.reset();
        first = null;
    }

    private synchronized DeletionVector append(byte[] frame, int size, long cardinality) {
        if (pending.size() + frame.length > FILE_BYTES) {
            flush();
        }
        if (first == null) {
            pending.write(FORMAT_VERSION);
        }
        String name = first == null ? name(UUID.randomUUID()) : first.pathOrInlineDv();
        DeletionVector vector = new DeletionVector("u", name, pending.size(), size, cardinality);
        pending.writeBytes(frame);
        first = first == null ? vector : first;
        return vector;
    }

    /** The {@code pathOrInlineDv} of a deletion vector in the file with this id, in the table's root folder. */
    public static String name(UUID id) {
        return Z85.encode(ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .flip());
    }
}
