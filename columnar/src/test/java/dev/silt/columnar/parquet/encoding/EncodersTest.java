package dev.silt.columnar.parquet.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.compute.ByteSink;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Silt's encoders against parquet-java's decoders, at every bit width. */
class EncodersTest {
    @Test
    void runsAndPackedGroupsDecodeToTheSameValues() throws IOException {
        Random random = new Random(1);
        for (int width = 1; width <= BitPackingEncoder.MAX_INT_WIDTH; width++) {
            for (int longestRun : new int[] {1, 20, 400}) {
                int[] values = new int[1 + random.nextInt(5_000)];
                for (int i = 0, end; i < values.length; i = end) {
                    end = Math.min(values.length, i + 1 + random.nextInt(longestRun));
                    Arrays.fill(values, i, end, random.nextInt(1 << width));
                }
                ByteSink out = new ByteSink();

                HybridEncoder.encode(values, values.length, width, out);

                var decoder = new RunLengthBitPackingHybridDecoder(width, new ByteArrayInputStream(out.toByteArray()));
                int[] decoded = new int[values.length];
                for (int i = 0; i < decoded.length; i++) {
                    decoded[i] = decoder.readInt();
                }
                assertThat(decoded).as("width %d", width).isEqualTo(values);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void deltasDecodeToTheSameValues(boolean narrow) throws IOException {
        Random random = new Random(1);
        for (int bits = 1; bits <= (narrow ? Integer.SIZE : Long.SIZE); bits++) {
            int shift = Long.SIZE - bits;
            long[] values = random.longs(1 + random.nextInt(1_500))
                    .map(value -> value >> shift)
                    .toArray();
            ByteSink out = new ByteSink();

            DeltaEncoder.encode(values, 0, values.length, narrow, out);

            var decoder = new DeltaBinaryPackingValuesReader();
            decoder.initFromPage(values.length, ByteBufferInputStream.wrap(ByteBuffer.wrap(out.toByteArray())));
            long[] decoded = LongStream.generate(() -> narrow ? decoder.readInteger() : decoder.readLong())
                    .limit(values.length)
                    .toArray();
            assertThat(decoded).as("%d bits", bits).isEqualTo(values);
        }
    }
}
