package dev.silt.hadoop;

import dev.silt.columnar.StorageException;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.Storage;
import dev.silt.table.storage.StorageProvider;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.IOUtils;

/** Serves the schemes that Silt's other connectors do not, and never {@code s3}. Storage options are Hadoop settings, on top of {@code core-site.xml}. */
public final class HadoopStorageProvider implements StorageProvider {
    // Hadoop's own cache ignores the configuration, and would give one table another's credentials.
    private static final Map<List<Object>, Mount> MOUNTS = new LinkedHashMap<>(16, 0.75f, true);
    /** How many unused file systems stay open, for services that open their table again for each request. */
    private static final int MOST_UNUSED = 4;

    /** A file system, and weak references to the storages that use it. */
    private record Mount(FileSystem files, AtomicCreate atomicCreate, Set<Storage> users) {}

    @Override
    public boolean supports(String scheme) {
        return !scheme.equals("s3");
    }

    @Override
    public boolean isLastResort() {
        return true;
    }

    @Override
    public Storage open(String location, Map<String, String> options) {
        BucketLocation root = BucketLocation.parse(location);
        synchronized (MOUNTS) {
            Mount mount = MOUNTS.computeIfAbsent(
                    List.of(root.scheme(), root.bucket(), Map.copyOf(options)), key -> mount(root, options));
            Storage storage = new HadoopStorage(mount.files(), mount.atomicCreate(), root);
            mount.users().add(storage);
            closeUnused();
            return storage;
        }
    }

    /**
     * Closes the least recently used file systems that have no table. Otherwise each change of options, such as a key
     * rotation, would leak one with its threads.
     */
    private static void closeUnused() {
        List<Mount> unused = MOUNTS.values().stream()
                .filter(mount -> mount.users().isEmpty())
                .toList();
        for (Mount mount : unused.subList(0, Math.max(0, unused.size() - MOST_UNUSED))) {
            MOUNTS.values().remove(mount);
            IOUtils.closeStream(mount.files());
        }
    }

    private static Mount mount(BucketLocation root, Map<String, String> options) {
        Configuration configuration = new Configuration();
        options.forEach(configuration::set);
        try {
            FileSystem files = FileSystem.newInstance(HadoopStorage.path(root).toUri(), configuration);
            return new Mount(files, new AtomicCreate(files), Collections.newSetFromMap(new WeakHashMap<>()));
        } catch (IOException e) {
            throw StorageException.of("open " + root, HadoopErrors.explain(e));
        }
    }
}
