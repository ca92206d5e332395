package dev.silt.table.log;

import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.DataFile;
import io.delta.kernel.types.StructType;
import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code add} column of some rows of a checkpoint, read straight from its vectors. */
final class CheckpointAdds {
    private final StructVector adds;
    private final ListVector partitionValues;
    private final LongVector size;

    /** Null if only the partition values and the size were read, or if the statistics are a struct. */
    private final @Nullable Others others;

    private record Others(
            BytesVector path,
            LongVector modificationTime,
            @Nullable BytesVector statistics,
            Vector dataChange,
            Vector baseRowId,
            Vector defaultRowCommitVersion,
            Vector tags,
            Vector deletionVector,
            Vector clusteringProvider) {}

    CheckpointAdds(StructVector adds) {
        this.adds = adds;
        partitionValues = (ListVector) field("partitionValues");
        size = (LongVector) field("size");
        StructType type = adds.structType();
        others = type.indexOf("path") < 0 || type.indexOf(ParsedStatistics.FIELD) >= 0
                ? null
                : new Others(
                        (BytesVector) field("path"),
                        (LongVector) field("modificationTime"),
                        type.indexOf("stats") < 0 ? null : (BytesVector) field("stats"),
                        field("dataChange"),
                        field("baseRowId"),
                        field("defaultRowCommitVersion"),
                        field("tags"),
                        field("deletionVector"),
                        field("clusteringProvider"));
    }

    /** The rows that have an add with partition values and a size, the two fields that skipping it needs. */
    BitSet described() {
        BitSet rows = validRows(adds);
        rows.and(validRows(size));
        rows.and(validRows(partitionValues));
        return rows;
    }

    /** The rows of a vector that are not null. */
    static BitSet validRows(Vector vector) {
        long[] validity = vector.validity();
        if (validity != null) {
            return BitSet.valueOf(validity).get(0, vector.size());
        }
        BitSet all = new BitSet();
        all.set(0, vector.size());
        return all;
    }

    long size(int row) {
        return size.getLong(row);
    }

    ListVector partitionValues() {
        return partitionValues;
    }

    Map<String, @Nullable String> partitionValues(int row) {
        return Fields.of(partitionValues.get(row)).asTextMap();
    }

    /** The file in a row, or null if it has a rare field or lacks a required one, and is left to {@link ActionParser}. */
    @Nullable
    DataFile plainFile(int row, Map<String, @Nullable String> partition) {
        Others fields = others;
        if (fields == null
                || fields.path.isNull(row)
                || fields.modificationTime.isNull(row)
                || !fields.tags.isNull(row)
                || !fields.deletionVector.isNull(row)
                || !fields.clusteringProvider.isNull(row)) {
            return null;
        }
        return new DataFile(
                fields.path.getString(row),
                partition,
                size(row),
                fields.modificationTime.getLong(row),
                !Boolean.FALSE.equals(fields.dataChange.get(row)),
                fields.statistics == null || fields.statistics.isNull(row) ? null : fields.statistics.getString(row),
                Map.of(),
                null,
                (Long) fields.baseRowId.get(row),
                (Long) fields.defaultRowCommitVersion.get(row),
                null);
    }

    private Vector field(String name) {
        return adds.field(adds.structType().indexOf(name));
    }
}
