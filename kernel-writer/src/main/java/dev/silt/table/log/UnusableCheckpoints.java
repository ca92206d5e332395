package dev.silt.table.log;

import dev.silt.table.storage.FileInfo;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The checkpoints and log compaction files that have proved damaged. They are hidden from Kernel, which then finds the
 * same version in older files. One that has been replaced since is tried again. Safe for many threads.
 */
final class UnusableCheckpoints {
    private final Map<String, Entry> byPath = new ConcurrentHashMap<>();

    private record Entry(String tag, String problem) {}

    /** {@code problem} is a whole sentence that names the file. */
    void add(FileInfo file, String problem) {
        byPath.put(file.path(), new Entry(file.tag(), problem));
    }

    /** What is wrong with a file, or null if nothing is known to be. */
    @Nullable
    String problem(FileInfo file) {
        Entry entry = byPath.get(file.path());
        return entry != null && entry.tag().equals(file.tag()) ? entry.problem() : null;
    }
}
