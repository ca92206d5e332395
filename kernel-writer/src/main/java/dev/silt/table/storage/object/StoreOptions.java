package dev.silt.table.storage.object;

import dev.silt.columnar.InvalidCallException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The storage options that concern one cloud. No message or {@code toString} shows a value, since it may be a secret.
 *
 * @param prefix of the options that every cloud has, such as {@code aws} for {@code aws.attempts}
 */
public record StoreOptions(String prefix, Map<String, String> values) {
    /** The most connections that a client opens. */
    public static final int MOST_CONNECTIONS = 256;

    private static final long SLOWEST_BYTES_PER_TIMEOUT = 1 << 20;

    /**
     * Keeps a cloud's options, and refuses a misspelt one.
     *
     * @param family a pattern for the first word of the options that are meant for this cloud
     * @param ownKeys the options that only this cloud has
     */
    public static StoreOptions of(Map<String, String> options, String prefix, String family, String... ownKeys) {
        List<String> keys = Stream.concat(
                        Stream.of(ownKeys),
                        Stream.of(".attempts", ".pageSize", ".timeoutMillis").map(prefix::concat))
                .sorted()
                .toList();
        Map<String, String> own = new HashMap<>();
        options.forEach((key, value) -> {
            if (keys.contains(key)) {
                own.put(key, value.strip());
            } else if (key.matches("(?i)(" + family + ")[._].*")) {
                throw new InvalidCallException("There is no storage option " + key + ". Those for this store are "
                        + String.join(", ", keys) + ".");
            }
        });
        return new StoreOptions(prefix, Map.copyOf(own));
    }

    /** The error for an option whose value is not as {@code expected} says. */
    public static InvalidCallException invalid(String key, String expected) {
        return new InvalidCallException("The storage option " + key + " must be " + expected + ".");
    }

    /** An option's value, or null if it is not set. */
    public @Nullable String get(String key) {
        return values.get(key);
    }

    /** An option that is true or false. */
    public boolean flag(String key, boolean otherwise) {
        String text = values.getOrDefault(key, Boolean.toString(otherwise));
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw invalid(key, "true or false");
        }
        return Boolean.parseBoolean(text);
    }

    /** An option that names a server, or null if it is not set. */
    public @Nullable URI endpoint(String key) {
        String text = get(key);
        if (text == null) {
            return null;
        }
        InvalidCallException invalid = invalid(key, "a URL such as https://store.example:9000, with no password in it");
        try {
            URI uri = new URI(text);
            if (uri.getHost() == null
                    || uri.getUserInfo() != null
                    || uri.getQuery() != null
                    || !String.valueOf(uri.getScheme()).matches("https?")) {
                throw invalid;
            }
            return uri;
        } catch (URISyntaxException e) {
            throw invalid;
        }
    }

    /** The maximum number of attempts for a request. */
    public int attempts() {
        return count(".attempts", 6);
    }

    /** How long a connection may be silent. */
    public Duration timeout() {
        return Duration.ofMillis(count(".timeoutMillis", 30_000));
    }

    /**
     * How long an upload may take. Sockets have no timeout for writing, so a store that stops reading would hold it
     * forever.
     */
    public Duration uploadDeadline(long bytes) {
        return timeout().multipliedBy(1 + bytes / SLOWEST_BYTES_PER_TIMEOUT);
    }

    /** The most files in one page of a listing or one batch of deletes. A store may allow fewer. */
    int pageSize() {
        return count(".pageSize", 5000);
    }

    @Override
    public String toString() {
        return values.keySet().toString();
    }

    private int count(String suffix, int otherwise) {
        String text = get(prefix + suffix);
        if (text == null) {
            return otherwise;
        }
        if (!text.matches("[1-9][0-9]{0,8}")) {
            throw invalid(prefix + suffix, "a whole number above 0");
        }
        return Integer.parseInt(text);
    }
}
