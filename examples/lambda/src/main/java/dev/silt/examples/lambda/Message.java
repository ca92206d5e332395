package dev.silt.examples.lambda;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;

/**
 * A row of the table. Every part of it is the same each time the message is delivered.
 *
 * @param body an SQS message's JSON, or the URI of the object that an S3 event is about
 */
public record Message(String id, Instant ts, String source, String body, LocalDate dt) {
    private static final JsonFactory JSON = new JsonFactory();

    /** Reads one of an event's records, and throws if it is not fit to store. */
    static Message of(Map<?, ?> record) {
        if (record.containsKey("s3")) {
            String key = URLDecoder.decode(text(record, "s3", "object", "key"), StandardCharsets.UTF_8);
            String uri = "s3://" + text(record, "s3", "bucket", "name") + "/" + key;
            String id = uri + "#" + text(record, "s3", "object", "sequencer");
            return of(id, Instant.parse(text(record, "eventTime")), text(record, "eventName"), uri);
        }
        Instant sent = Instant.ofEpochMilli(Long.parseLong(text(record, "attributes", "SentTimestamp")));
        return of(text(record, "messageId"), sent, text(record, "eventSourceARN"), json(text(record, "body")));
    }

    private static Message of(String id, Instant time, String source, String body) {
        return new Message(id, time, source, body, LocalDate.ofInstant(time, ZoneOffset.UTC));
    }

    private static String json(String body) {
        try (JsonParser parser = JSON.createParser(body)) {
            if (parser.nextToken() == null || parser.skipChildren().nextToken() != null) {
                throw new IllegalArgumentException("its body is not one JSON value");
            }
            return body;
        } catch (IOException e) {
            throw new IllegalArgumentException("its body is not JSON", e);
        }
    }

    private static String text(Map<?, ?> record, String... path) {
        Object value = record;
        for (String name : path) {
            value = value instanceof Map<?, ?> object ? object.get(name) : null;
        }
        if (value instanceof String text) {
            return text;
        }
        throw new IllegalArgumentException("it has no " + String.join(".", path));
    }
}
