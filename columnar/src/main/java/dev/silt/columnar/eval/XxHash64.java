package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Words;

/** The XXH64 hash with a seed. parquet-java and aircompressor have it too, but neither lets a caller give the seed. */
final class XxHash64 implements SparkHash.Algorithm {
    private static final long PRIME_1 = 0x9E3779B185EBCA87L;
    private static final long PRIME_2 = 0xC2B2AE3D27D4EB4FL;
    private static final long PRIME_3 = 0x165667B19E3779F9L;
    private static final long PRIME_4 = 0x85EBCA77C2B2AE63L;
    private static final long PRIME_5 = 0x27D4EB2F165667C5L;
    private static final int STRIPE_BYTES = 32;

    @Override
    public long ofInt(int value, long seed) {
        return finish(addInt(seed + PRIME_5 + Integer.BYTES, Integer.toUnsignedLong(value)));
    }

    @Override
    public long ofLong(long value, long seed) {
        return finish(addLong(seed + PRIME_5 + Long.BYTES, value));
    }

    @Override
    public long ofBytes(byte[] data, int start, int end, long seed) {
        int at = end - (end - start) % STRIPE_BYTES;
        long hash = (at > start ? ofStripes(data, start, at, seed) : seed + PRIME_5) + (end - start);
        for (; at + Long.BYTES <= end; at += Long.BYTES) {
            hash = addLong(hash, Words.get(data, at));
        }
        if (at + Integer.BYTES <= end) {
            hash = addInt(hash, Words.head(data, at, Integer.BYTES));
            at += Integer.BYTES;
        }
        for (; at < end; at++) {
            hash = Long.rotateLeft(hash ^ ((data[at] & 0xff) * PRIME_5), 11) * PRIME_1;
        }
        return finish(hash);
    }

    private static long ofStripes(byte[] data, int start, int end, long seed) {
        long[] lanes = {seed + PRIME_1 + PRIME_2, seed + PRIME_2, seed, seed - PRIME_1};
        for (int at = start, lane = 0; at < end; at += Long.BYTES, lane = (lane + 1) & 3) {
            lanes[lane] = round(lanes[lane], Words.get(data, at));
        }
        long hash = Long.rotateLeft(lanes[0], 1)
                + Long.rotateLeft(lanes[1], 7)
                + Long.rotateLeft(lanes[2], 12)
                + Long.rotateLeft(lanes[3], 18);
        for (long lane : lanes) {
            hash = (hash ^ round(0, lane)) * PRIME_1 + PRIME_4;
        }
        return hash;
    }

    private static long round(long lane, long word) {
        return Long.rotateLeft(lane + word * PRIME_2, 31) * PRIME_1;
    }

    private static long addLong(long hash, long word) {
        return Long.rotateLeft(hash ^ round(0, word), 27) * PRIME_1 + PRIME_4;
    }

    private static long addInt(long hash, long word) {
        return Long.rotateLeft(hash ^ (word * PRIME_1), 23) * PRIME_2 + PRIME_3;
    }

    private static long finish(long state) {
        long hash = (state ^ (state >>> 33)) * PRIME_2;
        hash = (hash ^ (hash >>> 29)) * PRIME_3;
        return hash ^ (hash >>> 32);
    }
}
