package dev.silt.columnar.parquet.encoding;

import com.github.luben.zstd.EndDirective;
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.ByteSink;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.CompressionCodec;

/** Compresses pages with one codec and one choice of its settings. */
public final class Compressor {
    /** Makes ZSTD use the level's own value for a parameter. */
    private static final int ZSTD_DEFAULT = 0;
    /** A minimum match length at which ZSTD ignores short matches. */
    private static final int LONG_MATCHES = 7;

    /** With a hash table this small ZSTD finds almost no matches, and only its entropy coding compresses. */
    private static final int LEAST_HASH_LOG = 6;

    /** A level at which ZSTD only looks for long runs. */
    private static final int STORING_LEVEL = -20;

    private static final int SAMPLE_BYTES = 384 << 10;
    private static final int LEAST_SAMPLE_BYTES = 8 << 10;

    /** A trial compresses its sample three times, so the sample is at most this fraction of the data. */
    private static final double SAMPLE_SHARE = 0.06;

    /** Above this ratio of compressed to raw size, compressing and decompressing a page is not worth the time. */
    private static final double INCOMPRESSIBLE = 0.987;

    /**
     * Match finding is turned off only if that shrinks the sample to this fraction of the other settings' size, because
     * the full page may have matches that are too far apart to show in the sample.
     */
    private static final double CLEAR_GAIN = 0.96;

    /** A shorter part of a page is not worth a ZSTD block of its own, since each block stores its entropy tables. */
    private static final int LEAST_PART_BYTES = 512;

    /** A page above this size is not split into parts. It has many blocks anyway, and one call is faster. */
    private static final int MAX_SPLIT_PAGE_BYTES = 2 << 20;

    /** Ignoring short matches is faster, so it is chosen even if the output grows by this factor. */
    private static final double TOLERANCE = 1.003;
    /** A pool of ZSTD contexts, whose native tables are costly to set up. It grows to the peak number in use. */
    private static final Deque<ZstdCompressCtx> IDLE_CONTEXTS = new ConcurrentLinkedDeque<>();

    private final CompressionCodec codec;
    private final int level;
    private final int minMatch;
    private final int hashLog;

    /** Creates a compressor with the codec's default settings. Only ZSTD uses {@code level}. */
    public Compressor(CompressionCodec codec, int level) {
        this(codec, level, ZSTD_DEFAULT, ZSTD_DEFAULT);
    }

    private Compressor(CompressionCodec codec, int level, int minMatch, int hashLog) {
        this.codec = codec;
        this.level = level;
        this.minMatch = minMatch;
        this.hashLog = hashLog;
    }

    /** Returns whether {@code allBytes} of data, in pages of this size, is enough to justify {@link #fittedTo}. */
    public boolean repaysTrial(int pageBytes, double allBytes) {
        return codec == CompressionCodec.ZSTD
                && pageBytes >= LEAST_PART_BYTES
                && allBytes * SAMPLE_SHARE >= LEAST_SAMPLE_BYTES;
    }

    /**
     * Chooses ZSTD settings for {@code allBytes} of pages like this one, by compressing a sample of it in several ways.
     * In bit-packed numbers, hexadecimal ids and much other text, short matches occur only by chance. ZSTD is faster
     * without them, and its output is often smaller.
     *
     * @param spare a scratch buffer, whose contents are kept
     */
    public Compressor fittedTo(ByteSink page, double allBytes, ByteSink spare) {
        int length = (int) Math.min(Math.min(page.size(), SAMPLE_BYTES), allBytes * SAMPLE_SHARE);
        ByteBuffer sample =
                ByteBuffer.wrap(page.array(), page.size() - length, length).slice();
        int defaultBytes = zstd(sample, spare);
        if (defaultBytes >= INCOMPRESSIBLE * length && length == page.size()) {
            return new Compressor(codec, STORING_LEVEL, LONG_MATCHES, ZSTD_DEFAULT);
        }
        Compressor longMatchesOnly = new Compressor(codec, level, LONG_MATCHES, ZSTD_DEFAULT);
        Compressor matchless = new Compressor(codec, 1, LONG_MATCHES, LEAST_HASH_LOG);
        int longMatchBytes = longMatchesOnly.zstd(sample, spare);
        if (matchless.zstd(sample, spare) <= CLEAR_GAIN * Math.min(defaultBytes, longMatchBytes)) {
            return matchless;
        }
        return longMatchBytes <= TOLERANCE * defaultBytes ? longMatchesOnly : this;
    }

    /**
     * Appends the compressed form of {@code in} to {@code out}.
     *
     * @param breaks the offsets at which the page changes from one kind of data to another, such as from levels to
     *     values
     */
    public void compress(ByteSink in, ByteSink out, int... breaks) {
        switch (codec) {
            case ZSTD -> out.resize(out.size() + zstd(ByteBuffer.wrap(in.array(), 0, in.size()), out, breaks));
            case SNAPPY -> block(new SnappyCompressor(), in, out);
            case LZ4_RAW -> block(new Lz4Compressor(), in, out);
            case GZIP -> gzip(in, out);
            case UNCOMPRESSED -> out.write(in.array(), 0, in.size());
            default -> throw unsupported();
        }
    }

    /**
     * Returns a stream that compresses a page of {@code size} bytes into {@code out} without buffering the whole page.
     * Closing it ends the page and closes {@code out}.
     */
    public OutputStream stream(OutputStream out, int size) throws IOException {
        return switch (codec) {
            case ZSTD -> new ZstdOutputStreamNoFinalizer(out, level);
            case SNAPPY -> new SnappyStream(out, size);
            case LZ4_RAW -> lz4Literal(out, size);
            case GZIP -> new GZIPOutputStream(out, 1 << 13);
            case UNCOMPRESSED -> out;
            default -> throw unsupported();
        };
    }

    private UnsupportedFeatureException unsupported() {
        return new UnsupportedFeatureException("Silt does not write the Parquet codec " + codec + ".");
    }

    /** LZ4 blocks cannot be concatenated, so a streamed page is stored uncompressed, as a single literal run. */
    private static OutputStream lz4Literal(OutputStream out, int size) throws IOException {
        out.write(Math.min(size, 15) << 4);
        for (int left = size - 15; left >= 0; left -= 255) {
            out.write(Math.min(left, 255));
        }
        return out;
    }

    /** Compresses into the free space of {@code out}, without changing its size, and returns the compressed length. */
    private int zstd(ByteBuffer in, ByteSink out, int... breaks) {
        ZstdCompressCtx idle = IDLE_CONTEXTS.poll();
        ZstdCompressCtx context = (idle == null ? new ZstdCompressCtx() : idle)
                .setLevel(level)
                .setMinMatch(minMatch)
                .setHashLog(hashLog);
        int length = in.limit();
        int room = Math.toIntExact(Zstd.compressBound(length) + (long) breaks.length * LEAST_PART_BYTES);
        byte[] target = out.reserve(room);
        int written =
                breaks.length == 0 || breaks[breaks.length - 1] < LEAST_PART_BYTES || length > MAX_SPLIT_PAGE_BYTES
                        ? context.compressByteArray(target, out.size(), room, in.array(), in.arrayOffset(), length)
                        : inParts(
                                context,
                                in,
                                breaks,
                                ByteBuffer.wrap(target, out.size(), room).slice());
        IDLE_CONTEXTS.push(context);
        return written;
    }

    /** Ends a ZSTD block at each break, so that each kind of data gets its own entropy tables. */
    private static int inParts(ZstdCompressCtx context, ByteBuffer in, int[] breaks, ByteBuffer out) {
        int length = in.limit();
        context.setPledgedSrcSize(length);
        for (int end : breaks) {
            if (end - in.position() >= LEAST_PART_BYTES && end < length) {
                feed(context, in.limit(end), out, EndDirective.FLUSH);
            }
        }
        feed(context, in.limit(length), out, EndDirective.END);
        return out.position();
    }

    private static void feed(ZstdCompressCtx context, ByteBuffer in, ByteBuffer out, EndDirective end) {
        if (!context.compressByteBufferStream(out, in, end) || in.hasRemaining()) {
            throw new IllegalStateException("ZSTD needed more room than its own bound.");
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
