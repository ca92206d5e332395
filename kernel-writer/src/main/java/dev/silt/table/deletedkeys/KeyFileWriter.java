package dev.silt.table.deletedkeys;

import dev.silt.columnar.StorageException;
import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.io.OutputFile;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.UUID;
import java.util.zip.CRC32;

/** Writes one file of deletes: buckets that each end with a checksum, and then the offset of each bucket. */
final class KeyFileWriter {
    private static final int KEYS_PER_BUCKET = 32;
    private static final int FLUSH_BYTES = 1 << 16;
    private static final int FIXED_BYTES = 3 * Long.BYTES + Integer.BYTES;

    private final OutputFile out;
    private final int buckets;
    private final ByteSink pending = new ByteSink();
    private final ByteBuffer offsets;

    private long flushed;
    private int bucket;
    private int bucketStart;

    private KeyFileWriter(OutputFile out, int buckets) {
        this.out = out;
        this.buckets = buckets;
        offsets = ByteBuffer.allocate((buckets + 1) * Long.BYTES).putLong(0);
    }

    /** Writes at most {@code most} deletes, which come sorted by hash, and none of which is later than {@code now}. */
    static KeyFile write(Storage storage, Iterator<KeyEvent> deletes, long most, long now) {
        String name = now * DeletedKeys.IDS_PER_MILLISECOND + "-" + UUID.randomUUID() + ".keys";
        String path = DeletedKeys.FOLDER + "/" + name;
        try (OutputFile out = storage.create(path)) {
            return new KeyFileWriter(out, Math.toIntExact(1 + most / KEYS_PER_BUCKET)).write(name, deletes);
        } catch (IOException e) {
            throw StorageException.of("write " + storage.location(path), e);
        }
    }

    /** A bucket's checksum. It includes the bucket's number, so that a wrong offset is detected too. */
    static int checksum(int bucket, byte[] bytes, int from, int to) {
        CRC32 crc = new CRC32();
        crc.update(bytes, from, to - from);
        return (int) crc.getValue() + bucket;
    }

    private KeyFile write(String name, Iterator<KeyEvent> deletes) throws IOException {
        long keys = 0;
        long newest = 0;
        byte[] highest = {};
        for (; deletes.hasNext(); keys++) {
            KeyEvent delete = deletes.next();
            endBucketsBefore(delete.bucket(buckets));
            append(FIXED_BYTES + delete.sequence().length)
                    .putLong(delete.high())
                    .putLong(delete.low())
                    .putLong(delete.tag())
                    .putInt(delete.sequence().length)
                    .put(delete.sequence());
            newest = Math.max(newest, delete.tag());
            highest = delete.isAfter(highest) ? delete.sequence() : highest;
        }
        endBucketsBefore(buckets);
        pending.write(offsets.array(), 0, offsets.capacity());
        flush();
        out.finish();
        return new KeyFile(name, flushed, keys, buckets, newest, HexFormat.of().formatHex(highest));
    }

    private void endBucketsBefore(int next) throws IOException {
        for (; bucket < next; bucket++) {
            int checksum = checksum(bucket, pending.array(), bucketStart, pending.size());
            append(Integer.BYTES).putInt(checksum);
            offsets.putLong(flushed + pending.size());
            if (pending.size() >= FLUSH_BYTES) {
                flush();
            }
            bucketStart = pending.size();
        }
    }

    private ByteBuffer append(int length) {
        return pending.append(length).order(ByteOrder.BIG_ENDIAN);
    }

    private void flush() throws IOException {
        out.write(pending.array(), 0, pending.size());
        flushed += pending.size();
        pending.resize(0);
    }
}
