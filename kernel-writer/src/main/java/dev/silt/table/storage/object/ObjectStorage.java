package dev.silt.table.storage.object;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.ServiceFailure;
import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.io.OutputFile;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.ConditionalPutCheck;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.NotWrittenException;
import dev.silt.table.storage.Storage;
import dev.silt.table.storage.object.ObjectClient.Query;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A table on an object store. Put-if-absent is the store's conditional put. */
public final class ObjectStorage implements Storage {
    private static final int REQUESTS_AT_ONCE = 64;
    private static final SharedClients<List<Object>, ConditionalPutCheck> CHECKS =
            new SharedClients<>(bucket -> new ConditionalPutCheck());

    private final ObjectClient client;
    private final BucketLocation root;
    private final Retries retries;
    private final int pageSize;
    private final @Nullable ConditionalPutCheck check;
    private volatile boolean hasFolders;

    /**
     * Creates the storage. {@code credentials} are those that the client signs with, or null unless they come from a
     * {@code CredentialSource}.
     */
    public ObjectStorage(
            ObjectClient client,
            BucketLocation root,
            StoreOptions options,
            @Nullable RenewedCredentials<?> credentials) {
        this.client = client;
        this.root = root;
        retries = new Retries(options.attempts(), credentials, Thread::sleep);
        pageSize = options.pageSize();
        check = client.isVendorsOwn() ? null : CHECKS.get(List.of(options, root.bucket()));
    }

    /**
     * Parses a table's location, and refuses one that a store would read as another.
     *
     * @param bucket a pattern for the URI's authority
     * @param form the right form, for the message
     */
    public static BucketLocation parse(String location, String bucket, String form) {
        BucketLocation root = BucketLocation.parse(location);
        if (!root.bucket().matches(bucket) || ("/" + root.prefix()).matches(".*/\\.{0,2}/.*")) {
            throw new InvalidCallException(location + " is not of the form " + form + ".");
        }
        return root;
    }

    @Override
    public String location() {
        return root.toString();
    }

    @Override
    public InputFile open(String path, long length) {
        return new ObjectInputFile(client, retries, anywhere(path), length);
    }

    @Override
    public byte[] read(String path) throws IOException {
        BucketLocation file = anywhere(path);
        return retries.call(() -> client.read(file));
    }

    @Override
    public OutputFile create(String path) {
        return new ObjectOutputFile(client, retries, root.inside(path), true);
    }

    @Override
    public OutputFile createAtomically(String path) {
        return new ObjectOutputFile(client, retries, root.inside(path), false);
    }

    @Override
    public @Nullable FileInfo putIfAbsent(String path, byte[] bytes) throws IOException {
        if (check != null) {
            check.require(this, path, this::putOnCondition);
        }
        return putOnCondition(path, bytes);
    }

    @Override
    public void overwrite(String path, byte[] bytes) throws IOException {
        BucketLocation file = root.inside(path);
        retries.run(() -> client.put(file, Body.of(bytes), false));
    }

    @Override
    public @Nullable FileInfo status(String path) throws IOException {
        BucketLocation file = anywhere(path);
        try {
            FileInfo found = retries.call(() -> client.status(file));
            return new FileInfo(path, found.size(), found.modificationTime(), found.tag());
        } catch (NoSuchFileException missing) {
            return null;
        }
    }

    @Override
    public Iterator<FileInfo> list(String folder, String after) throws IOException {
        BucketLocation parent = root.inside(folder);
        return listing(parent, after.isEmpty() ? "" : parent.prefix() + after, false, subfolder -> {});
    }

    @Override
    public boolean listsFromName() {
        return true;
    }

    @Override
    public int requestsAtOnce() {
        return REQUESTS_AT_ONCE;
    }

    @Override
    public int writeBufferBytes() {
        return PartSender.partBytes(0);
    }

    @Override
    public Iterator<FileInfo> listRecursively(String folder) throws IOException {
        return listing(root.inside(folder), "", true, subfolder -> hasFolders = true);
    }

    @Override
    public void delete(Collection<String> paths) throws IOException {
        List<String> keys = paths.stream().map(path -> root.inside(path).key()).toList();
        int batch = Math.min(pageSize, client.keysPerDelete());
        for (int from = 0; from < keys.size(); from += batch) {
            List<String> remaining = new ArrayList<>(keys.subList(from, Math.min(keys.size(), from + batch)));
            retries.run(() -> deleteBatch(remaining));
        }
    }

    /** This costs another listing, so it does nothing unless {@link #listRecursively} has seen a folder object. */
    @Override
    public void removeEmptyFolders(Predicate<FileInfo> removable) throws IOException {
        if (!hasFolders) {
            return;
        }
        List<FileInfo> folders = new ArrayList<>();
        Set<String> inUse = new HashSet<>();
        try {
            listing(root, "", true, folders::add).forEachRemaining(file -> addFoldersAbove(file, inUse));
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
        // A folder's path sorts before those inside it, so this goes from the inside out.
        folders.sort(Comparator.comparing(FileInfo::path).reversed());
        for (FileInfo folder : folders) {
            if (inUse.contains(folder.path()) || !removable.test(folder)) {
                addFoldersAbove(folder, inUse);
            } else {
                retries.run(() -> client.deleteFolder(root.inside(folder.path())));
            }
        }
    }

    private static void addFoldersAbove(FileInfo entry, Set<String> folders) {
        String path = entry.path();
        for (int end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
            folders.add(path.substring(0, end));
        }
    }

    private Listing listing(BucketLocation folder, String after, boolean recursive, Consumer<FileInfo> folders)
            throws IOException {
        return new Listing(
                client, retries, root.prefix(), new Query(folder, after, recursive, pageSize, null), folders);
    }

    @SuppressWarnings("NullAway") // The request's type allows null, which the checker does not follow.
    private @Nullable FileInfo putOnCondition(String path, byte[] bytes) throws IOException {
        BucketLocation file = root.inside(path);
        // Remember any attempt that had no definite reply, since it may have written the object even if a later one is
        // refused.
        AtomicBoolean mayBeWritten = new AtomicBoolean();
        try {
            String tag = retries.call(() -> {
                try {
                    return client.putIfAbsent(file, Body.of(bytes));
                } catch (IOException e) {
                    if (!(e instanceof ServiceFailure failure) || failure.isRetryable()) {
                        mayBeWritten.set(true);
                    }
                    throw e;
                }
            });
            return tag == null ? null : new FileInfo(path, bytes.length, System.currentTimeMillis(), tag);
        } catch (IOException e) {
            throw mayBeWritten.get() ? e : new NotWrittenException(e);
        }
    }

    /**
     * Deletes a batch of keys. The request succeeds even if single keys fail, so this keeps the failed ones in the list
     * and throws, for {@link Retries} to send them again.
     */
    private void deleteBatch(List<String> keys) throws IOException {
        Map<String, ServiceFailure> failed = client.delete(root, List.copyOf(keys));
        keys.retainAll(failed.keySet());
        var worst = failed.entrySet().stream()
                .min(Comparator.comparing(entry -> entry.getValue().isRetryable()));
        if (worst.isPresent()) {
            throw worst.get()
                    .getValue()
                    .followedBy(" for " + failed.size() + " of the files, such as "
                            + worst.get().getKey());
        }
    }

    private BucketLocation anywhere(String path) {
        BucketLocation file = root.anywhere(path);
        if (!client.reaches(file)) {
            throw new InvalidCallException(path + " is not on the same store as the table " + root + ".");
        }
        return file;
    }
}
