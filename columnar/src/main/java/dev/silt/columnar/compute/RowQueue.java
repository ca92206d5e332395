package dev.silt.columnar.compute;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.StructVector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** A first-in, first-out queue of rows, held as slices of batches. */
public final class RowQueue {
    /** Consecutive batches of fewer rows are concatenated, since each costs objects and calls for every column. */
    private static final int TINY_ROWS = 64;

    private static final int TINY_BYTES = 64 << 10;

    /** A batch of wide rows is still tiny with this much more for each column. */
    private static final int TINY_BYTES_PER_COLUMN = 256;

    private final Deque<Slice> slices = new ArrayDeque<>();
    private int tinyAtEnd;
    private long tinyBytes;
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
        int columns =
                slice.vector() instanceof StructVector struct ? struct.fields().size() : 0;
        boolean tiny = slice.size() < TINY_ROWS && size < TINY_BYTES + (long) TINY_BYTES_PER_COLUMN * columns;
        tinyBytes = tinyAtEnd == 0 ? size : tinyBytes + size;
        tinyAtEnd = tiny ? tinyAtEnd + 1 : 0;
        if (tinyAtEnd == TINY_ROWS || (tinyAtEnd > 1 && tinyBytes >= Batch.TARGET_BYTES)) {
            joinTiny();
        }
    }

    private void joinTiny() {
        Deque<Slice> tiny = new ArrayDeque<>();
        for (; tinyAtEnd > 0; tinyAtEnd--) {
            tiny.addFirst(slices.removeLast());
        }
        if (JoinedSize.of(tiny) > 2 * tinyBytes + TINY_BYTES) {
            slices.addAll(tiny);
            return;
        }
        slices.addLast(Slice.of(Concat.of(tiny.getFirst().vector().type(), List.copyOf(tiny))));
        bytes += slices.getLast().bytes() - tinyBytes;
    }

    /**
     * Like {@link #take}, for rows to be concatenated. It takes fewer if expanding their constants would far exceed
     * {@code maxBytes}.
     */
    public RowSpan takeToJoin(long maxRows, long maxBytes) {
        RowSpan span = take(maxRows, maxBytes);
        JoinedSize joined = new JoinedSize();
        for (int count = 0; count < span.slices().size(); count++) {
            joined.add(span.slices().get(count));
            if (count > 0 && joined.bytes() / 2 > maxBytes) {
                putBack(RowSpan.of(span.slices().subList(count, span.slices().size())));
                return RowSpan.of(span.slices().subList(0, count));
            }
        }
        return span;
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

    /** Puts rows that were taken back at the front of the queue. */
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
