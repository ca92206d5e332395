package dev.silt.text;

import dev.silt.columnar.vector.Bits;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Cuts one file into chunks, in one pass. */
final class FileChunks implements AutoCloseable {
    /** Larger chunks overflow a core's cache, and smaller ones repeat the per-column work too often. */
    private static final int CHUNK_BYTES = 500_000;

    /** The first chunks are small, so that all threads get work early. */
    private static final int FIRST_CHUNK_BYTES = 1 << 16;

    private static final int SMALLEST_BYTES = 1 << 12;

    private final SourceFile file;
    private final Syntax syntax;
    private final InputStream in;
    private final int chunkBytes;
    private int headerBytes;
    private long line;
    private long done;
    private boolean ended;

    /** What was read past the end of the last chunk. */
    private byte[] rest = new byte[0];

    FileChunks(SourceFile file, Syntax syntax, InputStream in, int headerBytes, long firstLine) {
        this.file = file;
        this.syntax = syntax;
        this.in = in;
        this.headerBytes = headerBytes;
        this.line = firstLine;
        // A chunk and its cells take several times the length of its text, and each thread holds a few chunks.
        long share =
                file.resources.budget().total() / 64 / file.resources.workers().threads();
        chunkBytes = (int) Math.max(SMALLEST_BYTES, Math.min(CHUNK_BYTES, share));
    }

    /** Puts the next records in {@code chunk}. False at the end of the file. */
    boolean next(Chunk chunk) {
        file.resources.workers().checkCancelled();
        if (ended && rest.length == 0) {
            return false;
        }
        chunk.start(file, syntax, line, chunkBytes);
        chunk.append(rest, 0, rest.length);
        long wanted = Math.min(chunkBytes / Math.max(1, 2 * chunk.cellsPerByte), FIRST_CHUNK_BYTES + done / 4);
        int size = (int) Math.max(wanted, Math.max(SMALLEST_BYTES, rest.length));
        int end = fillAndCut(chunk, size);
        while (end == 0 && !ended) {
            size = file.grown(size, line);
            end = fillAndCut(chunk, size);
        }
        rest = Arrays.copyOfRange(chunk.text, end, chunk.used);
        chunk.endsFile &= rest.length == 0;
        line += Bits.count(chunk.lineBreaks, 0, end);
        if (!ended && syntax instanceof JsonSyntax json && json.isArray()) {
            // The cut is at a comma, so each side becomes an array of its own.
            rest[0] = '[';
            chunk.text[end++] = ']';
        }
        chunk.endAt(end);
        done += end;
        return end > 0;
    }

    @Override
    public void close() {
        try {
            in.close();
        } catch (IOException e) {
            throw Decoding.failure(e, file.name, line);
        }
    }

    private int fillAndCut(Chunk chunk, int size) {
        try {
            in.readNBytes(headerBytes);
            headerBytes = 0;
            while (chunk.used < size && !ended) {
                // The buffer grows in steps, so that a small file needs no large one.
                chunk.reserve(Math.min(size - chunk.used, Math.max(SMALLEST_BYTES, 8 * chunk.used)));
                int count = in.read(chunk.text, chunk.used, Math.min(size, chunk.capacity()) - chunk.used);
                ended = count < 0;
                chunk.used += Math.max(0, count);
            }
        } catch (IOException e) {
            chunk.findLineBreaks();
            throw Decoding.failure(e, file.name, line + Bits.count(chunk.lineBreaks, 0, chunk.used));
        }
        chunk.endsFile = ended;
        chunk.findLineBreaks();
        return syntax.cut(chunk);
    }
}
