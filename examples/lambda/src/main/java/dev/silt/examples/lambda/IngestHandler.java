package dev.silt.examples.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestHandler;
import dev.silt.columnar.BadRowException;
import dev.silt.table.DeltaTable;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stores each record of an SQS or S3 event once, however often and in whatever company it is delivered. */
public final class IngestHandler implements RequestHandler<Map<String, Object>, Map<String, Object>> {
    private static final Logger LOG = LoggerFactory.getLogger(IngestHandler.class);

    private final MessageTable table = new MessageTable();

    /** Under SnapStart this runs once, before the snapshot, so it loads the classes that the first invocation would. */
    public IngestHandler() {
        if ("snap-start".equals(System.getenv("AWS_LAMBDA_INITIALIZATION_TYPE"))) {
            DeltaTable local = table.forRehearsal();
            List<Message> sample = List.of(new Message("id", Instant.EPOCH, "source", "{}", LocalDate.EPOCH));
            insertNew(local, sample);
            // Now there is a file to search.
            insertNew(local, sample);
        }
    }

    /** Returns the messages that SQS should keep. If the table cannot be reached it throws, and SQS keeps them all. */
    @Override
    public Map<String, Object> handleRequest(Map<String, Object> event, Context context) {
        Map<String, Message> messages = new LinkedHashMap<>();
        Map<String, String> refused = new LinkedHashMap<>();
        for (Object item : (List<?>) event.getOrDefault("Records", List.of())) {
            Map<?, ?> record = (Map<?, ?>) item;
            try {
                Message message = Message.of(record);
                messages.putIfAbsent(message.id(), message);
            } catch (IllegalArgumentException | DateTimeException e) {
                refused.put(String.valueOf(record.get("messageId")), String.valueOf(e.getMessage()));
            }
        }
        if (!messages.isEmpty()) {
            store(List.copyOf(messages.values()), refused);
        }
        refused.forEach((id, reason) -> LOG.warn("Message {} is not stored: {}", id, reason));
        return Map.of(
                "batchItemFailures",
                refused.keySet().stream()
                        .map(id -> Map.of("itemIdentifier", id))
                        .toList());
    }

    private static void insertNew(DeltaTable target, List<Message> messages) {
        // With the day in the key, only the partitions of these messages are searched.
        target.merge(messages).on("dt", "id").whenNotMatchedInsertAll().run();
    }

    private void store(List<Message> messages, Map<String, String> refused) {
        try {
            insertNew(table.get(), messages);
        } catch (BadRowException e) {
            if (messages.size() == 1) {
                refused.put(messages.get(0).id(), e.getMessage());
                return;
            }
            store(messages.subList(0, messages.size() / 2), refused);
            store(messages.subList(messages.size() / 2, messages.size()), refused);
        }
    }
}
