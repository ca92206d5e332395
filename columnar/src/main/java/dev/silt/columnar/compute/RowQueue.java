package dev.silt.columnar.compute;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Rows that wait for their turn, as slices of whole batches. */
public final class RowQueue {
    /** Batches under this size are joined, since each costs objects and calls for every column. */
    private static final int TINY_ROWS = 64;

    private static final int TINY_BYTES = 64 << 10;

    private final Deque<Slice> slices = new ArrayDeque<>();
    private int tinyAtEnd;
    private long rows;
    private long bytes;

    public long rows() {
        return rows;
    }

    public long bytes() {
        return bytes;
    }

    public void add(Slice slice) {
        if (slice.size() == 0) {
            return;
        }
        long size = slice.bytes();
        slices.addLast(slice);
        rows += slice.size();
        bytes += size;
        tinyAtEnd = slice.size() < TINY_ROWS && size < TINY_BYTES ? tinyAtEnd + 1 : 0;
        if (tinyAtEnd == TINY_ROWS) {
            Slice[] tiny = new Slice[tinyAtEnd];
            for (; tinyAtEnd > 0; tinyAtEnd--) {
                tiny[tinyAtEnd - 1] = slices.removeLast();
                bytes -= tiny[tinyAtEnd - 1].bytes();
            }
            slices.addLast(Slice.of(Concat.of(slice.vector().type(), List.of(tiny))));
            bytes += slices.getLast().bytes();
        }
    }

    /** Removes the first rows: at least one, and as many as fit both limits. */
    public RowSpan take(long maxRows, long maxBytes) {
        List<Slice> taken = new ArrayList<>();
        int takenRows = 0;
        long takenBytes = 0;
        tinyAtEnd = 0;
        for (boolean whole = true; whole && !slices.isEmpty(); ) {
            Slice next = slices.getFirst();
            int count = Math.max(taken.isEmpty() ? 1 : 0, fitting(next, maxRows - takenRows, maxBytes - takenBytes));
            whole = count == next.size();
            if (count > 0) {
                Slice head = new Slice(next.vector(), next.from(), next.from() + count);
                taken.add(head);
                takenRows += count;
                takenBytes += head.bytes();
                slices.removeFirst();
                if (!whole) {
                    slices.addFirst(new Slice(next.vector(), head.to(), next.to()));
                }
            }
        }
        rows -= takenRows;
        bytes = rows == 0 ? 0 : bytes - takenBytes;
        return new RowSpan(taken, takenRows, takenBytes);
    }

    /** Returns rows that were taken to the front. */
    public void putBack(RowSpan span) {
        for (int i = span.slices().size() - 1; i >= 0; i--) {
            slices.addFirst(span.slices().get(i));
        }
        rows += span.rows();
        bytes += span.bytes();
    }

    private static int fitting(Slice slice, long maxRows, long maxBytes) {
        int low = 0;
        int high = (int) Math.max(0, Math.min(slice.size(), maxRows));
        for (int count = high; low < high; count = (low + high + 1) >>> 1) {
            if (slice.vector().bytes(slice.from(), slice.from() + count) <= maxBytes) {
                low = count;
            } else {
                high = count - 1;
            }
        }
        return low;
    }
}
