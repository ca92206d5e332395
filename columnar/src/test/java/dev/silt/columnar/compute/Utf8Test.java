package dev.silt.columnar.compute;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The validation of UTF-8 against the JDK's decoder. */
class Utf8Test {
    /** The bytes on both sides of each range that the encoding tells apart. */
    private static final byte[] EDGES = HexFormat.of().parseHex("007f808f909fa0bfc0c1c2dfe0e1ecedeeeff0f1f3f4f5ff");

    private final CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    private final CharBuffer decoded = CharBuffer.allocate(1 << 14);

    @Test
    void shortSequencesAreJudgedAsTheJdkDoes() {
        List<String> misjudged = new ArrayList<>();
        for (int first = 0; first < 256; first++) {
            for (byte second : EDGES) {
                for (int rest = 0; rest < EDGES.length * 4; rest++) {
                    byte[] bytes = {
                        (byte) first, second, EDGES[rest / 4], (byte) (0x7f + rest % 4 / 2 * 0x40 + rest % 2)
                    };
                    for (int length = 1; length <= bytes.length; length++) {
                        if (Utf8.isValid(bytes, 0, length) != decodes(bytes, 0, length)) {
                            misjudged.add(HexFormat.of().formatHex(bytes, 0, length));
                        }
                    }
                }
            }
        }
        assertThat(misjudged).isEmpty();
    }

    @Test
    void longTextsThatAreDamagedOrCutAnywhereAreJudgedAsTheJdkDoes() {
        Random random = new Random(1);
        List<String> pieces = List.of("a", "é", "€", "😀", "plain words ".repeat(25));
        for (int round = 0; round < 3_000; round++) {
            StringBuilder text = new StringBuilder();
            random.ints(1 + random.nextInt(40), 0, pieces.size()).forEach(piece -> text.append(pieces.get(piece)));
            byte[] bytes = text.toString().getBytes(StandardCharsets.UTF_8);
            if (round % 2 == 0) {
                bytes[random.nextInt(bytes.length)] = EDGES[random.nextInt(EDGES.length)];
            }
            int[] offsets = random.ints(5, 0, bytes.length + 1).sorted().toArray();

            assertThat(Utf8.isValid(bytes, 0, bytes.length)).isEqualTo(decodes(bytes, 0, bytes.length));
            assertThat(Utf8.areValid(bytes, offsets, 4))
                    .isEqualTo(IntStream.range(0, 4).allMatch(i -> decodes(bytes, offsets[i], offsets[i + 1])));
        }
    }

    private boolean decodes(byte[] bytes, int start, int end) {
        return !decoder.reset()
                .decode(ByteBuffer.wrap(bytes, start, end - start), decoded.clear(), true)
                .isError();
    }
}
