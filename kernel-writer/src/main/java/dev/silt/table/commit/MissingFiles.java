package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.columnar.StorageException;
import dev.silt.table.deletes.DeletedRows;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.storage.Listings;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds out which of the files that a commit is about to name are not in the store. */
@Internal
public final class MissingFiles {
    // Above this many paths, listing is cheaper than one status request each, since a page holds a thousand files.
    private static final int MOST_TO_ASK_FOR_SINGLY = 100;
    private static final int MOST_TO_NAME = 10;

    private MissingFiles() {}

    /** The storage paths of data files and of their deletion vectors. */
    public static List<String> pathsOf(Collection<DataFile> files) {
        List<String> paths = new ArrayList<>();
        for (DataFile file : files) {
            paths.add(file.storagePath());
            DeletionVector vector = file.deletionVector();
            String vectorPath = vector == null ? null : DeletedRows.storagePath(vector);
            if (vectorPath != null) {
                paths.add(vectorPath);
            }
        }
        return paths;
    }

    /** Returns the paths at which no file exists, sorted. */
    public static List<String> among(Collection<String> paths, Storage storage) {
        Set<String> unseen = new TreeSet<>(paths);
        List<String> missing = new ArrayList<>();
        if (unseen.size() > MOST_TO_ASK_FOR_SINGLY) {
            Listings.everything(storage, file -> unseen.remove(file.path()));
        }
        try {
            // A listing leaves out links and whatever lies outside the table's folder.
            for (String path : unseen) {
                if (storage.status(path) == null) {
                    missing.add(path);
                }
            }
        } catch (IOException e) {
            throw StorageException.of("look for files in " + storage.location(), e);
        }
        return missing;
    }

    /** A clause such as "2 files are missing (a.parquet, b.parquet)". */
    public static String describe(List<String> missing) {
        int named = Math.min(missing.size(), MOST_TO_NAME);
        return missing.size() + (missing.size() == 1 ? " file is" : " files are") + " missing ("
                + String.join(", ", missing.subList(0, named))
                + (named < missing.size() ? " and " + (missing.size() - named) + " more)" : ")");
    }
}
