package dev.silt.columnar.compute;

import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the bytes that slices of one type will take once they are concatenated or their rows are mixed. That can be
 * far more than the sum of their sizes, because a constant column takes no space only while every slice has the same
 * constant in it.
 */
public final class JoinedSize {
    private final Column root = new Column();
    private long bytes;

    /** The joined size of these slices. */
    public static long of(Iterable<Slice> slices) {
        JoinedSize size = new JoinedSize();
        for (Slice slice : slices) {
            size.add(slice);
        }
        return size.bytes;
    }

    /** The size of the slices that were added. */
    public long bytes() {
        return bytes;
    }

    /** The bytes by which {@link #add} would raise the size. */
    public long growth(Slice slice) {
        return slice.bytes() + root.expansion(slice.vector(), slice.from(), slice.to(), false);
    }

    /** Counts the rows of one more slice. */
    public void add(Slice slice) {
        bytes += slice.bytes() + root.expansion(slice.vector(), slice.from(), slice.to(), true);
    }

    private static final class Column {
        private final List<Column> children = new ArrayList<>(0);
        private boolean varies;
        private @Nullable Vector constant;

        /** The bytes that the rows so far would take if their constant were expanded. */
        private long constantBytes;

        /** Returns the bytes of the constants, in this column and below, that these rows would force to be expanded. */
        long expansion(Vector vector, int from, int to, boolean adds) {
            if (from == to) {
                return 0;
            }
            if (vector instanceof StructVector struct) {
                long bytes = 0;
                for (int i = 0; i < struct.fields().size(); i++) {
                    bytes += child(i).expansion(struct.field(i), from, to, adds);
                }
                return bytes;
            }
            long below = vector instanceof ListVector list
                    ? child(0).expansion(list.elements(), list.offsets()[from], list.offsets()[to], adds)
                    : 0;
            long own = vector.isConstant() ? vector.fullBytes(from, to) : 0;
            if (varies) {
                return below + own;
            }
            boolean stays = vector.isSameConstant(constant == null ? vector : constant);
            long expanded = stays ? 0 : constantBytes + own;
            if (adds) {
                varies = !stays;
                constant = stays ? vector : null;
                constantBytes += own;
            }
            return below + expanded;
        }

        private Column child(int index) {
            if (index == children.size()) {
                children.add(new Column());
            }
            return children.get(index);
        }
    }
}
