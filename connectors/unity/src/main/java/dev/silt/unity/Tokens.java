package dev.silt.unity;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.table.catalog.CatalogOptions;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The bearer token of a catalog: a fixed one, one from OAuth's client credentials, or none. Safe for many threads. */
final class Tokens {
    private static final Duration MARGIN = Duration.ofMinutes(1);
    private static final long USUAL_LIFE_SECONDS = 3600;

    private final String catalog;
    private final @Nullable URI issuer;
    private final String clientSecret;
    private final String basic;
    private String token;
    private Instant renewal = Instant.MIN;

    Tokens(CatalogOptions options, String server) {
        catalog = options.name();
        token = options.settings().getOrDefault("token", "");
        if (Stream.of("client-id", "client-secret", "token-uri").noneMatch(options.settings()::containsKey)) {
            issuer = null;
            clientSecret = "";
            basic = "";
            if (!token.isEmpty() && !fitsHeader(token)) {
                throw new InvalidCallException(
                        "The token of the catalog " + catalog + " has a space or a character that no token has.");
            }
        } else if (!token.isEmpty()) {
            throw new InvalidCallException(
                    "The catalog " + catalog + " takes a token, or a client-id and client-secret, but not both.");
        } else {
            issuer = URI.create(
                    options.settings().containsKey("token-uri")
                            ? UnityClient.address(options, "token-uri")
                            : server + "/oidc/v1/token");
            clientSecret = options.require("client-secret");
            String pair = UnityClient.encode(options.require("client-id")) + ":" + UnityClient.encode(clientSecret);
            basic = Base64.getEncoder().encodeToString(pair.getBytes(StandardCharsets.UTF_8));
        }
    }

    /**
     * Returns the token to send, or an empty string if none is configured. Throws {@link StorageException} if fetching
     * one fails.
     */
    synchronized String current() {
        if (issuer != null && !Instant.now().isBefore(renewal)) {
            fetch(issuer);
        }
        return token;
    }

    /** Records that the server has rejected a token, and returns whether a new one can be fetched. */
    synchronized boolean rejected(String used) {
        if (token.equals(used)) {
            renewal = Instant.MIN;
        }
        return issuer != null;
    }

    /** Masks any secret that a server's message repeats. */
    synchronized String hide(String text) {
        String hidden = text;
        for (String secret : List.of(token, clientSecret, basic)) {
            hidden = secret.isEmpty() ? hidden : hidden.replace(secret, "***");
        }
        return hidden;
    }

    private void fetch(URI from) {
        String action = "get a token for the catalog " + catalog + " from " + from;
        Reply reply;
        try {
            reply = Reply.to(HttpRequest.newBuilder(from)
                    .header("Authorization", "Basic " + basic)
                    .header("Content-Type", "application/x-www-form-urlencoded")
                    .POST(HttpRequest.BodyPublishers.ofString("grant_type=client_credentials&scope=all-apis")));
        } catch (IOException e) {
            throw UnityClient.unreachable(action, e);
        }
        String fetched = reply.body().text("access_token");
        if (!reply.isOk() || !fitsHeader(fetched)) {
            throw new StorageException(
                    "Could not " + action + ": it answered " + reply.status()
                            + " without one. Check the settings client-id, client-secret and token-uri.",
                    null,
                    reply.isRetryable());
        }
        Duration life = Duration.ofSeconds(reply.body().number("expires_in", USUAL_LIFE_SECONDS));
        token = fetched;
        renewal =
                Instant.now().plus(life.compareTo(MARGIN.multipliedBy(2)) > 0 ? life.minus(MARGIN) : life.dividedBy(2));
    }

    /** Whether a token is valid in a header. The HTTP client would reject any other with an error that quotes it. */
    private static boolean fitsHeader(String token) {
        return token.matches("[!-~]+");
    }
}
