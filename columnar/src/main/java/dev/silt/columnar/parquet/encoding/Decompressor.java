package dev.silt.columnar.parquet.encoding;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.silt.columnar.UnsupportedFeatureException;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;

/** Decompresses pages. Safe to call from any thread. */
public final class Decompressor {
    // Contexts are pooled, because creating one costs more than decompressing a small page.
    private static final Queue<ZstdDecompressCtx> IDLE_CONTEXTS =
            new ArrayBlockingQueue<>(2 * Runtime.getRuntime().availableProcessors());

    private Decompressor() {}

    /**
     * Decompresses into {@code out} at offset {@code at}, and fails unless the result is exactly {@code size} bytes.
     */
    public static void decompress(
            CompressionCodec codec, byte[] in, int start, int length, byte[] out, int at, int size) {
        if (size == 0) {
            return;
        }
        int produced;
        try {
            produced = switch (codec) {
                case UNCOMPRESSED -> {
                    System.arraycopy(in, start, out, at, Math.min(length, size));
                    yield length;
                }
                case ZSTD -> zstd(in, start, length, out, at, size);
                case SNAPPY -> new SnappyDecompressor().decompress(in, start, length, out, at, size);
                case GZIP -> gzip(in, start, length, out, at, size);
                case LZ4_RAW -> new Lz4Decompressor().decompress(in, start, length, out, at, size);
                case LZ4 -> hadoopLz4(in, start, length, out, at, size);
                default -> throw unsupported(codec);
            };
        } catch (IOException | ZstdException | MalformedInputException | IllegalArgumentException e) {
            throw new DamagedDataException("a page is not valid " + codec + " data", e);
        }
        DamagedDataException.check(produced == size, "a page is not of the size that its header gives");
    }

    /** Returns a stream that decompresses {@code length} bytes of {@code in} on demand. The caller must close it. */
    public static InputStream stream(CompressionCodec codec, InputStream in, int length) {
        PageBytes bytes = PageBytes.streamed(new byte[0], in, length);
        try {
            return switch (codec) {
                case UNCOMPRESSED -> in;
                case ZSTD -> new ZstdInputStreamNoFinalizer(in);
                case SNAPPY -> LzStream.snappy(bytes);
                case GZIP -> new GZIPInputStream(in, 8192);
                case LZ4_RAW, LZ4 -> LzStream.lz4(bytes, codec == CompressionCodec.LZ4);
                default -> throw unsupported(codec);
            };
        } catch (IOException e) {
            throw new DamagedDataException("a page is not valid " + codec + " data", e);
        }
    }

    private static UnsupportedFeatureException unsupported(CompressionCodec codec) {
        return new UnsupportedFeatureException("Silt does not read " + codec + " compression");
    }

    private static int zstd(byte[] in, int start, int length, byte[] out, int at, int size) {
        ZstdDecompressCtx idle = IDLE_CONTEXTS.poll();
        ZstdDecompressCtx context = idle == null ? new ZstdDecompressCtx() : idle;
        try {
            return context.decompressByteArray(out, at, size, in, start, length);
        } finally {
            if (!IDLE_CONTEXTS.offer(context)) {
                context.close();
            }
        }
    }

    private static int gzip(byte[] in, int start, int length, byte[] out, int at, int size) throws IOException {
        try (InputStream stream = new GZIPInputStream(new ByteArrayInputStream(in, start, length), 8192)) {
            int produced = stream.readNBytes(out, at, size);
            return stream.read() < 0 ? produced : -1;
        }
    }

    /**
     * Decodes Hadoop's LZ4 framing. Each block is its big-endian uncompressed size, followed by pieces that each start
     * with their compressed size.
     */
    private static int hadoopLz4(byte[] in, int start, int length, byte[] out, int at, int size) {
        PageBytes frames = new PageBytes(in, start, start + length);
        int produced = 0;
        while (produced < size) {
            long blockEnd = (long) produced + Integer.reverseBytes(frames.readInt());
            while (produced < blockEnd) {
                int piece = Integer.reverseBytes(frames.readInt());
                produced += new Lz4Decompressor()
                        .decompress(in, frames.take(piece), piece, out, at + produced, size - produced);
            }
        }
        return produced;
    }
}
