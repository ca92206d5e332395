package dev.silt.columnar.parquet.encoding;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.ByteSink;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.CompressionCodec;

/** Compresses pages. */
public final class Compressor {
    /** Contexts hold native tables that are costly to set up. There are as many as were ever in use at once. */
    private static final Deque<ZstdCompressCtx> IDLE_CONTEXTS = new ConcurrentLinkedDeque<>();

    private Compressor() {}

    /** Appends the compressed form of {@code in} to {@code out}. Only ZSTD heeds the level. */
    public static void compress(CompressionCodec codec, int level, ByteSink in, ByteSink out) {
        switch (codec) {
            case ZSTD -> zstd(level, in, out);
            case SNAPPY -> block(new SnappyCompressor(), in, out);
            case LZ4_RAW -> block(new Lz4Compressor(), in, out);
            case GZIP -> gzip(in, out);
            case UNCOMPRESSED -> out.write(in.array(), 0, in.size());
            default -> throw new UnsupportedFeatureException("Silt does not write the Parquet codec " + codec + ".");
        }
    }

    private static void zstd(int level, ByteSink in, ByteSink out) {
        ZstdCompressCtx idle = IDLE_CONTEXTS.poll();
        ZstdCompressCtx context = idle == null ? new ZstdCompressCtx() : idle;
        try {
            int room = Math.toIntExact(Zstd.compressBound(in.size()));
            int length = context.setLevel(level)
                    .compressByteArray(out.reserve(room), out.size(), room, in.array(), 0, in.size());
            out.resize(out.size() + length);
        } finally {
            IDLE_CONTEXTS.push(context);
        }
    }

    private static void block(io.airlift.compress.Compressor compressor, ByteSink in, ByteSink out) {
        int room = compressor.maxCompressedLength(in.size());
        int length = compressor.compress(in.array(), 0, in.size(), out.reserve(room), out.size(), room);
        out.resize(out.size() + length);
    }

    private static void gzip(ByteSink in, ByteSink out) {
        try (GZIPOutputStream stream = new GZIPOutputStream(out, 1 << 13)) {
            stream.write(in.array(), 0, in.size());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
