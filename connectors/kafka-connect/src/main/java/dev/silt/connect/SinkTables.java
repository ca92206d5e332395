package dev.silt.connect;

import dev.silt.columnar.BadRowException;
import dev.silt.debezium.DebeziumFormat;
import dev.silt.table.SiltContext;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.Message;
import dev.silt.table.messages.MessageOptions;
import dev.silt.table.messages.MessageWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** One task's writer for each table that it has had records for. */
final class SinkTables implements AutoCloseable {
    private final SinkSettings settings;
    private final SiltContext context;
    private final @Nullable BiConsumer<Message, BadRowException> onBad;
    private final Map<String, MessageWriter> writers = new LinkedHashMap<>();

    /** With no {@code onBad}, a bad record fails the task. */
    SinkTables(SinkSettings settings, @Nullable BiConsumer<Message, BadRowException> onBad) {
        this.settings = settings;
        this.onBad = onBad;
        context = settings.context();
    }

    MessageWriter writer(String location) {
        return writers.computeIfAbsent(location, this::open);
    }

    /** Returns a table's stored offset for a partition, or 0 if it has none. */
    long offset(String location, Feed feed, String topicId) {
        MessageWriter writer = writer(location);
        settings.topicIds().prepare(Objects.requireNonNull(feed.topic()), topicId, writer);
        return writer.offset(feed.source());
    }

    void flush() {
        writers.values().forEach(MessageWriter::flush);
    }

    @Override
    public void close() {
        try {
            MessageWriter.closeAll(writers.values());
        } finally {
            writers.clear();
        }
    }

    private MessageWriter open(String location) {
        if (writers.size() >= settings.getInt(SinkSettings.MAX_TABLES)) {
            throw new ConnectException("The task already writes to " + writers.size() + " tables, and a record is for "
                    + location + ". Check the routing, or raise " + SinkSettings.MAX_TABLES + ".");
        }
        MessageOptions options = settings.messageOptions();
        return new MessageWriter(
                settings.appender(location, context),
                settings.isDebezium() ? new DebeziumFormat(new RecordEncoding()) : new RecordRows(),
                onBad == null ? options : options.onBad(onBad));
    }
}
