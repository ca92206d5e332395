package dev.silt.table.scan;

import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.DataFile;
import dev.silt.table.schema.HiddenColumns;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.util.List;

/** Fills in the row ids and row commit versions that a file does not materialize, from its {@code add} action. */
final class TrackedRows {
    private TrackedRows() {}

    /**
     * Updates {@code vectors}, which hold {@code columns} for consecutive rows of the file from {@code position} on.
     */
    static void fill(List<Vector> vectors, StructType columns, DataFile file, long position) {
        Long firstId = file.baseRowId();
        Long version = file.defaultRowCommitVersion();
        for (int i = 0; i < columns.length(); i++) {
            HiddenColumns.Role role = HiddenColumns.role(columns.at(i));
            if (role == HiddenColumns.Role.ROW_ID && firstId != null) {
                vectors.set(i, filled((LongVector) vectors.get(i), firstId + position, 1));
            } else if (role == HiddenColumns.Role.ROW_VERSION && version != null) {
                vectors.set(i, filled((LongVector) vectors.get(i), version, 0));
            }
        }
    }

    private static Vector filled(LongVector stored, long first, long step) {
        if (stored.validity() == null) {
            return stored;
        }
        long[] values = new long[stored.size()];
        for (int row = 0; row < values.length; row++) {
            values[row] = stored.isNull(row) ? first + step * row : stored.getLong(row);
        }
        return LongVector.of(LongType.LONG, values);
    }
}
