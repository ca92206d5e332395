package dev.silt.table.commit;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.io.OutputFile;
import dev.silt.table.commitstore.CommitRefusedException;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.commitstore.ProposedCommit;
import dev.silt.table.commitstore.StagedCommit;
import dev.silt.table.commitstore.TableDescription;
import dev.silt.table.log.CatalogStorage;
import dev.silt.table.log.CommitStores;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.RegisteredStorage;
import dev.silt.table.log.TableDescriptions;
import dev.silt.table.log.TableState;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.NotWrittenException;
import dev.silt.table.storage.Storage;
import dev.silt.table.write.FileFactory;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Sends one commit for one version to the commit store, and finds out who won the version even if replies are lost. */
final class Proposal implements ProposedCommit {
    private static final int ATTEMPTS = 8;
    private static final long FIRST_PAUSE_MILLIS = 10;

    private final Storage storage;
    private final String tableId;

    private final @Nullable TableState base;
    private final LogEntry entry;
    private final byte[] bytes;
    private @Nullable StagedCommit staged;
    /** The commit's file in the log, once it is known to be there. */
    private @Nullable FileInfo inLog;

    private boolean takenByAnotherWriter;
    /** The failure of an attempt that may still have taken effect, or null if every reply so far was definite. */
    private @Nullable Throwable unclear;

    private boolean interrupted;

    Proposal(Storage storage, String tableId, @Nullable TableState base, LogEntry entry) {
        this.base = base;
        this.storage = storage;
        this.tableId = tableId;
        this.entry = entry;
        this.bytes = entry.toJson();
    }

    /**
     * Sends the same bytes to the same version until the store says that it is won or taken.
     *
     * @return the commit's file, or null if the version is another writer's
     * @throws IOException if the outcome is still unknown after all tries
     * @throws StorageException if it is certain that nothing was committed
     */
    @Nullable
    FileInfo send() throws IOException {
        if (unclear == null) {
            RegisteredStorage.beforeCommit(storage, entry);
        }
        try {
            for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
                if (attempt > 0) {
                    pause(FIRST_PAUSE_MILLIS << (attempt - 1));
                }
                CommitStore.Outcome outcome = ask();
                if (outcome == CommitStore.Outcome.WON && (staged != null || inLog != null)) {
                    return inLog != null ? inLog : ((CatalogStorage) storage).ratified(Objects.requireNonNull(staged));
                }
                try {
                    if (outcome == CommitStore.Outcome.BUSY) {
                        publishToMakeRoom();
                    } else if (outcome != null) {
                        return takenByAnotherWriter ? null : findOwn(storage);
                    }
                } catch (IOException | RuntimeException | Error e) {
                    unclear = e;
                }
            }
        } finally {
            if (interrupted) {
                interrupted = false;
                Thread.currentThread().interrupt();
            }
        }
        if (unclear == null) {
            throw new StorageException(
                    "Could not commit to " + storage.location() + ": its catalog takes no commits for now.",
                    null,
                    true);
        }
        throw new IOException("the store gave no clear answer (" + unclear + ")", unclear);
    }

    /** Whether some attempt had no definite reply, so that the commit may have been accepted before the last reply. */
    boolean wasUnclear() {
        return unclear != null;
    }

    /**
     * Returns the version's log file if it has this commit's bytes, and null if it is another writer's.
     *
     * @throws NoSuchFileException if the version has no file
     */
    @Nullable
    FileInfo findOwn(Storage log) throws IOException {
        if (!Arrays.equals(log.read(entry.path()), bytes)) {
            return null;
        }
        FileInfo file = log.status(entry.path());
        if (file == null) {
            throw new NoSuchFileException(entry.path());
        }
        return file;
    }

    /** Deletes the staged file of a commit that certainly is not in the table. */
    void discard() {
        if (staged != null) {
            FileFactory.discard(storage, List.of(staged.path()));
        }
    }

    @Override
    public long version() {
        return entry.version();
    }

    @Override
    public String tableId() {
        return tableId;
    }

    @Override
    public long timestamp() {
        return Objects.requireNonNull(entry.info().timestamp());
    }

    @Override
    public boolean changesMetadata() {
        return TableDescriptions.changesDefinition(entry);
    }

    @Override
    public @Nullable TableDescription before() {
        return base == null ? null : TableDescriptions.of(base);
    }

    @Override
    public TableDescription after() {
        return TableDescriptions.after(base, entry);
    }

    @Override
    public byte[] bytes() {
        return bytes.clone();
    }

    @Override
    public StagedCommit stage() throws IOException {
        if (staged == null) {
            String name = String.format(Locale.ROOT, "%020d.%s.json", version(), UUID.randomUUID());
            StagedCommit file = new StagedCommit(version(), name, bytes.length, timestamp());
            try (OutputFile out = storage.create(file.path())) {
                out.write(bytes, 0, bytes.length);
                out.finish();
            } catch (IOException e) {
                throw new NotWrittenException(e);
            }
            staged = file;
        }
        return staged;
    }

    @Override
    public boolean putInLog() throws IOException {
        inLog = storage.putIfAbsent(entry.path(), bytes);
        if (inLog != null) {
            return true;
        }
        // A store's client may retry a request by itself, and then finds the path taken by its own first attempt.
        FileInfo own = findOwn(CommitStores.files(storage));
        takenByAnotherWriter = own == null;
        inLog = CommitStores.isCatalog(storage) ? null : own;
        return own != null;
    }

    /** The store's answer, or null if there is no clear one. */
    private CommitStore.@Nullable Outcome ask() {
        try {
            return CommitStores.of(storage).commit(this);
        } catch (NotWrittenException | CommitRefusedException refusal) {
            if (unclear == null) {
                throw refusal instanceof NotWrittenException failure
                        ? StorageException.of("commit to " + storage.location(), failure.reason())
                        : (CommitRefusedException) refusal;
            }
            // This attempt wrote nothing, but an earlier one may have. TAKEN makes the caller read the version to find
            // out.
            return CommitStore.Outcome.TAKEN;
        } catch (IOException | RuntimeException | Error e) {
            // A missing file would prove nothing, since the request may still be on its way.
            unclear = e;
            return null;
        }
    }

    private void publishToMakeRoom() {
        try {
            CommitStores.publish(storage);
        } catch (SiltException e) {
            LoggerFactory.getLogger(Proposal.class)
                    .warn("The catalog of {} is busy, and its commits could not be published.", storage.location(), e);
        }
    }

    // The interrupt is restored after the last attempt, because giving up now would leave the outcome unknown.
    private void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            interrupted = true;
        }
    }
}
