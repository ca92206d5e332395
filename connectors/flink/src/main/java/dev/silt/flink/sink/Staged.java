package dev.silt.flink.sink;

import dev.silt.table.log.LogEntry;
import dev.silt.table.model.Action;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.IdentityColumns;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Data files that are written and wait for their commit.
 *
 * @param metadata the metadata that they were written for, with the identity columns' high-water marks set to their
 *     furthest ids
 * @param since when the first file was started, in milliseconds since 1970
 */
record Staged(TableMetadata metadata, List<DataFile> files, long since) {
    /**
     * Encodes the time, followed by the actions as in a Delta commit file. Checkpoints hold these bytes, so they use a
     * format that Delta's protocol keeps stable.
     */
    byte[] toBytes() {
        List<Action> actions = new ArrayList<>(List.of(metadata));
        actions.addAll(files);
        byte[] json = new LogEntry(0, actions).toJson();
        return ByteBuffer.allocate(Long.BYTES + json.length)
                .putLong(since)
                .put(json)
                .array();
    }

    static Staged fromBytes(byte[] bytes) throws IOException {
        LogEntry entry = LogEntry.fromJson(0, Arrays.copyOfRange(bytes, Long.BYTES, bytes.length));
        return new Staged(
                entry.actions(TableMetadata.class).get(0),
                entry.actions(DataFile.class),
                ByteBuffer.wrap(bytes).getLong());
    }

    /** Combines the parts that have the same metadata, so that the state does not repeat it for every writer. */
    static List<Staged> joined(List<Staged> parts) {
        return parts.stream()
                .collect(Collectors.groupingBy(
                        part -> IdentityColumns.withoutMarks(part.metadata), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(alike -> new Staged(metadata(alike), files(alike), since(alike)))
                .toList();
    }

    private static TableMetadata metadata(List<Staged> alike) {
        return alike.stream()
                .map(Staged::metadata)
                .reduce((one, other) -> IdentityColumns.raised(one, IdentityColumns.of(other)))
                .orElseThrow();
    }

    static List<DataFile> files(List<Staged> parts) {
        return parts.stream().flatMap(part -> part.files.stream()).toList();
    }

    static long since(List<Staged> parts) {
        return parts.stream().mapToLong(Staged::since).min().orElseThrow();
    }
}
