package dev.silt.table.operations.convert;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.files.PartitionFolders;
import dev.silt.table.model.PartitionValues;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The partition columns and values of the files in a folder that is being converted. */
final class HivePartitions {
    private final Storage storage;
    private final PartitionFolders folders;
    private final StructType columns;

    HivePartitions(List<FileInfo> files, @Nullable StructType given, Storage storage) {
        this.storage = storage;
        folders = new PartitionFolders(given == null ? null : given.fieldNames());
        for (FileInfo file : files) {
            folders.add(storage.location(file.path()), foldersOf(file));
        }
        columns = given == null ? folders.inferColumns() : given;
        files.forEach(this::values);
    }

    StructType columns() {
        return columns;
    }

    /** A file's values as the log has them. */
    Map<String, @Nullable String> values(FileInfo file) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        for (StructField column : columns.fields()) {
            Object value = folders.value(storage.location(file.path()), values.size(), column);
            values.put(column.getName(), PartitionValues.toText(column.getDataType(), value));
        }
        return values;
    }

    private List<String> foldersOf(FileInfo file) {
        List<String> names = List.of(file.path().split("/", -1));
        List<String> above = names.subList(0, names.size() - 1);
        for (String folder : above) {
            if (!PartitionFolders.isPartition(folder)) {
                throw new BadInputException(storage.location(file.path()) + " is in a folder \"" + folder
                        + "\", which is not named like a partition, as column=value.");
            }
        }
        return above;
    }
}
