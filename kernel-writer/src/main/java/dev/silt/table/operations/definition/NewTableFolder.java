package dev.silt.table.operations.definition;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.storage.Listings;
import dev.silt.table.storage.Storage;

/** Keeps a table from being created among other files, which vacuum would later take for orphans and delete. */
public final class NewTableFolder {
    /** The names of Silt's data files, which a concurrent or crashed creator of the same table may have left. */
    private static final String OWN_FILE = "silt-[0-9a-f-]{36}(\\.\\w+)?\\.parquet|deletion_vector_[0-9a-f-]{36}\\.bin";

    private NewTableFolder() {}

    /** Whether a path ends in a name that Silt gives its files, which has a UUID in it. */
    public static boolean isSiltsFile(String path) {
        return path.substring(path.lastIndexOf('/') + 1).matches(OWN_FILE);
    }

    /** Throws {@link InvalidCallException} if the folder has any file that is neither hidden nor Silt's own. */
    public static void requireUnused(Storage storage) {
        Listings.everything(storage, file -> {
            boolean hidden = file.path().startsWith("_") || file.path().startsWith(".");
            if (!hidden && !isSiltsFile(file.path())) {
                throw new InvalidCallException(
                        storage.location() + " is not a Delta table, and holds other files such as " + file.path()
                                + ". Create the table in a new or empty folder.");
            }
        });
    }
}
