package dev.silt.table.log;

import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Which part of a checkpoint a replay reads. The commits after it are always read in full.
 *
 * @param leftOut the kinds of action whose columns are not read, and {@code stats} if the adds' statistics are not read
 * @param partitions decides which partitions' adds are skipped
 */
record ReplayScope(Set<String> leftOut, CheckpointPartitions partitions) {
    static ReplayScope everything() {
        return new ReplayScope(Set.of(), new CheckpointPartitions());
    }

    static ReplayScope liveFiles(CheckpointPartitions partitions, boolean withStatistics) {
        return new ReplayScope(withStatistics ? Set.of("remove") : Set.of("remove", "stats"), partitions);
    }

    static ReplayScope noFiles() {
        return new ReplayScope(Set.of("add", "remove"), new CheckpointPartitions());
    }

    /** Those of a checkpoint's columns that are read. */
    StructType columns(StructType all) {
        if (leftOut.isEmpty()) {
            return all;
        }
        List<StructField> fields = new ArrayList<>(all.fields());
        fields.removeIf(field -> leftOut.contains(field.getName()));
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).getName().equals("add")) {
                fields.set(i, fields.get(i).withDataType(columns((StructType)
                        fields.get(i).getDataType())));
            }
        }
        return new StructType(fields);
    }
}
