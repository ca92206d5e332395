package dev.silt.columnar.compute;

/**
 * Row numbers grouped by bucket, and ascending within each.
 *
 * @param starts where each bucket starts in {@code rows}, and where the last ends
 */
public record Buckets(int[] rows, int[] starts) {
    /** A counting sort of the rows from {@code from} until {@code to}. Bucket {@code last} also takes all higher numbers. */
    public static Buckets of(int[] buckets, int from, int to, int last) {
        int[] starts = new int[last + 2];
        for (int row = from; row < to; row++) {
            starts[Math.min(buckets[row], last) + 1]++;
        }
        Gather.accumulate(starts);
        int[] next = starts.clone();
        int[] rows = new int[to - from];
        for (int row = from; row < to; row++) {
            rows[next[Math.min(buckets[row], last)]++] = row;
        }
        return new Buckets(rows, starts);
    }

    public int start(int bucket) {
        return starts[bucket];
    }

    public int size(int bucket) {
        return starts[bucket + 1] - starts[bucket];
    }
}
