package dev.silt.table.log;

import dev.silt.columnar.parquet.read.ParquetReader;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.model.Json;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.FilePaths;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The files in which other engines' v2 checkpoints keep their file actions. */
final class Sidecars {
    private static final String FOLDER = LogFolder.PATH + "/_sidecars";
    private static final StructType REFERENCES =
            new StructType().add("sidecar", new StructType().add("path", StringType.STRING));

    private Sidecars() {}

    /** The paths of those that were written before a time and that no checkpoint among these log files names. */
    static List<String> unused(TableLog log, List<FileInfo> logFiles, long writtenBefore) throws IOException {
        Map<String, String> candidates = new TreeMap<>();
        log.storage().list(FOLDER, "").forEachRemaining(file -> {
            if (file.modificationTime() < writtenBefore && !file.name().startsWith(".")) {
                candidates.put(file.name(), file.path());
            }
        });
        for (FileInfo file : logFiles) {
            if (!candidates.isEmpty() && file.size() > 0 && LogFolder.isCheckpoint(file)) {
                forEachRow(log, file, row -> {
                    if (KernelColumn.member(KernelColumn.member(row, "sidecar"), "path") instanceof String path) {
                        candidates.remove(FilePaths.decode(path.substring(path.lastIndexOf('/') + 1)));
                    }
                });
            }
        }
        return List.copyOf(candidates.values());
    }

    private static void forEachRow(TableLog log, FileInfo checkpoint, Consumer<@Nullable Object> consumer)
            throws IOException {
        if (checkpoint.name().endsWith(".json")) {
            Json.readEach(log.storage().read(checkpoint.path()), consumer);
        } else if (checkpoint.name().endsWith(".parquet")) {
            try (Resources resources = log.resources().get();
                    BatchSource rows = ParquetReader.open(
                            log.storage().open(checkpoint.path(), checkpoint.size()), REFERENCES, resources)) {
                for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                    for (int row = 0; row < batch.size(); row++) {
                        if (!batch.column(0).isNull(row)) {
                            consumer.accept(batch.row(row));
                        }
                    }
                }
            }
        }
    }
}
