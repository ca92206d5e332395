package dev.silt.compaction.rewrite;

import dev.silt.table.model.DataFile;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Files of one partition that are rewritten together, and committed together or not at all. */
public record Bin(List<DataFile> files) implements Serializable {
    public Bin {
        files = List.copyOf(files);
    }

    public Map<String, @Nullable String> partitionValues() {
        return files.get(0).partitionValues();
    }

    public long bytes() {
        return bytes(files);
    }

    public static long bytes(Collection<DataFile> files) {
        long bytes = 0;
        for (DataFile file : files) {
            bytes += file.size();
        }
        return bytes;
    }
}
