package dev.silt.hadoop;

import dev.silt.columnar.StorageException;
import dev.silt.table.storage.BucketLocation;
import dev.silt.table.storage.Storage;
import dev.silt.table.storage.StorageProvider;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** Serves the schemes that Silt's other connectors do not, and never {@code s3}. Storage options are Hadoop settings, on top of {@code core-site.xml}. */
public final class HadoopStorageProvider implements StorageProvider {
    // Hadoop's own cache ignores the configuration, and would give one table another's credentials.
    private static final Map<List<Object>, Mount> MOUNTS = new HashMap<>();

    private record Mount(FileSystem files, AtomicCreate atomicCreate) {}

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
            return new HadoopStorage(mount.files(), mount.atomicCreate(), root);
        }
    }

    private static Mount mount(BucketLocation root, Map<String, String> options) {
        Configuration configuration = new Configuration();
        options.forEach(configuration::set);
        try {
            FileSystem files = FileSystem.newInstance(HadoopStorage.path(root).toUri(), configuration);
            return new Mount(files, new AtomicCreate(files));
        } catch (IOException e) {
            throw StorageException.of("open " + root, HadoopErrors.explain(e));
        }
    }
}
