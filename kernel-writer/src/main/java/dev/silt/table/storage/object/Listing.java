package dev.silt.table.storage.object;

import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.object.ObjectClient.Page;
import dev.silt.table.storage.object.ObjectClient.Query;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The files that a query asks for, fetched a page at a time, with paths relative to the table's folder. */
final class Listing implements Iterator<FileInfo> {
    private final ObjectClient client;
    private final Retries retries;
    private final int tablePrefixLength;
    private final Consumer<FileInfo> folders;
    private final Deque<FileInfo> files = new ArrayDeque<>();
    private @Nullable Query nextQuery;

    /** Fetches the first page. Folders that are objects go to {@code folders} as they are met. */
    Listing(ObjectClient client, Retries retries, String tablePrefix, Query first, Consumer<FileInfo> folders)
            throws IOException {
        this.client = client;
        this.retries = retries;
        this.tablePrefixLength = tablePrefix.length();
        this.folders = folders;
        nextQuery = first;
        fill();
    }

    @Override
    public boolean hasNext() {
        try {
            fill();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return !files.isEmpty();
    }

    @Override
    public FileInfo next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return files.remove();
    }

    private void fill() throws IOException {
        while (files.isEmpty() && nextQuery != null) {
            Query query = nextQuery;
            Page page = retries.call(() -> client.list(query));
            for (FileInfo file : page.files()) {
                if (isWanted(file.path(), query)) {
                    files.add(relative(file));
                }
            }
            page.folders().forEach(folder -> folders.accept(relative(folder)));
            String token = page.next();
            nextQuery = token == null || token.isEmpty()
                    ? null
                    : new Query(query.folder(), query.after(), query.recursive(), query.pageSize(), token);
        }
    }

    private static boolean isWanted(String key, Query query) {
        // Hadoop and the clouds' consoles mark a folder with an empty object whose key ends in a slash.
        return !key.endsWith("/")
                && key.compareTo(query.after()) > 0
                && (query.recursive()
                        || key.indexOf('/', query.folder().prefix().length()) < 0);
    }

    private FileInfo relative(FileInfo object) {
        return new FileInfo(
                object.path().substring(tablePrefixLength), object.size(), object.modificationTime(), object.tag());
    }
}
