package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Words;

/** Spark's version of the 32-bit Murmur3 hash. */
final class Murmur3 implements SparkHash.Algorithm {
    @Override
    public long ofInt(int value, long seed) {
        return finish(mix((int) seed, value), Integer.BYTES);
    }

    @Override
    public long ofLong(long value, long seed) {
        return finish(mix(mix((int) seed, (int) value), (int) (value >>> 32)), Long.BYTES);
    }

    @Override
    public long ofBytes(byte[] data, int start, int end, long seed) {
        int hash = (int) seed;
        int at = start;
        for (; at + Integer.BYTES <= end; at += Integer.BYTES) {
            hash = mix(hash, (int) Words.head(data, at, Integer.BYTES));
        }
        // Unlike standard Murmur3, Spark mixes in each of the last bytes as a whole word.
        for (; at < end; at++) {
            hash = mix(hash, data[at]);
        }
        return finish(hash, end - start);
    }

    private static int mix(int hash, int word) {
        return Integer.rotateLeft(hash ^ (Integer.rotateLeft(word * 0xcc9e2d51, 15) * 0x1b873593), 13) * 5 + 0xe6546b64;
    }

    private static int finish(int state, int length) {
        int hash = state ^ length;
        hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
        hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
        return hash ^ (hash >>> 16);
    }
}
