package dev.silt.kafka;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.StorageException;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.log.TableState;
import dev.silt.table.messages.MessageWriter;
import dev.silt.table.model.Json;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads the checkpoint of a Spark streaming query. Spark writes {@code offsets/N} with the ends of batch N before it runs
 * the batch, and {@code commits/N} afterwards. Between the two, Delta's sink commits the rows with N as the version of an
 * application whose id is the query's.
 */
final class SparkCheckpoint {
    private final Storage storage;
    private final @Nullable TableState table;

    SparkCheckpoint(String folder, MessageWriter writer) {
        SiltContext context = writer.table().context();
        storage = Storage.at(folder, Internals.storageOptions(context), Internals.credentials(context));
        table = writer.latest();
    }

    /** The offsets after the last batch that was stored. */
    Map<TopicPartition, Long> offsets(Topics topics) {
        Map<TopicPartition, Long> offsets;
        try {
            offsets = endsOf(lastStoredBatch());
        } catch (IOException e) {
            throw StorageException.of("read the Spark checkpoint " + storage.location(), e);
        }
        if (offsets.keySet().stream().noneMatch(partition -> topics.includes(partition.topic()))) {
            TreeSet<String> held = new TreeSet<>();
            offsets.keySet().forEach(partition -> held.add(partition.topic()));
            throw refused("has offsets of the topics " + held + ", but the run reads " + topics + ".");
        }
        return offsets;
    }

    private long lastStoredBatch() throws IOException {
        long planned = lastBatch("offsets");
        if (planned < 0) {
            throw refused("has no offsets. Name the folder that was the query's checkpointLocation.");
        }
        if (!(parse("metadata", storage.read("metadata")).get("id") instanceof String query)) {
            throw unreadable("metadata");
        }
        long inTable = table == null ? -1 : table.appVersion(query).orElse(-1);
        long finished = lastBatch("commits");
        if (inTable > planned) {
            throw refused("ends at batch " + planned + ", but the table has batch " + inTable
                    + " of its query. Stop the query, and name its current checkpoint.");
        }
        if (finished < planned && inTable < 0) {
            throw refused("ends with the unfinished batch " + planned + ", and the table has no record of its query"
                    + " that could tell whether those rows were stored. Let Spark finish the batch, or start from"
                    + " offsets that you name.");
        }
        return Math.max(inTable, finished);
    }

    private long lastBatch(String folder) throws IOException {
        long last = -1;
        for (var files = storage.list(folder, ""); files.hasNext(); ) {
            String path = files.next().path();
            String name = path.substring(path.lastIndexOf('/') + 1);
            last = name.matches("\\d{1,18}") ? Math.max(last, Long.parseLong(name)) : last;
        }
        return last;
    }

    /**
     * Reads a batch's end offsets. The file has a version line, a line of settings, and then a line for each source,
     * which need not be Kafka.
     */
    private Map<TopicPartition, Long> endsOf(long batch) throws IOException {
        String file = "offsets/" + batch;
        List<String> lines =
                new String(storage.read(file), StandardCharsets.UTF_8).lines().toList();
        if (lines.size() < 3 || !List.of("v1", "v2").contains(lines.get(0))) {
            throw unreadable(file);
        }
        Map<TopicPartition, Long> ends = new HashMap<>();
        for (String line : lines.subList(2, lines.size())) {
            // Format v2 puts the source's name before the JSON.
            int start = line.indexOf('{');
            if (start >= 0) {
                parse(file, line.substring(start).getBytes(StandardCharsets.UTF_8))
                        .forEach((topic, partitions) -> add(String.valueOf(topic), partitions, file, ends));
            }
        }
        return ends;
    }

    private void add(String topic, @Nullable Object partitions, String file, Map<TopicPartition, Long> ends) {
        if (!(partitions instanceof Map<?, ?> offsets)) {
            return;
        }
        offsets.forEach((partition, offset) -> {
            if (!partition.toString().matches("\\d{1,9}") || !(offset instanceof Number end) || end.longValue() < 0) {
                throw unreadable(file);
            }
            if (ends.put(new TopicPartition(topic, Integer.parseInt(partition.toString())), end.longValue()) != null) {
                throw refused(
                        "has two sources that read the topic \"" + topic + "\". Start from offsets that you name.");
            }
        });
    }

    private Map<?, ?> parse(String file, byte[] json) {
        try {
            if (Json.read(json) instanceof Map<?, ?> object) {
                return object;
            }
        } catch (IOException e) {
            throw unreadable(file);
        }
        throw unreadable(file);
    }

    private BadInputException unreadable(String file) {
        return refused("has a file " + file + " that is damaged, or of a form that Silt does not know.");
    }

    private BadInputException refused(String problem) {
        return new BadInputException("The Spark checkpoint " + storage.location() + " " + problem);
    }
}
