package dev.silt.table.schema;

import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import io.delta.kernel.types.StructType;

/** Refuses a row that is too large for this heap to write and to read back. */
final class RowSizes {
    private RowSizes() {}

    /** Throws {@link BadValueException} for the first such row, naming its largest column. */
    static void check(StructVector rows) {
        check(Slice.of(rows));
    }

    private static void check(Slice rows) {
        long bytes = weight(rows);
        if (bytes <= HeapLimit.ROW_BYTES) {
            return;
        }
        if (rows.size() > 1) {
            int middle = (rows.from() + rows.to()) >>> 1;
            check(new Slice(rows.vector(), rows.from(), middle));
            check(new Slice(rows.vector(), middle, rows.to()));
            return;
        }
        StructType schema = (StructType) rows.vector().type();
        int largest = 0;
        for (int i = 1; i < schema.length(); i++) {
            largest = weight(rows.field(i)) > weight(rows.field(largest)) ? i : largest;
        }
        throw new BadValueException(
                        rows.from(), HeapLimit.problem("the row, in which this column is the largest, takes", bytes))
                .inField(schema.at(largest).getName());
    }

    private static long weight(Slice slice) {
        if (slice.vector() instanceof StructVector struct) {
            long bytes = 0;
            for (int i = 0; i < struct.fields().size(); i++) {
                bytes += weight(slice.field(i));
            }
            return bytes;
        }
        return slice.vector() instanceof ListVector
                ? (long) slice.elements().size() * HeapLimit.ELEMENT_BYTES + weight(slice.elements())
                : slice.bytes();
    }
}
