package dev.silt.connect;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.RetriableException;

/**
 * Looks up topic ids, which Connect does not give to a task. Offsets are stored under the id, so that a recreated topic
 * is not mistaken for the old one.
 */
interface TopicLookup extends AutoCloseable {
    /** Returns each topic's id. Throws {@link RetriableException} while the brokers are unreachable. */
    Map<String, String> ids(Set<String> topics);

    @Override
    default void close() {}

    /** Asks the brokers, with a client of these settings. */
    static TopicLookup of(Map<String, Object> settings) {
        Admin admin = Admin.create(settings);
        return new TopicLookup() {
            @Override
            public Map<String, String> ids(Set<String> topics) {
                Map<String, String> ids = new HashMap<>();
                try {
                    admin.describeTopics(topics)
                            .allTopicNames()
                            .get()
                            .forEach((name, topic) ->
                                    ids.put(name, topic.topicId().toString()));
                    return ids;
                } catch (ExecutionException e) {
                    String problem = "Could not ask the brokers in " + SinkSettings.BROKERS + " for the ids of "
                            + topics + ": " + e.getMessage();
                    throw e.getCause() instanceof org.apache.kafka.common.errors.RetriableException
                            ? new RetriableException(problem, e)
                            : new ConnectException(problem, e);
                } catch (InterruptedException e) {
                    throw new InterruptException(e);
                }
            }

            @Override
            public void close() {
                admin.close(Duration.ZERO);
            }
        };
    }
}
