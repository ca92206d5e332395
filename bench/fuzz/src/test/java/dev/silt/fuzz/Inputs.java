package dev.silt.fuzz;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** A fuzzer's input is the number of a sample in two bytes, and then the bytes to read in that sample's place. */
final class Inputs {
    private Inputs() {}

    static byte[] of(int sample, byte[] bytes) {
        return ByteBuffer.allocate(Character.BYTES + bytes.length)
                .putChar((char) sample)
                .put(bytes)
                .array();
    }

    /** Throws if the input gives neither a result nor a clear error. */
    static void run(List<Sample> samples, byte[] input) {
        if (input.length >= Character.BYTES) {
            Sample sample = samples.get(ByteBuffer.wrap(input).getChar() % samples.size());
            Oracle.accepts(() -> sample.reader().accept(Arrays.copyOfRange(input, Character.BYTES, input.length)));
        }
    }
}
