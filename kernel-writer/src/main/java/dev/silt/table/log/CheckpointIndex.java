package dev.silt.table.log;

import dev.silt.table.model.Action;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.Json;
import dev.silt.table.model.RemovedFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * An index that Silt writes in the footer of a large checkpoint. For each section of rows it lists the partitions of
 * the adds, and their number and total size. A section consists of whole row groups, so a reader can skip it without
 * fetching any of it. Other engines ignore the index.
 */
final class CheckpointIndex {
    static final String KEY = "silt.checkpoint.index";
    static final int SECTION_ROWS = 1 << 15;

    /**
     * The most partition entries in all sections together. With more, the partitions are so scattered that few sections
     * could be skipped, and no index is written.
     */
    private static final int MOST_ENTRIES = 20_000;

    private final List<Object> finished = new ArrayList<>();
    private final Set<Map<String, @Nullable String>> partitions = new LinkedHashSet<>();
    private long entries;
    private long rows;
    private long files;
    private long bytes;
    private boolean onlyFiles = true;

    /** Consecutive row groups. {@code onlyFiles} is true if all their rows are adds or tombstones. */
    record Section(long rows, boolean onlyFiles, Summary.Totals adds, List<Map<String, @Nullable String>> partitions) {}

    /** Records the checkpoint's next row. {@code action} is null for a row such as {@code checkpointMetadata}. */
    void add(@Nullable Action action) {
        if (action instanceof DataFile file) {
            addFile(file.partitionValues(), file.size());
        } else {
            rows++;
            onlyFiles &= action instanceof RemovedFile;
        }
    }

    /** Records that the next row is an add. */
    void addFile(Map<String, @Nullable String> partition, long size) {
        rows++;
        files++;
        bytes += size;
        entries += entries <= MOST_ENTRIES && partitions.add(partition) ? 1 : 0;
    }

    void endSection() {
        if (rows > 0) {
            finished.add(Json.object(
                    "rows",
                    rows,
                    "onlyFiles",
                    onlyFiles,
                    "files",
                    files,
                    "bytes",
                    bytes,
                    "partitions",
                    List.copyOf(partitions)));
        }
        partitions.clear();
        rows = 0;
        files = 0;
        bytes = 0;
        onlyFiles = true;
    }

    /** Ends the last section, and returns the text for the footer, or null if an index is of no use. */
    @Nullable
    String finish() {
        endSection();
        if (finished.size() < 2 || entries > MOST_ENTRIES) {
            return null;
        }
        String json = Json.write(finished);
        return checksum(json) + json;
    }

    /**
     * Parses the index, or returns no sections if it is missing or damaged. It has its own CRC because a Parquet footer
     * has none.
     */
    static List<Section> parse(@Nullable String text) {
        int start = text == null ? -1 : text.indexOf('[');
        if (text == null || start < 0 || !text.substring(0, start).equals(checksum(text.substring(start)))) {
            return List.of();
        }
        List<Section> sections = new ArrayList<>();
        try {
            for (Object item : (List<?>)
                    Objects.requireNonNull(Json.read(text.substring(start).getBytes(StandardCharsets.UTF_8)))) {
                Fields section = Fields.of(item);
                List<Map<String, @Nullable String>> partitions = new ArrayList<>();
                for (Object values : section.list("partitions")) {
                    partitions.add(Fields.of(values).asTextMap());
                }
                sections.add(new Section(
                        section.number("rows"),
                        section.flag("onlyFiles", false),
                        new Summary.Totals(section.number("files"), section.number("bytes")),
                        partitions));
            }
        } catch (IOException | IllegalArgumentException otherFormat) {
            return List.of();
        }
        return sections;
    }

    private static String checksum(String json) {
        CRC32 checksum = new CRC32();
        checksum.update(json.getBytes(StandardCharsets.UTF_8));
        return Long.toString(checksum.getValue());
    }
}
