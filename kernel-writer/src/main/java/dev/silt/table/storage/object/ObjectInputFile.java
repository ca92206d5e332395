package dev.silt.table.storage.object;

import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.task.Workers;
import dev.silt.table.storage.BucketLocation;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;

/** An object that is read by ranges. A long range is fetched as several at once, since one connection is slow. */
record ObjectInputFile(ObjectClient client, Retries retries, BucketLocation file, long length) implements InputFile {
    private static final int PIECE_BYTES = 4 << 20;
    private static final int PIECES_AT_ONCE = 8;

    @Override
    public String location() {
        return file.toString();
    }

    @Override
    public void read(long position, byte[] into, int offset, int count) throws IOException {
        if (count > length - position) {
            throw new EOFException("the file ends at byte " + length);
        }
        if (count == 0) {
            return;
        }
        int pieces = Math.max(1, count / PIECE_BYTES);
        try (Workers workers = new Workers(Workers.sharedExecutor(), PIECES_AT_ONCE, () -> false)) {
            workers.forEach(pieces, piece -> {
                int start = piece * PIECE_BYTES;
                try {
                    readPiece(
                            position + start, into, offset + start, piece == pieces - 1 ? count - start : PIECE_BYTES);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    @Override
    public void close() {}

    private void readPiece(long position, byte[] into, int offset, int count) throws IOException {
        long found = retries.call(() -> client.read(file, position, into, offset, count));
        if (found != count) {
            throw new EOFException(
                    "the store has " + found + " bytes at " + position + " where " + count + " should be");
        }
    }
}
