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
 * What Silt notes in the footer of a large checkpoint: for each section of its rows, the partitions and the totals of the
 * adds. A section is whole row groups, which a reader can then skip without a request. Other engines ignore it.
 */
final class CheckpointIndex {
    static final String KEY = "silt.checkpoint.index";
    static final int SECTION_ROWS = 1 << 15;

    /** With more, the partitions are so scattered that few sections could be skipped, and there is no index. */
    private static final int MOST_ENTRIES = 20_000;

    private final List<Object> finished = new ArrayList<>();
    private final Set<Map<String, @Nullable String>> partitions = new LinkedHashSet<>();
    private long entries;
    private long rows;
    private long files;
    private long bytes;
    private boolean onlyFiles = true;

    /** Some rows. {@code onlyFiles} says that all are adds or tombstones. */
    record Section(long rows, boolean onlyFiles, Summary.Totals adds, List<Map<String, @Nullable String>> partitions) {}

    /** Takes the next row, which is null if it holds no {@link Action}. */
    void add(@Nullable Action action) {
        rows++;
        if (action instanceof DataFile file) {
            files++;
            bytes += file.size();
            entries += entries <= MOST_ENTRIES && partitions.add(file.partitionValues()) ? 1 : 0;
        } else {
            onlyFiles &= action instanceof RemovedFile;
        }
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

    /** The sections in a footer's text, or none if that is missing or damaged. A footer has no checksum of its own. */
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
