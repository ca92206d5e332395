package dev.silt.compaction.rewrite;

import dev.silt.table.model.DataFile;
import java.io.Serializable;
import java.util.ArrayList;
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
        return DataFile.totalSize(files);
    }

    /** Splits this bin into at most {@code count} bins of about equal size, keeping the files in order. */
    public List<Bin> split(int count) {
        double each = (double) bytes() / count;
        List<Bin> bins = new ArrayList<>();
        int first = 0;
        long before = 0;
        for (int next = 1; next <= files.size(); next++) {
            before += files.get(next - 1).size();
            if (next == files.size() || (bins.size() < count - 1 && before >= each * (bins.size() + 1))) {
                bins.add(new Bin(files.subList(first, next)));
                first = next;
            }
        }
        return bins;
    }
}
