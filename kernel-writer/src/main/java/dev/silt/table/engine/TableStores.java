package dev.silt.table.engine;

import dev.silt.table.storage.FilePaths;
import dev.silt.table.storage.Storage;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Finds the storage for any path that Kernel names, and keeps one for each table. Safe for many threads. */
public final class TableStores implements Function<String, StoredPath> {
    private static final Pattern BELOW_TABLE = Pattern.compile("/_delta_log(/.*)?$|(/[^/]*=[^/]*)*/[^/]*$");

    private final Function<String, Storage> opener;
    private final Map<String, Storage> byFolder = new ConcurrentHashMap<>();

    /** {@code opener} makes the storage of a folder. */
    public TableStores(Function<String, Storage> opener) {
        this.opener = opener;
    }

    @Override
    public StoredPath apply(String kernelPath) {
        String path = resolve(kernelPath);
        String folder = BELOW_TABLE.matcher(path).replaceFirst("");
        if (!path.startsWith("/_delta_log", folder.length())) {
            folder = openFolderAbove(path, folder);
        }
        Storage storage = byFolder.computeIfAbsent(folder, name -> opener.apply(name.isEmpty() ? "/" : name));
        return new StoredPath(storage, path.substring(folder.length() + 1));
    }

    /** The absolute form of a path. As in Hadoop, it is not percent-decoded, even if it has a scheme. */
    static String resolve(String path) {
        String local = path.replaceFirst("^file:(//(?=/))?", "");
        return FilePaths.isAbsolute(local)
                ? local
                : Path.of(local).toAbsolutePath().normalize().toString().replace(java.io.File.separatorChar, '/');
    }

    private String openFolderAbove(String path, String otherwise) {
        for (int end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
            if (byFolder.containsKey(path.substring(0, end))) {
                return path.substring(0, end);
            }
        }
        return otherwise;
    }
}
