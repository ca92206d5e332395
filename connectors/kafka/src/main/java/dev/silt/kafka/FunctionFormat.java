package dev.silt.kafka;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.rows.Entries;
import dev.silt.table.messages.Destination;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.Message;
import dev.silt.table.messages.MessageFormat;
import dev.silt.table.messages.MessageRows;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** Decodes records with the user's deserializers, and turns each into rows with the user's function. */
record FunctionFormat<K, V>(
        Deserializer<K> keys,
        Deserializer<V> values,
        Function<? super ConsumerRecord<K, V>, ? extends Collection<?>> function)
        implements MessageFormat {
    /**
     * Failures of the environment, which must end the run and not make the message a dead letter. Deserializers often
     * wrap them, so causes are checked too.
     */
    private static final List<Class<? extends Exception>> OUTAGES = List.of(
            StorageException.class,
            RetriableException.class,
            AuthenticationException.class,
            AuthorizationException.class,
            InterruptException.class,
            CancellationException.class,
            SocketException.class,
            SocketTimeoutException.class,
            HttpTimeoutException.class,
            UnknownHostException.class);

    private static final int MOST_CAUSES = 20;

    @Override
    public MessageRows decode(Feed feed, List<Message> messages, Destination to) {
        List<Object> rows = new ArrayList<>(messages.size());
        IntStream.Builder messageOfRow = IntStream.builder();
        for (int i = 0; i < messages.size(); i++) {
            for (Object row : rows(feed, messages.get(i), to)) {
                rows.add(row);
                messageOfRow.add(i);
            }
        }
        return MessageRows.of(rows, messageOfRow.build().toArray());
    }

    private Collection<?> rows(Feed feed, Message message, Destination to) {
        try {
            if (message.value() == null) {
                return List.of(
                        to.keyFields().isEmpty()
                                ? Map.of()
                                : keyRow(record(feed, message).key(), to));
            }
            return Objects.requireNonNull(
                    function.apply(record(feed, message)), "the function must return an empty list for no rows");
        } catch (RuntimeException e) {
            boolean isOutage = Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                    .limit(MOST_CAUSES)
                    .anyMatch(cause -> OUTAGES.stream().anyMatch(type -> type.isInstance(cause)));
            throw isOutage || e instanceof SiltException ? e : new BadInputException("decoding it threw " + e, e);
        }
    }

    private static Object keyRow(@Nullable Object key, Destination to) {
        return key != null && Entries.of(key) != null ? key : Tombstones.typedRow(key, to);
    }

    private ConsumerRecord<K, V> record(Feed feed, Message message) {
        ConsumerRecord<?, ?> raw =
                message.original() instanceof ConsumerRecord<?, ?> polled ? polled : rebuilt(feed, message);
        return new ConsumerRecord<>(
                raw.topic(),
                raw.partition(),
                raw.offset(),
                message.timestamp(),
                raw.timestampType(),
                size(message.key()),
                size(message.value()),
                deserialize(keys, raw.topic(), raw.headers(), message.key()),
                deserialize(values, raw.topic(), raw.headers(), message.value()),
                raw.headers(),
                Optional.empty());
    }

    /** Rebuilds the Kafka record of a dead letter that is being replayed. */
    private static ConsumerRecord<?, ?> rebuilt(Feed feed, Message letter) {
        ConsumerRecord<?, ?> record = new ConsumerRecord<>(
                feed.topic(), Objects.requireNonNull(feed.partition()), letter.offset(), letter.key(), letter.value());
        letter.headers().forEach(header -> record.headers().add(header.key(), header.value()));
        return record;
    }

    private static int size(byte @Nullable [] bytes) {
        return bytes == null ? ConsumerRecord.NULL_SIZE : bytes.length;
    }

    private static <T> @Nullable T deserialize(
            Deserializer<T> deserializer, String topic, Headers headers, byte @Nullable [] bytes) {
        return bytes == null ? null : deserializer.deserialize(topic, headers, bytes);
    }
}
