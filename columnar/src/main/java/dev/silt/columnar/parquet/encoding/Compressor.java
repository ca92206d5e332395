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
    private static final int USUAL = 0;
    private static final int LONG_MATCHES = 7;

    /** With a hash table this small, next to no match is found, and entropy coding does the work. */
    private static final int LEAST_HASH_LOG = 6;

    /** A level at which ZSTD only looks for long runs. */
    private static final int STORING_LEVEL = -20;

    private static final int SAMPLE_BYTES = 384 << 10;
    private static final int LEAST_SAMPLE_BYTES = 8 << 10;

    /** A trial compresses its sample three times, so it takes no more than this share of the bytes that it decides on. */
    private static final double SAMPLE_SHARE = 0.06;

    /** Pages that shrink less than this are not worth the time to compress, or to decompress. */
    private static final double INCOMPRESSIBLE = 0.987;

    /** Leaving out all matches risks those that reach beyond the sample, so it must gain this much. */
    private static final double CLEAR_GAIN = 0.96;

    /** A shorter part of a page does not repay a code table of its own. */
    private static final int LEAST_PART_BYTES = 512;

    /** A larger page has many blocks anyway, and is compressed faster in one call. */
    private static final int MOST_PARTED_BYTES = 2 << 20;

    /** Long matches alone are found faster, so they may cost this much in size. */
    private static final double TOLERANCE = 1.003;
    /** Contexts hold native tables that are costly to set up. There are as many as were ever in use at once. */
    private static final Deque<ZstdCompressCtx> IDLE_CONTEXTS = new ConcurrentLinkedDeque<>();

    private final CompressionCodec codec;
    private final int level;
    private final int minMatch;
    private final int hashLog;

    /** Only ZSTD heeds the level. */
    public Compressor(CompressionCodec codec, int level) {
        this(codec, level, USUAL, USUAL);
    }

    private Compressor(CompressionCodec codec, int level, int minMatch, int hashLog) {
        this.codec = codec;
        this.level = level;
        this.minMatch = minMatch;
        this.hashLog = hashLog;
    }

    /** Whether so many bytes, in pages of this size, repay a trial. */
    public boolean repaysTrial(int pageBytes, double allBytes) {
        return codec == CompressionCodec.ZSTD
                && pageBytes >= LEAST_PART_BYTES
                && allBytes * SAMPLE_SHARE >= LEAST_SAMPLE_BYTES;
    }

    /**
     * The compressor for {@code allBytes} in pages like this one, by a trial on a sample. In packed numbers, hexadecimal ids
     * and much other text, short matches are accidents: ZSTD is faster without them, and often smaller.
     */
    public Compressor fittedTo(ByteSink page, double allBytes, ByteSink spare) {
        int length = (int) Math.min(Math.min(page.size(), SAMPLE_BYTES), allBytes * SAMPLE_SHARE);
        ByteBuffer sample =
                ByteBuffer.wrap(page.array(), page.size() - length, length).slice();
        int usualBytes = zstd(sample, spare);
        if (usualBytes >= INCOMPRESSIBLE * length && length == page.size()) {
            return new Compressor(codec, STORING_LEVEL, LONG_MATCHES, USUAL);
        }
        Compressor sparing = new Compressor(codec, level, LONG_MATCHES, USUAL);
        Compressor matchless = new Compressor(codec, 1, LONG_MATCHES, LEAST_HASH_LOG);
        int sparingBytes = sparing.zstd(sample, spare);
        if (matchless.zstd(sample, spare) <= CLEAR_GAIN * Math.min(usualBytes, sparingBytes)) {
            return matchless;
        }
        return sparingBytes <= TOLERANCE * usualBytes ? sparing : this;
    }

    /**
     * Appends the compressed form of {@code in} to {@code out}.
     *
     * @param breaks where the page goes from one kind of bytes to another, such as from levels to values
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
     * A stream that compresses a page of {@code size} bytes into {@code out} without holding it. Closing it ends the page
     * and closes {@code out}.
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

    /** LZ4 blocks cannot be joined, so the page becomes a single run of literal bytes. */
    private static OutputStream lz4Literal(OutputStream out, int size) throws IOException {
        out.write(Math.min(size, 15) << 4);
        for (int left = size - 15; left >= 0; left -= 255) {
            out.write(Math.min(left, 255));
        }
        return out;
    }

    /** Compresses into the room after the contents of {@code out}, and returns the length. */
    private int zstd(ByteBuffer in, ByteSink out, int... breaks) {
        ZstdCompressCtx idle = IDLE_CONTEXTS.poll();
        ZstdCompressCtx context = (idle == null ? new ZstdCompressCtx() : idle)
                .setLevel(level)
                .setMinMatch(minMatch)
                .setHashLog(hashLog);
        int length = in.limit();
        int room = Math.toIntExact(Zstd.compressBound(length) + (long) breaks.length * LEAST_PART_BYTES);
        byte[] target = out.reserve(room);
        int written = breaks.length == 0 || breaks[breaks.length - 1] < LEAST_PART_BYTES || length > MOST_PARTED_BYTES
                ? context.compressByteArray(target, out.size(), room, in.array(), in.arrayOffset(), length)
                : inParts(
                        context,
                        in,
                        breaks,
                        ByteBuffer.wrap(target, out.size(), room).slice());
        IDLE_CONTEXTS.push(context);
        return written;
    }

    /** Ends a block of the frame at each break, so that each kind of bytes gets its own entropy code. */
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
