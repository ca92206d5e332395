package dev.silt.columnar.parquet.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.vector.Bits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.column.values.deltastrings.DeltaByteArrayReader;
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

    @Test
    void bitsDecodeToTheSameLevels() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            int count = 1 + random.nextInt(round % 3 == 0 ? 130 : 6_000);
            long[] bits = new long[Bits.words(count)];
            for (int word = 0, end; word < bits.length; word = end) {
                end = Math.min(bits.length, word + 1 + random.nextInt(20));
                Arrays.fill(bits, word, end, random.nextBoolean() ? random.nextLong() : -random.nextInt(2));
            }
            ByteSink out = new ByteSink();

            HybridEncoder.encodeBits(bits, count, out);

            ByteArrayInputStream in = new ByteArrayInputStream(out.toByteArray());
            var decoder = new RunLengthBitPackingHybridDecoder(1, in);
            int[] decoded = new int[count];
            for (int i = 0; i < count; i++) {
                decoded[i] = decoder.readInt();
            }
            assertThat(decoded)
                    .isEqualTo(IntStream.range(0, count)
                            .map(i -> Bits.get(bits, i) ? 1 : 0)
                            .toArray());
            assertThat(in.available()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 7, 8, 9, 40})
    void valuesWithSharedPrefixesDecodeToTheSameBytes(int prefixLength) throws IOException {
        Random random = new Random(1);
        DeltaPrefixEncoder encoder = new DeltaPrefixEncoder();
        for (int count : new int[] {1, 2, 33, 129, 257, 3_000, 258}) {
            List<String> values = new ArrayList<>();
            ByteSink bytes = new ByteSink();
            for (int i = 0; i < count; i++) {
                String whole = "\0".repeat(prefixLength) + random.nextInt(200);
                values.add(random.nextInt(9) == 0 ? whole.substring(0, random.nextInt(whole.length())) : whole);
                bytes.write(
                        values.get(i).getBytes(StandardCharsets.UTF_8),
                        0,
                        values.get(i).length());
            }
            ByteSink out = new ByteSink();

            encoder.encode(bytes, values.stream().mapToLong(String::length).toArray(), count, out);

            var decoder = new DeltaByteArrayReader();
            decoder.initFromPage(count, ByteBufferInputStream.wrap(ByteBuffer.wrap(out.toByteArray())));
            assertThat(Stream.generate(() -> decoder.readBytes().toStringUsingUTF8())
                            .limit(count)
                            .toList())
                    .isEqualTo(values);
        }
    }
}
