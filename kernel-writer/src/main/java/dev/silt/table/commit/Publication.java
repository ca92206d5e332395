package dev.silt.table.commit;

import dev.silt.columnar.StorageException;
import dev.silt.table.log.LogEntry;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.NotWrittenException;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Puts one commit file, and finds out whose the version is even if the store's replies are lost. */
final class Publication {
    private static final int ATTEMPTS = 8;
    private static final long FIRST_PAUSE_MILLIS = 10;

    private final Storage storage;
    private final LogEntry entry;
    private final byte[] bytes;
    private boolean mayBeWritten;
    private boolean interrupted;

    Publication(Storage storage, LogEntry entry) {
        this.storage = storage;
        this.entry = entry;
        this.bytes = entry.toJson();
    }

    /** The commit's file, or null if the version is another writer's. */
    @Nullable
    FileInfo put() {
        Throwable failure = null;
        try {
            for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
                if (attempt > 0) {
                    pause(FIRST_PAUSE_MILLIS << (attempt - 1));
                }
                try {
                    return send();
                } catch (NotWrittenException e) {
                    throw StorageException.of("commit to " + storage.location(), e.reason());
                } catch (IOException | RuntimeException | Error e) {
                    // A missing file would prove nothing, since the request may still be on its way.
                    mayBeWritten = true;
                    failure = e;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        throw new UnknownOutcomeException(
                storage.location(), entry.version(), "the store gave no clear answer (" + failure + ")", failure);
    }

    /** Whether the file may have been put at another moment than the store's last answer says. */
    boolean wasUnclear() {
        return mayBeWritten;
    }

    private @Nullable FileInfo send() throws IOException {
        try {
            FileInfo file = storage.putIfAbsent(entry.path(), bytes);
            if (file != null) {
                return file;
            }
        } catch (NotWrittenException e) {
            if (!mayBeWritten) {
                throw e;
            }
        }
        // A store's client may repeat a request by itself, and then finds the path taken by its own first try.
        if (!Arrays.equals(storage.read(entry.path()), bytes)) {
            return null;
        }
        FileInfo file = storage.status(entry.path());
        if (file == null) {
            throw new NoSuchFileException(entry.path());
        }
        return file;
    }

    // An interrupt is kept for later: giving up now would leave the outcome unknown.
    private void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            interrupted = true;
        }
    }
}
