package dev.silt.columnar.files;

import dev.silt.columnar.Errors;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.types.StructType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The local files of an input, in any format, and the columns that their partition folders add to their rows. */
public final class InputFiles {
    static final String HOW_TO_IGNORE_FOLDERS =
            "To take no columns from the names of folders, use partitionFolders(false)";

    private final List<Path> paths;

    private InputFiles(List<Path> paths) {
        this.paths = paths;
    }

    /**
     * Finds the files for these paths. Each is a file, a folder that is read recursively, or a glob.
     *
     * @throws SiltException if a folder or glob has no files, or belongs to a table whose log decides which files are
     *     live
     */
    public static InputFiles find(List<Path> given) {
        return new InputFiles(FileSearch.find(given));
    }

    /** The files, in the order given, and by name within a folder or glob. */
    public List<Path> paths() {
        return paths;
    }

    /**
     * Adds a column for each folder named {@code column=value} in the files' paths. The whole path counts, as it was
     * given, so the result is the same whether Silt or a shell expands a glob.
     *
     * @param rows the files' batches, each with a {@link FileOrigin}. The result owns them; they are closed on failure too.
     * @param target the table's schema, whose types come before inferred ones, or null
     * @throws SiltException if the files' folders name different columns
     */
    public BatchSource withPartitionColumns(BatchSource rows, @Nullable StructType target) {
        boolean partitioned = false;
        for (Path path : paths) {
            partitioned |= !partitionFolders(path).isEmpty();
        }
        if (!partitioned) {
            return rows;
        }
        try {
            PartitionFolders folders = new PartitionFolders(null);
            paths.forEach(path -> folders.add(path.toString(), partitionFolders(path)));
            return new PartitionedSource(rows, folders, target);
        } catch (SiltException e) {
            rows.close();
            throw Errors.endWith(e, HOW_TO_IGNORE_FOLDERS + ".");
        }
    }

    private static List<String> partitionFolders(Path file) {
        List<String> folders = new ArrayList<>();
        Path normal = file.normalize();
        for (int i = 0; i < normal.getNameCount() - 1; i++) {
            String name = normal.getName(i).toString();
            if (PartitionFolders.isPartition(name)) {
                folders.add(name);
            }
        }
        return folders;
    }
}
