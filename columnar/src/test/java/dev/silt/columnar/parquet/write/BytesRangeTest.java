package dev.silt.columnar.parquet.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.StructType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BytesRangeTest {
    private static final byte[] ALPHABET = {0, 1, 0x7f, (byte) 0x80, (byte) 0xfe};

    private final Random random = new Random(1);

    @Test
    void valuesThatShareAPrefixOfAnyLengthGetTheirBounds() {
        for (int round = 0; round < 3_000; round++) {
            byte[] common = bytes(new byte[0], 0, 100);
            int shared = round % 75;
            List<byte[]> values = Stream.generate(() -> bytes(common, shared + random.nextInt(12), random.nextInt(12)))
                    .limit(1 + random.nextInt(20))
                    .toList();
            byte[] min = Collections.min(values, Arrays::compareUnsigned);
            byte[] max = Collections.max(values, Arrays::compareUnsigned);

            BytesRange range = range(Vector.of(BinaryType.BINARY, values));

            assertThat(range.encoded(false)).isEqualTo(Arrays.copyOf(min, Math.min(min.length, 64)));
            if (max.length <= 64) {
                assertThat(range.encoded(true)).isEqualTo(max);
            } else {
                assertThat(Arrays.compareUnsigned(range.encoded(true), max)).isPositive();
                assertThat(range.isExact()).isFalse();
            }
        }
    }

    @Test
    void wideDecimalsGetTheirBoundsWhateverTheirSigns() {
        for (int round = 0; round < 3_000; round++) {
            BigInteger middle = signed(random.nextInt(124));
            int spread = random.nextInt(124);
            List<BigDecimal> values = Stream.generate(() -> new BigDecimal(middle.add(signed(spread))))
                    .limit(1 + random.nextInt(20))
                    .toList();

            BytesRange range = range(Vector.of(new DecimalType(38, 0), values));

            assertThat(range.value(false)).isEqualTo(Collections.min(values));
            assertThat(range.value(true)).isEqualTo(Collections.max(values));
        }
    }

    private BigInteger signed(int bits) {
        BigInteger magnitude = new BigInteger(bits, random);
        return random.nextBoolean() ? magnitude : magnitude.negate();
    }

    private byte[] bytes(byte[] common, int shared, int own) {
        byte[] value = Arrays.copyOf(common, shared + own);
        for (int i = shared; i < value.length; i++) {
            value[i] = ALPHABET[random.nextInt(ALPHABET.length)];
        }
        return value;
    }

    /** The values are added in two steps. */
    private BytesRange range(Vector values) {
        BytesRange range = new BytesRange(new WriteSchema(new StructType().add("c", values.type()))
                .leaves()
                .get(0));
        int cut = random.nextInt(values.size());
        range.add(values, IntStream.range(cut, values.size()).toArray(), values.size() - cut);
        range.add(values, IntStream.range(0, cut).toArray(), cut);
        return range;
    }
}
