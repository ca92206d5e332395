package dev.silt.unity;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.silt.table.model.Json;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Objects;

/**
 * An HTTP reply from Unity Catalog or its token endpoint.
 *
 * @param retryAfter the value of the {@code Retry-After} header, or zero
 */
record Reply(int status, JsonObject body, Duration retryAfter) {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** It follows no redirect, so a token goes to no other server than the one that was named. */
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();

    /** Sends a request once. */
    static Reply to(HttpRequest.Builder request) throws IOException {
        String version = Objects.requireNonNullElse(Reply.class.getPackage().getImplementationVersion(), "development");
        HttpResponse<byte[]> response;
        try {
            response = HTTP.send(
                    request.setHeader("User-Agent", "Silt/" + version)
                            .timeout(TIMEOUT)
                            .build(),
                    HttpResponse.BodyHandlers.ofByteArray());
        } catch (InterruptedException e) {
            throw interrupted();
        }
        String seconds = response.headers().firstValue("Retry-After").orElse("");
        Duration retryAfter = Duration.ofSeconds(seconds.matches("\\d{1,9}") ? Long.parseLong(seconds) : 0);
        try {
            return new Reply(response.statusCode(), new JsonObject(Json.read(response.body())), retryAfter);
        } catch (JsonProcessingException notJson) {
            // Probably a gateway's error page. The parser's message is dropped, since the page may repeat the request's
            // secrets.
            return new Reply(response.statusCode(), new JsonObject(null), retryAfter);
        }
    }

    static InterruptedIOException interrupted() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("the request was interrupted");
    }

    boolean isOk() {
        return status / 100 == 2;
    }

    /** Whether the server failed or is overloaded, so that the same request may succeed later. */
    boolean isRetryable() {
        return status == 408 || status == 429 || (status >= 500 && status != 501);
    }

    /** The error's type, from the Delta API's error format or the general API's. */
    String errorType() {
        return body.object("error").text("type") + body.text("error_code");
    }

    /** Whether the catalog itself says that something is missing. A bare 404 comes from a wrong address or an old server. */
    boolean isMissing() {
        return status == 404 && !errorType().isEmpty();
    }

    String errorMessage() {
        return body.object("error").text("message") + body.text("message");
    }
}
