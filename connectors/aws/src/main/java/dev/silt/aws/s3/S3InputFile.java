package dev.silt.aws.s3;

import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.task.Workers;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;

/** An object that is read by ranges. A long range is fetched as several at once, since one connection is slow. */
record S3InputFile(S3Object object, long length) implements InputFile {
    private static final int PIECE_BYTES = 4 << 20;
    private static final int PIECES_AT_ONCE = 8;

    @Override
    public String location() {
        return object.location().toString();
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
                    object.read(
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
}
