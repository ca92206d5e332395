package dev.silt.table.storage;

import dev.silt.columnar.StorageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.function.Consumer;

/** Iterates over a storage's listings, and turns any I/O failure into a {@link StorageException}. */
public final class Listings {
    private interface Listing {
        void run() throws IOException;
    }

    private Listings() {}

    /** Passes on every file at any depth in the table's folder. */
    public static void everything(Storage storage, Consumer<FileInfo> out) {
        run(() -> storage.walk("", out), storage.location());
    }

    /** Passes on every file at any depth in a folder of the table, which need not exist. */
    public static void under(Storage storage, String folder, Consumer<FileInfo> out) {
        run(() -> storage.walk(folder, out), storage.location(folder));
    }

    /**
     * A quick check that returns false only if nothing is at the path on local disk. For other stores it is always
     * true.
     */
    public static boolean mayExist(Storage storage, String path) {
        return !(storage instanceof LocalStorage local) || local.isSeen(path);
    }

    /** Passes on the files of {@link Storage#list}. */
    public static void after(Storage storage, String folder, String name, Consumer<FileInfo> out) {
        run(() -> storage.list(folder, name).forEachRemaining(out), storage.location(folder));
    }

    private static void run(Listing listing, String location) {
        try {
            listing.run();
        } catch (IOException e) {
            throw StorageException.of("list " + location, e);
        } catch (UncheckedIOException e) {
            throw StorageException.of("list " + location, Objects.requireNonNull(e.getCause()));
        }
    }
}
