package dev.silt.table.deletes;

import static org.assertj.core.api.Assertions.assertThat;

import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Z85Test {
    @Test
    void agreesWithKernel() {
        Random random = new Random(85);
        for (int words = 0; words < 200; words++) {
            byte[] bytes = new byte[4 * words];
            random.nextBytes(bytes);
            Arrays.fill(bytes, 0, Math.min(4, bytes.length), (byte) (words % 2 - 1));
            String kernels = Base85Codec.encodeBytes(bytes);
            assertThat(Z85.encode(ByteBuffer.wrap(bytes))).isEqualTo(kernels);
            assertThat(Z85.decode(kernels)).isEqualTo(ByteBuffer.wrap(bytes));
        }
    }
}
