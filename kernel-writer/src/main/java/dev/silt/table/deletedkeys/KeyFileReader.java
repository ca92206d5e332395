package dev.silt.table.deletedkeys;

import dev.silt.columnar.StorageException;
import dev.silt.columnar.io.InputFile;
import dev.silt.table.storage.Storage;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the deletes in some buckets of a key file, in hash order. Nearby buckets are fetched in one request. */
final class KeyFileReader {
    private static final int LOCAL_GAP_BYTES = 4 << 10;
    private static final int MOST_READ_BYTES = 1 << 20;

    private final Storage storage;
    private final KeyFile file;
    private final int[] wanted;
    private final long offsetsStart;
    private final Deque<KeyEvent> parsed = new ArrayDeque<>();

    /** How many of the wanted buckets have been parsed, and how many fetched. */
    private int done;

    private int fetched;
    private int firstBucket;
    private ByteBuffer offsets = ByteBuffer.allocate(0);
    private byte[] data = {};

    /** A reader of these buckets, which ascend. */
    KeyFileReader(Storage storage, KeyFile file, int[] wanted) {
        this.storage = storage;
        this.file = file;
        this.wanted = wanted;
        offsetsStart = file.size() - (file.buckets() + 1L) * Long.BYTES;
    }

    /** A reader of the whole file. */
    KeyFileReader(Storage storage, KeyFile file) {
        this(storage, file, IntStream.range(0, file.buckets()).toArray());
    }

    /** The next delete, or null at the end. */
    @Nullable
    KeyEvent next() {
        try {
            for (; parsed.isEmpty() && done < wanted.length; done++) {
                if (done == fetched) {
                    fetch();
                }
                parse(wanted[done]);
            }
        } catch (NoSuchFileException e) {
            Manifest.warnOfMissing(storage, file.path());
            done = wanted.length;
        } catch (EOFException e) {
            throw Manifest.damaged(storage, file.path(), e);
        } catch (IOException e) {
            throw StorageException.of("read " + storage.location(file.path()), e);
        }
        return parsed.poll();
    }

    private void fetch() throws IOException {
        try (InputFile in = storage.open(file.path(), file.size())) {
            long bucketBytes = Math.max(1, offsetsStart / file.buckets());
            long mostGap = in.isLocal() ? LOCAL_GAP_BYTES : MOST_READ_BYTES;
            firstBucket = wanted[fetched++];
            while (fetched < wanted.length
                    && (wanted[fetched] - wanted[fetched - 1] - 1L) * bucketBytes <= mostGap
                    && ((long) wanted[fetched] - firstBucket) * bucketBytes <= MOST_READ_BYTES) {
                fetched++;
            }
            int count = wanted[fetched - 1] - firstBucket + 1;
            offsets = ByteBuffer.allocate((count + 1) * Long.BYTES);
            in.read(offsetsStart + (long) firstBucket * Long.BYTES, offsets.array(), 0, offsets.capacity());
            long from = offset(firstBucket);
            long to = offset(firstBucket + count);
            require(0 <= from && from <= to && to <= offsetsStart);
            data = new byte[Math.toIntExact(to - from)];
            in.read(from, data, 0, data.length);
        }
    }

    private void parse(int bucket) throws IOException {
        long from = offset(bucket) - offset(firstBucket);
        long to = offset(bucket + 1) - offset(firstBucket) - Integer.BYTES;
        require(0 <= from && from <= to && to <= data.length - Integer.BYTES);
        ByteBuffer bytes = ByteBuffer.wrap(data).position((int) from);
        require(bytes.getInt((int) to) == KeyFileWriter.checksum(bucket, data, (int) from, (int) to));
        while (bytes.position() < to) {
            long high = bytes.getLong();
            long low = bytes.getLong();
            long time = bytes.getLong();
            byte[] sequence = new byte[bytes.getInt()];
            bytes.get(sequence);
            parsed.add(new KeyEvent(high, low, sequence, time));
        }
    }

    private long offset(int bucket) {
        return offsets.getLong((bucket - firstBucket) * Long.BYTES);
    }

    private void require(boolean intact) throws IOException {
        if (!intact) {
            throw new EOFException("a bucket does not match its checksum");
        }
    }
}
