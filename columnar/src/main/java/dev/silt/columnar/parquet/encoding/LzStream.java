package dev.silt.columnar.parquet.encoding;

import dev.silt.columnar.UnsupportedFeatureException;
import java.io.InputStream;

/**
 * Decompresses one Snappy or LZ4 block of any size as a stream, which the libraries cannot do: they need the whole
 * block in memory. Both formats alternate literal bytes with copies of earlier output, and differ only in how they
 * encode the lengths.
 */
abstract class LzStream extends InputStream {
    /**
     * The output that is kept for back-references. LZ4's, and those of the usual Snappy writers, span 64 KiB at most.
     */
    private static final int HISTORY_BYTES = 1 << 20;

    final PageBytes in;
    long literal;
    long copy;
    long distance;
    private final byte[] window = new byte[2 * HISTORY_BYTES];
    private int end;
    private int served;
    private boolean slid;

    private LzStream(PageBytes in) {
        this.in = in;
    }

    static InputStream snappy(PageBytes in) {
        return new Snappy(in);
    }

    /** {@code framed} means that the blocks have Hadoop's length prefixes. */
    static InputStream lz4(PageBytes in, boolean framed) {
        return new Lz4(in, framed);
    }

    /** Parses the next element into {@link #literal}, or {@link #copy} and {@link #distance}. Input must remain. */
    abstract void readStep();

    @Override
    public int read() {
        return fill() ? window[served++] & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int at, int length) {
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, end - served);
        System.arraycopy(window, served, into, at, count);
        served += count;
        return count;
    }

    final long readLittleEndian(int bytes) {
        long value = 0;
        for (int i = 0; i < bytes; i++) {
            value |= (long) in.readByte() << (Byte.SIZE * i);
        }
        return value;
    }

    private boolean fill() {
        if (served == window.length) {
            System.arraycopy(window, HISTORY_BYTES, window, 0, HISTORY_BYTES);
            served = HISTORY_BYTES;
            end = HISTORY_BYTES;
            slid = true;
        }
        while (end < window.length && (literal > 0 || copy > 0 || in.remaining() > 0)) {
            if (literal > 0) {
                int count = (int) Math.min(literal, window.length - end);
                in.read(window, end, count);
                end += count;
                literal -= count;
            } else if (copy > 0) {
                copyEarlier();
            } else {
                readStep();
            }
        }
        return served < end;
    }

    private void copyEarlier() {
        if (distance > end && slid) {
            throw new UnsupportedFeatureException(
                    "a page is too large for the memory budget, and its compression refers too far back for it to be streamed. Raise the budget");
        }
        DamagedDataException.check(
                distance > 0 && distance <= end, "a compressed page refers to bytes before its start");
        int from = end - (int) distance;
        int stop = end + (int) Math.min(copy, window.length - end);
        copy -= stop - end;
        // A copy may overlap its own output, which repeats a pattern. Each pass doubles the length that can be copied.
        while (end < stop) {
            int count = Math.min(stop - end, end - from);
            System.arraycopy(window, from, window, end, count);
            end += count;
        }
    }

    private static final class Snappy extends LzStream {
        private static final int LONGEST_SHORT_LITERAL = 59;

        Snappy(PageBytes in) {
            super(in);
            // Skip the uncompressed size, which the page header also gives.
            in.readVarint();
        }

        @Override
        void readStep() {
            int tag = in.readByte();
            int length = tag >>> 2;
            switch (tag & 3) {
                case 0 ->
                    literal = 1
                            + (length <= LONGEST_SHORT_LITERAL
                                    ? length
                                    : readLittleEndian(length - LONGEST_SHORT_LITERAL));
                case 1 -> {
                    copy = 4L + (length & 7);
                    distance = (long) (tag >>> 5) << Byte.SIZE | in.readByte();
                }
                default -> {
                    copy = 1L + length;
                    distance = readLittleEndian((tag & 3) == 2 ? Short.BYTES : Integer.BYTES);
                }
            }
        }
    }

    private static final class Lz4 extends LzStream {
        private static final int NO_TOKEN = -1;
        private static final int LEAST_COPY = 4;

        /** The token whose literal has been read, and whose copy has not. */
        private int token = NO_TOKEN;
        /** The bytes of input that follow the current block. */
        private long afterBlock;
        /** The output that is still to come from the blocks of the current Hadoop frame. */
        private long leftInFrame;

        Lz4(PageBytes in, boolean framed) {
            super(in);
            afterBlock = framed ? in.remaining() : 0;
        }

        @Override
        void readStep() {
            if (in.remaining() <= afterBlock) {
                leftInFrame = leftInFrame > 0 ? leftInFrame : Integer.reverseBytes(in.readInt());
                int blockBytes = Integer.reverseBytes(in.readInt());
                afterBlock = (long) in.remaining() - blockBytes;
                token = NO_TOKEN;
            } else if (token == NO_TOKEN) {
                token = in.readByte();
                literal = readLength(token >>> 4);
                leftInFrame -= literal;
            } else {
                distance = readLittleEndian(Short.BYTES);
                copy = LEAST_COPY + readLength(token & 15);
                leftInFrame -= copy;
                token = NO_TOKEN;
            }
        }

        private long readLength(int start) {
            long length = start;
            for (int more = start == 15 ? 255 : 0; more == 255; length += more) {
                more = in.readByte();
            }
            return length;
        }
    }
}
