package dev.silt.columnar.parquet.read;

import io.airlift.compress.lz4.Lz4Codec;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** parquet-java's codecs, with aircompressor in place of the two whose libraries are not on the class path. */
final class TestCodecs implements CompressionCodecFactory {
    private static final Configuration CONFIGURATION = new Configuration(false);

    private final CodecFactory standard = new CodecFactory(CONFIGURATION, 1 << 16);

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName name) {
        return Substitute.isNeeded(name) ? new Substitute(name) : standard.getCompressor(name);
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
        return Substitute.isNeeded(name) ? new Substitute(name) : standard.getDecompressor(name);
    }

    @Override
    public void release() {
        standard.release();
    }

    private record Substitute(CompressionCodecName name) implements BytesInputCompressor, BytesInputDecompressor {
        private static final CompressionCodec LZ4 = new Lz4Codec();

        static boolean isNeeded(CompressionCodecName name) {
            return name == CompressionCodecName.SNAPPY || name == CompressionCodecName.LZ4;
        }

        @Override
        public BytesInput compress(BytesInput input) throws IOException {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            try (OutputStream stream = name == CompressionCodecName.LZ4 ? LZ4.createOutputStream(out) : out) {
                input.writeAllTo(stream);
            }
            byte[] bytes = out.toByteArray();
            if (name == CompressionCodecName.LZ4) {
                return BytesInput.from(bytes);
            }
            SnappyCompressor snappy = new SnappyCompressor();
            byte[] packed = new byte[snappy.maxCompressedLength(bytes.length)];
            return BytesInput.from(packed, 0, snappy.compress(bytes, 0, bytes.length, packed, 0, packed.length));
        }

        @Override
        public BytesInput decompress(BytesInput input, int size) throws IOException {
            byte[] packed = input.toInputStream().readAllBytes();
            if (name == CompressionCodecName.LZ4) {
                return BytesInput.from(
                        LZ4.createInputStream(new ByteArrayInputStream(packed)).readNBytes(size));
            }
            byte[] bytes = new byte[size];
            if (size > 0) {
                new SnappyDecompressor().decompress(packed, 0, packed.length, bytes, 0, size);
            }
            return BytesInput.from(bytes);
        }

        @Override
        public void decompress(ByteBuffer input, int length, ByteBuffer output, int size) {
            throw new UnsupportedOperationException("Only direct buffers need this.");
        }

        @Override
        public CompressionCodecName getCodecName() {
            return name;
        }

        @Override
        public void release() {}
    }
}
