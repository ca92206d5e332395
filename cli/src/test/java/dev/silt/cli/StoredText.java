package dev.silt.cli;

import dev.silt.columnar.parquet.read.ParquetInput;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** All that a folder holds, as text to search. */
final class StoredText {
    private StoredText() {}

    /** The name and bytes of every file, and the decoded rows of each Parquet file, checkpoints included. */
    static String of(Path folder) throws IOException {
        StringBuilder text = new StringBuilder();
        for (Path file : Silt.files(folder)) {
            text.append(folder.relativize(file)).append(Files.readString(file, StandardCharsets.ISO_8859_1));
            if (file.toString().endsWith(".parquet")) {
                addRows(file, text);
            }
        }
        return text.toString();
    }

    private static void addRows(Path file, StringBuilder text) {
        try (Resources resources = Resources.defaults();
                BatchSource rows =
                        ParquetInput.of(List.of(file)).partitionFolders(false).open(null, resources)) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    for (Object value : batch.row(row).values()) {
                        text.append(value instanceof byte[] bytes ? new String(bytes, StandardCharsets.UTF_8) : value);
                        text.append('\n');
                    }
                }
            }
        }
    }
}
