package dev.silt.columnar.sort;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.compute.Words;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import java.util.List;
import java.util.Objects;

/** One key of a sort, as a series of signed 64-bit digits for each row. */
sealed interface KeyColumn {
    /** The bytes of a string that one digit holds. Its eighth byte tells how many there are, or that more follow. */
    int DIGIT_BYTES = 7;

    Vector vector();

    /** Sets {@code digits[i]} to digit {@code depth} of row {@code order[i]}. Null rows get an arbitrary one. */
    void digits(int[] order, int from, int to, int depth, long[] digits);

    /** Whether rows that tie on this digit have a further one. */
    default boolean continues(long digit) {
        return false;
    }

    static KeyColumn of(Vector vector, Workers workers) {
        if (vector instanceof LongVector longs) {
            return new Numbers(longs);
        }
        BytesVector bytes = (BytesVector) vector;
        BytesVector dictionary = bytes.dictionary();
        return dictionary == null || dictionary.size() > bytes.size()
                ? new Strings(bytes)
                : new Ranks(bytes, ranks(dictionary, workers));
    }

    private static int[] ranks(BytesVector dictionary, Workers workers) {
        int[] order = RadixSort.order(List.of(dictionary), List.of(SortKey.ascending(ColumnPath.of())), workers);
        int[] ranks = new int[order.length];
        for (int i = 1; i < order.length; i++) {
            boolean repeated = Order.compare(dictionary, order[i - 1], dictionary, order[i]) == 0;
            ranks[order[i]] = ranks[order[i - 1]] + (repeated ? 0 : 1);
        }
        return ranks;
    }

    record Numbers(LongVector vector) implements KeyColumn {
        @Override
        public void digits(int[] order, int from, int to, int depth, long[] digits) {
            Gather.longs(vector.values(), order, from, to - from, digits, from);
            if (vector.kind().isFloating()) {
                for (int i = from; i < to; i++) {
                    digits[i] = Order.floatingKey(digits[i]);
                }
            }
        }
    }

    record Ranks(BytesVector vector, int[] ranks) implements KeyColumn {
        @Override
        public void digits(int[] order, int from, int to, int depth, long[] digits) {
            int[] ids = Objects.requireNonNull(vector.ids());
            for (int i = from; i < to; i++) {
                digits[i] = ranks[ids[order[i]]];
            }
        }
    }

    record Strings(BytesVector vector) implements KeyColumn {
        @Override
        public void digits(int[] order, int from, int to, int depth, long[] digits) {
            Kind kind = depth == 0 ? vector.kind() : Kind.BINARY;
            for (int i = from; i < to; i++) {
                int start = vector.start(order[i]) + depth * DIGIT_BYTES;
                int end = vector.end(order[i]);
                digits[i] = (Words.prefix(kind, vector.data(), start, end) & ~0xffL)
                        | Math.min(end - start, DIGIT_BYTES + 1);
            }
        }

        @Override
        public boolean continues(long digit) {
            return (digit & 0xff) > DIGIT_BYTES;
        }
    }
}
