package dev.silt.columnar.sort;

import dev.silt.columnar.compute.Gather;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds the first digit of every row from as many leading sort keys as fit in 63 bits. Each key takes only the bits
 * that its range of values needs. Keys are read here in row order, which avoids a cache miss for each row and key
 * later.
 */
final class PackedKeys {
    private static final int BLOCK_ROWS = 4096;
    private static final int BITS = Long.SIZE - 1;

    private final List<Field> fields = new ArrayList<>();
    private final int[] block;
    private final long[] values;
    private final int rows;

    /**
     * One key's bits in the digit. A value is stored as its distance from the first in sort order, plus one if nulls
     * come first.
     */
    private record Field(KeyColumn column, SortKey key, long min, long max, int width) {}

    /** Finds how many of the keys fit. */
    PackedKeys(int rows, List<KeyColumn> columns, List<SortKey> keys) {
        this.rows = rows;
        block = new int[Math.min(rows, BLOCK_ROWS)];
        values = new long[block.length];
        int used = 0;
        for (int i = 0; i < columns.size() && !(columns.get(i) instanceof KeyColumn.Strings); i++) {
            Field field = measure(columns.get(i), keys.get(i));
            used += field.width();
            if (used > BITS) {
                break;
            }
            fields.add(field);
        }
    }

    /** The number of leading keys that the digit stands for. */
    int count() {
        return fields.size();
    }

    /** Fills in each row's digit. The array must hold zeros. */
    void digits(long[] digits) {
        for (int from = 0; from < rows; from += BLOCK_ROWS) {
            for (Field field : fields) {
                int count = load(field.column(), from);
                long[] validity = field.column().validity();
                boolean nullsFirst = field.key().nullsFirst();
                long least = validity != null && nullsFirst ? 1 : 0;
                if (field.key().descending()) {
                    scale(values, count, -1, field.max() + least);
                } else {
                    scale(values, count, 1, least - field.min());
                }
                if (validity != null) {
                    replaceNulls(values, count, validity, from, nullsFirst ? 0 : field.max() - field.min() + 1);
                }
                append(values, count, field.width(), digits, from);
            }
        }
    }

    private Field measure(KeyColumn column, SortKey key) {
        long[] range = {Long.MAX_VALUE, Long.MIN_VALUE};
        if (column instanceof KeyColumn.Ranks ranked) {
            range = new long[] {0, ranked.ranks().length - 1L};
        } else {
            for (int from = 0; from < rows; from += BLOCK_ROWS) {
                widen(range, values, load(column, from));
            }
        }
        long span = range[1] - range[0];
        // A span that overflows, or leaves no room for null, is wider than any digit.
        int width = span < 0 || span == Long.MAX_VALUE
                ? Long.SIZE
                : Long.SIZE - Long.numberOfLeadingZeros(span + (column.validity() == null ? 0 : 1));
        return new Field(column, key, range[0], range[1], width);
    }

    private int load(KeyColumn column, int from) {
        int count = Math.min(BLOCK_ROWS, rows - from);
        Gather.sequence(from, count, block);
        column.digits(block, 0, count, 0, values);
        return count;
    }

    private static void widen(long[] range, long[] values, int count) {
        long min = range[0];
        long max = range[1];
        for (int i = 0; i < count; i++) {
            min = values[i] < min ? values[i] : min;
            max = values[i] > max ? values[i] : max;
        }
        range[0] = min;
        range[1] = max;
    }

    private static void scale(long[] values, int count, long sign, long offset) {
        for (int i = 0; i < count; i++) {
            values[i] = sign * values[i] + offset;
        }
    }

    private static void replaceNulls(long[] values, int count, long[] validity, int firstRow, long nullValue) {
        for (int i = 0; i < count; i++) {
            long valid = -(validity[(firstRow + i) >>> 6] >>> (firstRow + i) & 1);
            values[i] = (values[i] & valid) | (nullValue & ~valid);
        }
    }

    private static void append(long[] values, int count, int width, long[] digits, int at) {
        for (int i = 0; i < count; i++) {
            digits[at + i] = digits[at + i] << width | values[i];
        }
    }
}
