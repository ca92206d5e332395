package dev.silt.kafka;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.table.model.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * A schema registry that speaks Confluent's REST API. Silt only reads from it. It is immutable.
 *
 * <pre>{@code SchemaRegistry.at("https://registry:8081").basicAuth(user, password)}</pre>
 */
public final class SchemaRegistry {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    /** The registry's codes for a subject, a version and a schema that it does not have. */
    private static final List<Integer> NOT_FOUND = List.of(40401, 40402, 40403);

    private final String url;
    private final @Nullable String authorization;
    private final Duration retryFor;

    private SchemaRegistry(String url, @Nullable String authorization, Duration retryFor) {
        this.url = url;
        this.authorization = authorization;
        this.retryFor = retryFor;
    }

    private static final class Http {
        static final HttpClient CLIENT = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(TIMEOUT)
                .build();
    }

    /**
     * The registry at a URL. A user and password in it are used for basic authentication, and appear in no message.
     *
     * @throws InvalidCallException if it is not an HTTP or HTTPS URL
     */
    public static SchemaRegistry at(String url) {
        URI uri;
        try {
            uri = new URI(url);
        } catch (URISyntaxException e) {
            uri = null;
        }
        if (uri == null
                || uri.getHost() == null
                || uri.getRawQuery() != null
                || !("http".equals(uri.getScheme()) || "https".equals(uri.getScheme()))) {
            throw new InvalidCallException("The schema registry needs one URL, such as https://registry:8081.");
        }
        String plain = uri.getScheme() + "://" + uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort())
                + uri.getRawPath().replaceFirst("/$", "");
        return new SchemaRegistry(
                plain, uri.getUserInfo() == null ? null : basic(uri.getUserInfo()), Duration.ofMinutes(1));
    }

    /** The same registry with HTTP basic authentication. For Confluent Cloud, give an API key and its secret. */
    public SchemaRegistry basicAuth(String user, String password) {
        return new SchemaRegistry(url, basic(user + ":" + password), retryFor);
    }

    /** The URL, without credentials. */
    @Override
    public String toString() {
        return url;
    }

    /** Returns a copy that retries a failed request for this long. The default is a minute. */
    SchemaRegistry retryFor(Duration limit) {
        return new SchemaRegistry(url, authorization, limit);
    }

    /** The registry's answer for a schema id. Throws {@link BadInputException} if it has none. */
    Map<?, ?> schema(int id) {
        return get("/schemas/ids/" + id, "schema with the id " + id);
    }

    /** As {@link #schema}, for a schema that another refers to by subject and version. */
    Map<?, ?> version(String subject, long version) {
        String segment = URLEncoder.encode(subject, StandardCharsets.UTF_8).replace("+", "%20");
        return get(
                "/subjects/" + segment + "/versions/" + version + "?deleted=true",
                "version " + version + " of the subject \"" + subject + "\"");
    }

    private static String basic(String userAndPassword) {
        return "Basic " + Base64.getEncoder().encodeToString(userAndPassword.getBytes(StandardCharsets.UTF_8));
    }

    private Map<?, ?> get(String path, String what) {
        long deadline = System.nanoTime() + retryFor.toNanos();
        try {
            for (long pauseMillis = 50; ; pauseMillis = Math.min(2 * pauseMillis, 5000)) {
                try {
                    return ask(path, what);
                } catch (StorageException e) {
                    if (!e.isRetryable() || System.nanoTime() - deadline >= 0) {
                        throw e;
                    }
                }
                Thread.sleep(pauseMillis);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted while waiting for the schema registry.");
        }
    }

    private Map<?, ?> ask(String path, String what) throws InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .timeout(TIMEOUT)
                .header("Accept", "application/vnd.schemaregistry.v1+json, application/json");
        if (authorization != null) {
            request.header("Authorization", authorization);
        }
        HttpResponse<byte[]> response;
        try {
            response = Http.CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException e) {
            throw failure(what, "it cannot be reached (" + e + ")", e, true);
        }
        int status = response.statusCode();
        Map<?, ?> body = object(response.body());
        if (status == 200 && body.get("schema") instanceof String) {
            return body;
        }
        // Only the registry's own error codes mean that the schema does not exist. Any other 404 points to a wrong URL.
        if (status == 404 && body.get("error_code") instanceof Number code && NOT_FOUND.contains(code.intValue())) {
            throw new BadInputException("the registry at " + url + " has no " + what);
        }
        boolean isTransient = status == 408 || status == 429 || status >= 500;
        String advice = status == 401 || status == 403
                ? ". Give it a user and password that may read schemas, with basicAuth(...)"
                : isTransient ? "" : " and no schema. Check its URL";
        throw failure(what, "it answered with the status " + status + advice, null, isTransient);
    }

    private StorageException failure(String what, String reason, @Nullable Throwable cause, boolean retryable) {
        return new StorageException(
                "Could not get the " + what + " from the registry at " + url + ": " + reason + ".", cause, retryable);
    }

    private static Map<?, ?> object(byte[] json) {
        try {
            return Json.read(json) instanceof Map<?, ?> object ? object : Map.of();
        } catch (IOException e) {
            // The body may be a proxy's HTML page. The caller reports the status instead.
            return Map.of();
        }
    }
}
