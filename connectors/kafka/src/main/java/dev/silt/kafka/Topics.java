package dev.silt.kafka;

import dev.silt.columnar.InvalidCallException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.jspecify.annotations.Nullable;

/** The topics to read: some by name, or all that match a pattern. */
public final class Topics {
    private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9._-]{1,249}");
    private static final List<String> KAFKAS_OWN =
            List.of("__consumer_offsets", "__transaction_state", "__share_group_state");

    private final List<String> names;
    private final @Nullable Pattern pattern;

    private Topics(List<String> names, @Nullable Pattern pattern) {
        this.names = names;
        this.pattern = pattern;
    }

    /**
     * These topics, each of which must exist.
     *
     * @throws InvalidCallException if there is none, or Kafka allows no such name
     */
    public static Topics of(String... names) {
        if (names.length == 0) {
            throw new InvalidCallException("Name at least one topic.");
        }
        for (String name : names) {
            if (!NAME.matcher(name).matches()) {
                throw new InvalidCallException("\"" + name + "\" is not the name of a topic, which has only letters,"
                        + " digits, dots, hyphens and underscores. For a pattern, use Topics.matching(...).");
            }
        }
        return new Topics(Stream.of(names).distinct().toList(), null);
    }

    /**
     * The topics whose whole name matches a regular expression, now or later. Kafka's internal topics never do.
     *
     * @throws InvalidCallException if it is not a regular expression
     */
    public static Topics matching(String regex) {
        try {
            return new Topics(List.of(), Pattern.compile(regex));
        } catch (PatternSyntaxException e) {
            throw new InvalidCallException(
                    "The pattern of topics \"" + regex + "\" is not a regular expression: " + e.getDescription() + ".");
        }
    }

    /** The topics as an error names them. */
    @Override
    public String toString() {
        return pattern != null
                ? "the topics that match \"" + pattern + "\""
                : (names.size() == 1 ? "the topic \"" : "the topics \"") + String.join("\", \"", names) + "\"";
    }

    boolean isPattern() {
        return pattern != null;
    }

    boolean includes(@Nullable String topic) {
        return topic != null
                && (pattern == null
                        ? names.contains(topic)
                        : pattern.matcher(topic).matches() && !KAFKAS_OWN.contains(topic));
    }

    /** The names of the topics at this moment. */
    List<String> list(Consumer<?, ?> consumer) {
        return pattern == null
                ? names
                : consumer.listTopics().keySet().stream()
                        .filter(this::includes)
                        .sorted()
                        .toList();
    }

    void subscribe(Consumer<?, ?> consumer, ConsumerRebalanceListener listener) {
        if (pattern == null) {
            consumer.subscribe(names, listener);
        } else {
            consumer.subscribe(pattern, listener);
        }
    }
}
