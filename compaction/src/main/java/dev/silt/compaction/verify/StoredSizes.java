package dev.silt.compaction.verify;

import dev.silt.columnar.StorageException;
import dev.silt.columnar.task.Workers;
import dev.silt.table.log.LongHashTable;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Listings;
import dev.silt.table.storage.Storage;
import java.io.IOException;

/**
 * Looks up the sizes of files. For many files in a remote store it lists the folder once, to save a request for each.
 * Thread-safe.
 */
final class StoredSizes {
    static final long MISSING = -1;

    // One listing request returns a thousand files, so it is cheaper than many single requests.
    private static final int MOST_TO_ASK_FOR_SINGLY = 100;

    private final Storage storage;

    /** A hash of the path and size of each listed file. */
    private final LongHashTable listed = new LongHashTable(0);

    StoredSizes(Storage storage, long files, Workers workers) {
        this.storage = storage;
        if ((storage.listsFromName() || storage.requestsAtOnce() > 1) && files > MOST_TO_ASK_FOR_SINGLY) {
            Listings.everything(storage, file -> {
                workers.checkCancelled();
                listed.add(LongHashTable.hash(file.size(), file.path()));
            });
        }
    }

    /** A file's size, or {@link #MISSING}. It takes no request if the listing had the file at the expected size. */
    long of(String path, long expected) {
        return listed.find(LongHashTable.hash(expected, path)) != LongHashTable.ABSENT ? expected : of(path);
    }

    /** A file's size, or {@link #MISSING}. */
    long of(String path) {
        try {
            FileInfo file = storage.status(path);
            return file == null ? MISSING : file.size();
        } catch (IOException e) {
            throw StorageException.of("look for " + storage.location(path), e);
        }
    }
}
