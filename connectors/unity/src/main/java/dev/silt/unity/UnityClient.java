package dev.silt.unity;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.table.catalog.CatalogOptions;
import dev.silt.table.model.Json;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sends requests to one server, and repeats those that it is safe to repeat. Safe for many threads. */
final class UnityClient {
    private static final String API = "/api/2.1/unity-catalog";
    private static final int ATTEMPTS = 5;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private final String server;
    private final Tokens tokens;

    UnityClient(CatalogOptions options) {
        server = address(options, "uri").replaceFirst("(" + Pattern.quote(API) + ")?/*$", "");
        tokens = new Tokens(options, server);
    }

    /**
     * Returns a setting that holds a server's URL, after validating it. The error does not quote the URL, which may
     * hold a password.
     */
    static String address(CatalogOptions options, String key) {
        String text = options.require(key);
        InvalidCallException invalid = new InvalidCallException("The setting " + key + " of the catalog "
                + options.name() + " must be a URL such as https://catalog.example, with no password or query in it.");
        if (!text.matches("https?://[^@?#]+")) {
            throw invalid;
        }
        try {
            if (new URI(text).getHost() != null) {
                return text;
            }
        } catch (URISyntaxException quotesTheText) {
            throw invalid;
        }
        throw invalid;
    }

    static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    static RuntimeException unreachable(String action, IOException cause) {
        if (Thread.currentThread().isInterrupted()) {
            return new CancellationException("The request to " + action + " was cancelled.");
        }
        String reason = cause instanceof ConnectException ? "the server cannot be reached" : cause.toString();
        return new StorageException("Could not " + action + ": " + reason + ".", cause, true);
    }

    /**
     * As {@link #send}, but throws {@link StorageException} if there is no reply. {@code action} completes "Could not".
     */
    Reply call(String action, String method, String path, @Nullable Object body) {
        try {
            return send(method, path, body);
        } catch (IOException e) {
            throw unreachable(action + " in Unity Catalog at " + server, e);
        }
    }

    /** The body of a reply that must be a success. */
    JsonObject require(String action, String method, String path, @Nullable Object body) {
        Reply reply = call(action, method, path, body);
        if (!reply.isOk()) {
            throw failure(action, reply);
        }
        return reply.body();
    }

    /** The body of a reply, or null if the catalog has no such thing. */
    @Nullable
    JsonObject find(String action, String path) {
        Reply reply = call(action, "GET", path, null);
        if (!reply.isOk() && !reply.isMissing()) {
            throw failure(action, reply);
        }
        return reply.isOk() ? reply.body() : null;
    }

    /**
     * Sends a request. Any request is retried if the server throttled it or rejected its OAuth token, since it then had
     * no effect. Only a GET is also retried after other failures.
     */
    Reply send(String method, String path, @Nullable Object body) throws IOException {
        boolean isIdempotent = method.equals("GET");
        for (int attempt = 1; ; attempt++) {
            Duration pause = FIRST_PAUSE.multipliedBy(1L << (attempt - 1));
            try {
                String token = tokens.current();
                Reply reply = Reply.to(request(method, path, body, token));
                boolean again = reply.status() == 401
                        ? attempt == 1 && tokens.rejected(token)
                        : isThrottled(reply) || (isIdempotent && reply.isRetryable());
                if (!again || attempt == ATTEMPTS || reply.retryAfter().compareTo(LONGEST_PAUSE) > 0) {
                    return reply;
                }
                pause = reply.retryAfter().compareTo(pause) > 0 ? reply.retryAfter() : pause;
            } catch (IOException e) {
                if (!isIdempotent || attempt == ATTEMPTS) {
                    throw e;
                }
            }
            try {
                Thread.sleep(pause.toMillis());
            } catch (InterruptedException e) {
                throw Reply.interrupted();
            }
        }
    }

    /** The error for a reply that is no success. */
    SiltException failure(String action, Reply reply) {
        String message = describe(action, reply);
        return reply.status() == 400 || reply.status() == 409 || reply.isMissing()
                ? new InvalidCallException(message)
                : new StorageException(message, null, reply.isRetryable());
    }

    String describe(String action, Reply reply) {
        String words = tokens.hide(reply.errorMessage());
        String remedy = switch (reply.status()) {
            case 401 -> " Check the catalog's token, or its client-id and client-secret.";
            case 403 -> " Have the privilege granted in the catalog.";
            case 404 -> reply.isMissing() ? "" : " Check the setting uri, and that the server has the Delta API.";
            default -> "";
        };
        return "Could not " + action + " in Unity Catalog at " + server + ": it answered " + reply.status()
                + (words.isEmpty() ? "" : " (" + words + ")") + "." + remedy;
    }

    /**
     * Whether the server is throttling. A 429 can also mean that too many commits are unpublished, which waiting does
     * not fix.
     */
    static boolean isThrottled(Reply reply) {
        return reply.status() == 429 && !reply.errorType().equals("ResourceExhaustedException");
    }

    private HttpRequest.Builder request(String method, String path, @Nullable Object body, String token) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(server + API + path));
        if (!token.isEmpty()) {
            request.header("Authorization", "Bearer " + token);
        }
        return body == null
                ? request.method(method, HttpRequest.BodyPublishers.noBody())
                : request.header("Content-Type", "application/json")
                        .method(method, HttpRequest.BodyPublishers.ofString(Json.write(body)));
    }
}
