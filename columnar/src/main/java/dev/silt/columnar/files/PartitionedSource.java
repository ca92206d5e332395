package dev.silt.columnar.files;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The batches of files, with a column for each level of their partition folders. */
final class PartitionedSource implements BatchSource {
    private final BatchSource rows;
    private final PartitionFolders folders;
    private final StructType schema;

    /** Where each partition column is in the schema: among the files' own columns if they have it, else after them. */
    private final int[] positions;

    PartitionedSource(BatchSource rows, PartitionFolders folders, @Nullable StructType target) {
        this.rows = rows;
        this.folders = folders;
        StructType partitions = folders.inferColumns();
        positions = new int[partitions.length()];
        StructType all = rows.schema();
        for (int i = 0; i < positions.length; i++) {
            StructField column = partitions.at(i);
            positions[i] = indexOf(all, column.getName());
            if (positions[i] < 0) {
                int declared = target == null ? -1 : indexOf(target, column.getName());
                StructField typed = target == null || declared < 0 ? column : target.at(declared);
                positions[i] = all.length();
                all = all.add(typed.getName(), typed.getDataType());
            }
        }
        schema = all;
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = rows.next();
        if (batch == null) {
            return null;
        }
        FileOrigin origin = (FileOrigin) Objects.requireNonNull(batch.origin());
        List<Vector> columns = new ArrayList<>(batch.columns());
        for (int i = 0; i < positions.length; i++) {
            StructField column = schema.at(positions[i]);
            Object value = folders.value(origin.file(), i, column);
            Vector ofFolder = Vector.repeat(column.getDataType(), value, batch.size());
            if (positions[i] == columns.size()) {
                columns.add(ofFolder);
            } else {
                requireAgreement(column, columns.get(positions[i]), ofFolder, origin);
                if (value != null) {
                    columns.set(positions[i], ofFolder);
                }
            }
        }
        return new Batch(new StructVector(schema, batch.size(), columns, null), origin);
    }

    @Override
    public double progress() {
        return rows.progress();
    }

    @Override
    public void close() {
        rows.close();
    }

    /**
     * Throws if a partition column that is also stored in the files, as Polars does, disagrees with the folder's value.
     */
    private static void requireAgreement(StructField column, Vector ofFile, Vector ofFolder, FileOrigin origin) {
        for (int row = 0; row < ofFile.size(); row++) {
            boolean agrees = ofFile.isNull(row)
                    || (ofFolder.isNull(row)
                            ? "".equals(ofFile.get(row))
                            : Order.compare(ofFile, row, ofFolder, row) == 0);
            if (!agrees) {
                DataType type = column.getDataType();
                throw new BadRowException(
                        origin.describe(row),
                        column.getName(),
                        "the file has " + ValueText.quote(type, ofFile.get(row)) + ", but its partition folder says "
                                + ValueText.quote(type, ofFolder.get(row)) + ". " + InputFiles.HOW_TO_IGNORE_FOLDERS);
            }
        }
    }

    private static int indexOf(StructType struct, String name) {
        for (int i = 0; i < struct.length(); i++) {
            if (struct.at(i).getName().equalsIgnoreCase(name)) {
                return i;
            }
        }
        return -1;
    }
}
