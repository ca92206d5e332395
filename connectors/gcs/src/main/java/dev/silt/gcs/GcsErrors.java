package dev.silt.gcs;

import com.google.api.client.googleapis.json.GoogleJsonError;
import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.HttpResponseException;
import dev.silt.columnar.ServiceFailure;
import dev.silt.columnar.ServiceFailure.Kind;
import dev.silt.table.storage.BucketLocation;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/**
 * Translates the exceptions of Google's client into messages with a cause and a remedy, and decides which are
 * retryable.
 */
final class GcsErrors {
    static final int NOT_FOUND = 404;
    private static final int UNAUTHORIZED = 401;
    private static final int FORBIDDEN = 403;

    /** One attempt at a request. */
    interface Request<T extends @Nullable Object> {
        T send() throws IOException;
    }

    private GcsErrors() {}

    /**
     * Sends a request about an object. A 404 means that the object is missing, and throws {@link NoSuchFileException}.
     */
    static <T extends @Nullable Object> T about(BucketLocation object, Request<T> request) throws IOException {
        return send(object, request);
    }

    /** Sends a request for which a 404 means that the bucket is missing. */
    static <T extends @Nullable Object> T inBucket(Request<T> request) throws IOException {
        return send(null, request);
    }

    /** The reason for an error reply, to follow "Could not ...: ". */
    static ServiceFailure explain(int status, @Nullable GoogleJsonError error) {
        String said = status
                + (error == null || error.getMessage() == null
                        ? ""
                        : ": " + error.getMessage().replaceFirst("\\.$", ""));
        // Google's APIs can report a rate limit as 403.
        boolean throttled = error != null
                && error.getErrors() != null
                && error.getErrors().stream()
                        .anyMatch(one -> String.valueOf(one.getReason()).matches("(userR|r)ateLimitExceeded"));
        String reason = switch (throttled ? 0 : status) {
            case UNAUTHORIZED -> "the access token is wrong or has expired (" + said + ")";
            case FORBIDDEN -> "access was denied (" + said + ")";
            case NOT_FOUND -> "the bucket does not exist (" + status + ")";
            default -> "the service answered " + said;
        };
        // The client's exception is left out because it quotes the URL, and the URL of a resumable upload acts as a
        // credential.
        return new ServiceFailure(throttled ? Kind.THROTTLED : Kind.of(status), reason, null);
    }

    private static <T extends @Nullable Object> T send(@Nullable BucketLocation object, Request<T> request)
            throws IOException {
        try {
            return request.send();
        } catch (HttpResponseException e) {
            if (e.getStatusCode() == NOT_FOUND && object != null) {
                throw new NoSuchFileException(object.toString());
            }
            throw explain(e.getStatusCode(), e instanceof GoogleJsonResponseException json ? json.getDetails() : null);
        } catch (ServiceFailure e) {
            throw e;
        } catch (IOException | IllegalArgumentException e) {
            // The JSON parser reports a truncated reply as an IllegalArgumentException.
            throw ServiceFailure.unanswered(e);
        }
    }
}
