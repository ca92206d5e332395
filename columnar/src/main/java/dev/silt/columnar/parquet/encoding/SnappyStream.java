package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.compute.ByteSink;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Writes one Snappy block of any size as a stream. Snappy compresses each 64 KiB independently, so pieces that were
 * compressed separately form one valid block once their length prefixes are removed.
 */
final class SnappyStream extends FilterOutputStream {
    private static final int PIECE_BYTES = 64 << 10;

    private final SnappyCompressor compressor = new SnappyCompressor();
    private final byte[] compressed = new byte[compressor.maxCompressedLength(PIECE_BYTES)];

    SnappyStream(OutputStream out, int size) throws IOException {
        super(out);
        ByteSink length = new ByteSink();
        length.writeVarint(size);
        out.write(length.array(), 0, length.size());
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; done += PIECE_BYTES) {
            int end = compressor.compress(
                    bytes, offset + done, Math.min(PIECE_BYTES, length - done), compressed, 0, compressed.length);
            int start = 1;
            while (compressed[start - 1] < 0) {
                start++;
            }
            out.write(compressed, start, end - start);
        }
    }
}
