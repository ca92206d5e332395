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
import org.jspecify.annotations.Nullable;

/** One key of a sort, as a series of signed 64-bit digits for each row. */
sealed interface KeyColumn {
    /** The bytes of a string in one digit. The digit's eighth byte gives their count, or says that more follow. */
    int DIGIT_BYTES = 7;

    /** Random access to a column of longs, whether it is an array or packed. */
    @FunctionalInterface
    interface Longs {
        /** Puts the values at {@code count} of {@code rows}, from {@code from} on, into {@code into} from {@code at}. */
        void get(int[] rows, int from, int count, long[] into, int at);
    }

    /** The validity bits, or null if no row is null. */
    long @Nullable [] validity();

    /** Sets {@code digits[i]} to digit {@code depth} of row {@code order[i]}. Null rows get an arbitrary one. */
    void digits(int[] order, int from, int to, int depth, long[] digits);

    /** Whether rows that tie on this digit have a further one. */
    default boolean continues(long digit) {
        return false;
    }

    static KeyColumn of(Vector vector) {
        return vector instanceof LongVector longs
                ? new Numbers(
                        (rows, from, count, into, at) -> Gather.longs(longs.values(), rows, from, count, into, at),
                        vector.kind().isFloating(),
                        vector.validity())
                : new Strings((BytesVector) vector);
    }

    /** A column of ids into a dictionary of distinct values, which sorts by each entry's rank. */
    static KeyColumn ranked(Longs ids, BytesVector dictionary, long @Nullable [] validity, Workers workers) {
        int[] order = RadixSort.order(List.of(dictionary), List.of(SortKey.ascending(ColumnPath.of())), workers);
        int[] ranks = new int[order.length];
        for (int i = 0; i < order.length; i++) {
            ranks[order[i]] = i;
        }
        return new Ranks(ids, ranks, validity);
    }

    record Numbers(Longs values, boolean floating, long @Nullable [] validity) implements KeyColumn {
        @Override
        public void digits(int[] order, int from, int to, int depth, long[] digits) {
            values.get(order, from, to - from, digits, from);
            for (int i = from; floating && i < to; i++) {
                digits[i] = Order.floatingKey(digits[i]);
            }
        }
    }

    record Ranks(Longs ids, int[] ranks, long @Nullable [] validity) implements KeyColumn {
        @Override
        public void digits(int[] order, int from, int to, int depth, long[] digits) {
            ids.get(order, from, to - from, digits, from);
            for (int i = from; i < to; i++) {
                digits[i] = ranks[(int) digits[i]];
            }
        }
    }

    record Strings(BytesVector vector) implements KeyColumn {
        @Override
        public long @Nullable [] validity() {
            return vector.validity();
        }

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
