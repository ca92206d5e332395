package dev.silt.sql.operator;

import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DataType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the last argument's value, of any type, from the row whose first argument is smallest or largest. It implements
 * {@code min_by}, {@code max_by}, {@code first} and {@code last}, and {@code min} and {@code max} of types wider than
 * 64 bits.
 */
public final class MinMaxBy extends Accumulator {
    private static final int BYTES_PER_GROUP = 28;
    private static final int OBJECT_BYTES = 64;

    private final DataType type;
    private final int direction;
    /**
     * Whether values are kept as byte arrays rather than Java objects, so that a large value can share its array with
     * its batch and its key.
     */
    private final boolean keepsBytes;

    private byte[][] keys = new byte[0][];
    private @Nullable Object[] picked = new Object[0];
    private int[] sizes = new int[0];

    /**
     * For each group, one plus the index of its best row in the current batch, or 0. Only those rows become objects.
     */
    private int[] bestRows = new int[0];

    private long heldBytes;

    public MinMaxBy(DataType type, boolean largest) {
        this.type = type;
        direction = largest ? 1 : -1;
        keepsBytes = Kind.of(type).isBytes();
    }

    @Override
    void add(int[] groups, List<Vector> arguments) {
        take(groups, Keys.bytes(arguments.get(0)), arguments.get(arguments.size() - 1));
    }

    @Override
    void merge(int[] groups, Vector state) {
        take(groups, (BytesVector) part(state, 0), part(state, 1));
    }

    @Override
    Vector state(int from, int to) {
        return struct(from, to, vector(BinaryType.BINARY, keys, from, to), result(from, to));
    }

    @Override
    Vector result(int from, int to) {
        return keepsBytes
                ? vector(type, picked, from, to)
                : Vector.of(type, Arrays.asList(picked).subList(from, to));
    }

    @Override
    void grow(int capacity) {
        super.grow(capacity);
        keys = Arrays.copyOf(keys, capacity);
        picked = Arrays.copyOf(picked, capacity);
        sizes = Arrays.copyOf(sizes, capacity);
        bestRows = new int[capacity];
    }

    @Override
    long bytes() {
        return (long) BYTES_PER_GROUP * counts.length + heldBytes;
    }

    private void take(int[] groups, BytesVector order, Vector values) {
        byte[] data = order.data();
        for (int i = 0; i < groups.length; i++) {
            int bestRow = bestRows[groups[i]] - 1;
            byte[] kept = keys[groups[i]];
            int comparison = bestRow >= 0
                    ? Arrays.compareUnsigned(
                            data, order.start(i), order.end(i), data, order.start(bestRow), order.end(bestRow))
                    : kept == null
                            ? direction
                            : Arrays.compareUnsigned(data, order.start(i), order.end(i), kept, 0, kept.length);
            if (comparison * direction > 0) {
                bestRows[groups[i]] = i + 1;
            }
        }
        for (int i = 0; i < groups.length; i++) {
            int group = groups[i];
            if (bestRows[group] == i + 1) {
                bestRows[group] = 0;
                counts[group] = 1;
                keys[group] = own(order, i);
                picked[group] = !keepsBytes || values.isNull(i)
                        ? values.get(i)
                        : values.equals(order) ? keys[group] : own((BytesVector) values, i);
                int size = Math.toIntExact(OBJECT_BYTES + keys[group].length + 2 * values.bytes(i, i + 1));
                heldBytes += size - sizes[group];
                sizes[group] = size;
            }
        }
    }

    private static byte[] own(BytesVector values, int row) {
        byte[] data = values.data();
        return values.end(row) - values.start(row) == data.length
                ? data
                : Arrays.copyOfRange(data, values.start(row), values.end(row));
    }

    /** Builds a vector from byte arrays and nulls. A single value is not copied. */
    private static Vector vector(DataType type, @Nullable Object[] values, int from, int to) {
        if (to - from == 1 && values[from] instanceof byte[] only) {
            return new BytesVector(type, 1, new int[] {0, only.length}, only, null);
        }
        BytesBuilder built = new BytesBuilder(type, to - from);
        for (int i = from; i < to; i++) {
            if (values[i] instanceof byte[] value) {
                built.append(value, 0, value.length);
            } else {
                built.appendNull();
            }
        }
        return built.build();
    }
}
