package dev.silt.columnar.sort;

import dev.silt.columnar.task.Workers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A stable radix sort of ranges of signed 64-bit digits, which moves the row numbers along with them. Each thread needs
 * its own instance.
 *
 * <p>Each pass distributes a range over buckets by the highest bits in which its digits differ, so skew and shared
 * prefixes cost little. Buckets of a few rows are left to one insertion sort at the end.
 */
final class DigitSort {
    private static final int INSERTION_ROWS = 20;
    private static final int MAX_BUCKET_BITS = 12;

    /** A range too large for the CPU cache is split into fewer buckets, so that writes go to fewer places at once. */
    private static final int SPLIT_BITS = 9;

    private static final int SPLIT_TASK_ROWS = 1 << 16;

    private final long[] digits;
    private final int[] order;
    private long[] spareDigits = new long[0];
    private int[] spareOrder = new int[0];
    private int[] counts = new int[0];

    /** A stack of the starts and ends of ranges that need another pass. The JIT compiles recursion to far more code. */
    private int[] pending = new int[16];

    private int pendingSize;

    DigitSort(long[] digits, int[] order) {
        this.digits = digits;
        this.order = order;
    }

    /** Sorts a range on this thread. */
    void sort(int from, int to) {
        if (to - from > INSERTION_ROWS) {
            pass(from, to);
            while (pendingSize > 0) {
                pendingSize -= 2;
                pass(pending[pendingSize], pending[pendingSize + 1]);
            }
        }
        byInsertion(digits, order, from, to);
    }

    /**
     * Makes one pass over a large range with all threads. Returns where each bucket starts and where the last ends, or
     * null if the range is in order already.
     */
    int @Nullable [] split(int from, int to, Workers workers) {
        if (isAscending(digits, from, to)) {
            return null;
        }
        int tasks = (to - from - 1) / SPLIT_TASK_ROWS + 1;
        long[] mins = new long[tasks];
        long[] maxes = new long[tasks];
        int[] cuts = new int[tasks + 1];
        Arrays.setAll(cuts, task -> task == tasks ? to : from + task * SPLIT_TASK_ROWS);
        workers.forEach(tasks, task -> {
            mins[task] = min(digits, cuts[task], cuts[task + 1]);
            maxes[task] = max(digits, cuts[task], cuts[task + 1]);
        });
        long min = min(mins, 0, tasks);
        long span = max(maxes, 0, tasks) - min;
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(span) - SPLIT_BITS);
        int buckets = (int) (span >>> shift) + 1;
        int[][] next = new int[tasks][buckets];
        workers.forEach(tasks, task -> count(digits, cuts[task], cuts[task + 1], min, shift, next[task]));
        int[] starts = new int[buckets + 1];
        for (int bucket = 0, place = 0; bucket < buckets; bucket++) {
            for (int[] own : next) {
                int count = own[bucket];
                own[bucket] = place;
                place += count;
            }
            starts[bucket + 1] = from + place;
        }
        starts[0] = from;
        long[] spreadDigits = new long[to - from];
        int[] spreadOrder = new int[to - from];
        workers.forEach(
                tasks, task -> scatter(cuts[task], cuts[task + 1], min, shift, next[task], spreadDigits, spreadOrder));
        System.arraycopy(spreadDigits, 0, digits, from, to - from);
        System.arraycopy(spreadOrder, 0, order, from, to - from);
        return starts;
    }

    private void pass(int from, int to) {
        if (isAscending(digits, from, to)) {
            return;
        }
        int rows = to - from;
        long min = min(digits, from, to);
        long span = max(digits, from, to) - min;
        int most = Math.min(MAX_BUCKET_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(rows));
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(span) - most);
        int buckets = (int) (span >>> shift) + 1;
        makeRoom(rows, buckets);
        count(digits, from, to, min, shift, counts);
        // With no shift, each bucket holds one digit and is done.
        placeBuckets(from, buckets, shift == 0 ? Integer.MAX_VALUE : INSERTION_ROWS);
        scatter(from, to, min, shift, counts, spareDigits, spareOrder);
        System.arraycopy(spareDigits, 0, digits, from, rows);
        System.arraycopy(spareOrder, 0, order, from, rows);
    }

    private void makeRoom(int rows, int buckets) {
        if (spareOrder.length < rows) {
            spareDigits = new long[rows + rows / 2];
            spareOrder = new int[spareDigits.length];
        }
        if (counts.length < buckets) {
            counts = new int[2 * buckets];
        }
        if (pending.length < pendingSize + 2 * buckets) {
            pending = Arrays.copyOf(pending, 2 * (pendingSize + 2 * buckets));
        }
        Arrays.fill(counts, 0, buckets, 0);
    }

    /** Turns the counts into where each bucket starts, and notes the buckets of more than {@code mostRows}. */
    private void placeBuckets(int from, int buckets, int mostRows) {
        int[] next = counts;
        int place = 0;
        for (int bucket = 0; bucket < buckets; bucket++) {
            int count = next[bucket];
            next[bucket] = place;
            if (count > mostRows) {
                pending[pendingSize++] = from + place;
                pending[pendingSize++] = from + place + count;
            }
            place += count;
        }
    }

    private void scatter(int from, int to, long min, int shift, int[] next, long[] intoDigits, int[] intoOrder) {
        long[] sourceDigits = digits;
        int[] sourceOrder = order;
        for (int i = from; i < to; i++) {
            long digit = sourceDigits[i];
            int target = next[(int) ((digit - min) >>> shift)]++;
            intoDigits[target] = digit;
            intoOrder[target] = sourceOrder[i];
        }
    }

    private static void count(long[] digits, int from, int to, long min, int shift, int[] counts) {
        for (int i = from; i < to; i++) {
            counts[(int) ((digits[i] - min) >>> shift)]++;
        }
    }

    static boolean isAscending(long[] digits, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            if (digits[i - 1] > digits[i]) {
                return false;
            }
        }
        return true;
    }

    private static long min(long[] digits, int from, int to) {
        long min = Long.MAX_VALUE;
        for (int i = from; i < to; i++) {
            min = Math.min(min, digits[i]);
        }
        return min;
    }

    private static long max(long[] digits, int from, int to) {
        long max = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            max = Math.max(max, digits[i]);
        }
        return max;
    }

    private static void byInsertion(long[] digits, int[] order, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long digit = digits[i];
            int row = order[i];
            int at = i;
            for (; at > from && digits[at - 1] > digit; at--) {
                digits[at] = digits[at - 1];
                order[at] = order[at - 1];
            }
            digits[at] = digit;
            order[at] = row;
        }
    }
}
