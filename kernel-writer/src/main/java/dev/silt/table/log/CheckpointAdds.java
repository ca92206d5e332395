package dev.silt.table.log;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.DataFile;
import io.delta.kernel.types.StructType;
import java.util.List;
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

    int rows() {
        return adds.size();
    }

    boolean has(int row) {
        return !adds.isNull(row);
    }

    /** Whether an add has the two fields by which it can be skipped. */
    boolean isDescribed(int row) {
        return !size.isNull(row) && !partitionValues.isNull(row);
    }

    long size(int row) {
        return size.getLong(row);
    }

    /** Writes bytes that are the same for two rows only if their partition values are. */
    void spellPartition(int row, ByteSink out) {
        List<Vector> keyAndValue = ((StructVector) partitionValues.elements()).fields();
        int[] offsets = partitionValues.offsets();
        for (int entry = offsets[row]; entry < offsets[row + 1]; entry++) {
            spell((BytesVector) keyAndValue.get(0), entry, out);
            spell((BytesVector) keyAndValue.get(1), entry, out);
        }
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

    private static void spell(BytesVector texts, int entry, ByteSink out) {
        int length = texts.isNull(entry) ? -1 : texts.end(entry) - texts.start(entry);
        out.writeVarint(length + 1L);
        out.write(texts.data(), texts.start(entry), Math.max(0, length));
    }
}
