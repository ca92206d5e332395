package dev.silt.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** An answer that a {@link FaultyProxy} gives in place of the store's, in the words of that store. */
record Reply(int status, String code, String type, String body) {
    /** The error for a fault that is not passed on to the store. */
    static Reply refusing(Head request, Fault fault) {
        return switch (Store.of(request)) {
            case S3 ->
                switch (fault) {
                    case CONFLICT -> xml(409, "ConditionalRequestConflict");
                    case SLOW_DOWN -> xml(503, "SlowDown");
                    case DENY -> xml(403, "AccessDenied");
                    case EXPIRED -> xml(400, "ExpiredToken");
                    case OTHER_REGION -> xml(301, "PermanentRedirect");
                    default -> xml(500, "InternalError");
                };
            case AZURE ->
                switch (fault) {
                    case SLOW_DOWN -> xml(503, "ServerBusy");
                    case DENY -> xml(403, "AuthorizationPermissionMismatch");
                    case EXPIRED -> xml(403, "AuthenticationFailed");
                    default -> xml(500, "InternalError");
                };
            case GCS ->
                switch (fault) {
                    case SLOW_DOWN -> json(429, "rateLimitExceeded");
                    case DENY -> json(403, "forbidden");
                    case EXPIRED -> json(401, "authError");
                    default -> json(500, "backendError");
                };
        };
    }

    /** The answer to a put that succeeded. */
    static Reply accepting(Head request) {
        Store store = Store.of(request);
        return new Reply(
                store == Store.AZURE ? 201 : 200,
                "OK",
                "application/json",
                store == Store.GCS ? "{\"generation\":\"1\"}" : "");
    }

    void send(Head request, OutputStream toClient) throws IOException {
        byte[] content = request.method().equals("HEAD") ? new byte[0] : body.getBytes(UTF_8);
        toClient.write(new Head(List.of(
                        "HTTP/1.1 " + status + " " + code,
                        "Connection: close",
                        "ETag: \"0\"",
                        "x-amz-bucket-region: " + (status == 301 ? "eu-north-1" : Endpoint.REGION),
                        "x-ms-error-code: " + code,
                        "x-ms-request-server-encrypted: true",
                        "Content-Type: " + type,
                        "Content-Length: " + content.length))
                .bytes());
        toClient.write(content);
    }

    private static Reply xml(int status, String code) {
        return new Reply(
                status, code, "application/xml", "<Error><Code>" + code + "</Code><Message>Injected</Message></Error>");
    }

    private static Reply json(int status, String reason) {
        return new Reply(status, reason, "application/json", FakeGcs.error(status, reason, "Injected"));
    }
}
