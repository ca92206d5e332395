package dev.silt.columnar.parquet.read;

import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.memory.SpillFile;
import dev.silt.columnar.parquet.encoding.BytesDecoder;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.encoding.DecodedBytes;
import dev.silt.columnar.parquet.encoding.HybridDecoder;
import dev.silt.columnar.parquet.encoding.PageBytes;
import java.util.Arrays;

/**
 * A dictionary of strings or binary values that is too large for memory, and is kept in a spill file. PyArrow writes
 * such pages, because it adds 1,024 values to a dictionary before it first checks the size.
 */
final class SpilledDictionary {
    private static final int COPY_BYTES = 1 << 20;
    private static final int IDS_AHEAD = 4096;

    private final SpillFile file;
    private final int[] offsets;

    /** Copies the entries of a dictionary page into an empty file. */
    SpilledDictionary(PageBytes page, int count, SpillFile file) {
        HeapLimit.require("the offsets of a dictionary's entries take", (long) count * Integer.BYTES);
        this.file = file;
        offsets = new int[count + 1];
        byte[] buffer = new byte[COPY_BYTES];
        int filled = 0;
        for (int entry = 0; entry < count; entry++) {
            int length = page.readInt();
            DamagedDataException.check(length >= 0 && length <= page.remaining(), "a dictionary outruns its page");
            offsets[entry + 1] = offsets[entry] + length;
            for (int left = length; left > 0; ) {
                int step = Math.min(left, buffer.length - filled);
                page.read(buffer, filled, step);
                left -= step;
                filled = (filled + step) % buffer.length;
                if (filled == 0) {
                    file.append(buffer);
                }
            }
        }
        file.append(Arrays.copyOf(buffer, filled));
    }

    /** Decodes a page of ids into the values that they stand for. */
    BytesDecoder decoder(HybridDecoder ids) {
        return new Decoder(ids);
    }

    private final class Decoder implements BytesDecoder {
        private final HybridDecoder ids;
        private final int[] ahead = new int[IDS_AHEAD];
        private int next;
        private int end;

        Decoder(HybridDecoder ids) {
            this.ids = ids;
        }

        @Override
        public void read(DecodedBytes out, int count) {
            for (int i = 0; i < count; i++) {
                DamagedDataException.check(hasNext(), "a page has too few values");
                int id = ahead[next++];
                DamagedDataException.check(isEntry(id), ValueReader.BAD_ID);
                int length = length(id);
                out.append(length, (into, at) -> file.read(offsets[id], into, at, length));
            }
        }

        @Override
        public int valuesWithin(int most, int bytes) {
            if (!hasNext()) {
                return most;
            }
            int count = 0;
            for (long left = bytes; count < Math.min(most, end - next); count++) {
                left -= length(ahead[next + count]);
                if (left < 0) {
                    break;
                }
            }
            return count;
        }

        @Override
        public long nextLength() {
            return hasNext() ? length(ahead[next]) : 0;
        }

        private boolean hasNext() {
            if (next == end) {
                next = 0;
                for (end = 0; end < ahead.length && ids.hasNext(); end++) {
                    ids.read(ahead, end, 1);
                }
            }
            return next < end;
        }

        private boolean isEntry(int id) {
            return id >= 0 && id < offsets.length - 1;
        }

        /** Returns 0 for an id outside the dictionary, since ids that were read ahead may be a run's padding. */
        private int length(int id) {
            return isEntry(id) ? offsets[id + 1] - offsets[id] : 0;
        }
    }
}
