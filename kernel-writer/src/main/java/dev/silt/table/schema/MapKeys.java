package dev.silt.table.schema;

import dev.silt.columnar.compute.Order;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a key that a map has twice, as when {@code "1"} and {@code "01"} both become the INT 1. */
final class MapKeys {
    private static final int MOST_COMPARED_IN_PAIRS = 16;

    private MapKeys() {}

    static Vector requireDistinct(ListVector maps, long @Nullable [] live) {
        Vector keys = ((StructVector) maps.elements()).field(0);
        int[] offsets = maps.offsets();
        for (int row = 0; row < maps.size(); row++) {
            int from = offsets[row];
            int to = offsets[row + 1];
            if (to - from > 1 && !maps.isNull(row) && (live == null || Bits.get(live, row))) {
                int repeated = to - from > MOST_COMPARED_IN_PAIRS || keys.kind().isNested()
                        ? byHash(keys, from, to)
                        : inPairs(keys, from, to);
                if (repeated >= 0) {
                    throw new BadValueException(
                            row, "the map has the key " + ValueText.quote(keys.type(), keys.get(repeated)) + " twice");
                }
            }
        }
        return maps;
    }

    private static int inPairs(Vector keys, int from, int to) {
        for (int later = from + 1; later < to; later++) {
            for (int earlier = from; earlier < later; earlier++) {
                if (Order.compare(keys, earlier, keys, later) == 0) {
                    return later;
                }
            }
        }
        return -1;
    }

    private static int byHash(Vector keys, int from, int to) {
        Set<@Nullable Object> seen = new HashSet<>();
        for (int i = from; i < to; i++) {
            if (!seen.add(
                    keys instanceof BytesVector bytes
                            ? ByteBuffer.wrap(bytes.data(), bytes.start(i), bytes.end(i) - bytes.start(i))
                            : keys.get(i))) {
                return i;
            }
        }
        return -1;
    }
}
