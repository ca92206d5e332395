package dev.silt.gcs;

import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.storage.Storage;
import com.google.api.services.storage.StorageScopes;
import com.google.auth.Credentials;
import com.google.auth.Retryable;
import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.OAuth2Credentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.ServiceFailure;
import dev.silt.columnar.ServiceFailure.Kind;
import dev.silt.table.credentials.StorageCredentials.GoogleToken;
import dev.silt.table.storage.object.RenewedCredentials;
import dev.silt.table.storage.object.SharedClients;
import dev.silt.table.storage.object.StoreOptions;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The HTTP connections and credentials for GCS. Tables with the same options share them. */
final class Connection {
    private static final SharedClients<StoreOptions, Connection> SHARED = new SharedClients<>(Connection::new);
    private static final URI GOOGLE = URI.create(Storage.DEFAULT_ROOT_URL);

    final StoreOptions options;
    private final URI endpoint;
    private final HttpTransport transport;
    private final int timeoutMillis;
    private @Nullable Credentials signIn;

    private Connection(StoreOptions options) {
        this.options = options;
        URI chosen = options.endpoint("gcs.endpoint");
        endpoint = chosen == null ? GOOGLE : chosen;
        timeoutMillis = (int) options.timeout().toMillis();
        String keyFile = options.get("gcs.keyFile");
        String token = options.get("gcs.accessToken");
        if (keyFile != null && token != null) {
            throw new InvalidCallException("Give only one of the storage options gcs.accessToken and gcs.keyFile.");
        } else if (keyFile != null) {
            signIn = serviceAccount(keyFile);
        } else if (token != null) {
            signIn = OAuth2Credentials.create(
                    AccessToken.newBuilder().setTokenValue(token).build());
        }
        transport = Transport.create(options);
    }

    static Connection of(Map<String, String> options) {
        return SHARED.get(StoreOptions.of(
                options, "gcs", "gcs|gs|google", "gcs.accessToken", "gcs.endpoint", "gcs.keyFile", "gcs.userProject"));
    }

    boolean isGoogles() {
        return String.valueOf(endpoint.getHost()).endsWith(".googleapis.com");
    }

    /** A client for one table. It signs with the table's own credentials if it has any. */
    Storage newClient(@Nullable RenewedCredentials<GoogleToken> credentials) {
        return new Storage.Builder(
                        transport, GsonFactory.getDefaultInstance(), request -> prepare(request, credentials))
                .setRootUrl(endpoint.toString())
                .setApplicationName("Silt")
                .build();
    }

    private void prepare(HttpRequest request, @Nullable RenewedCredentials<GoogleToken> credentials)
            throws IOException {
        // The client's retries are off. ObjectStorage retries, because it must know the outcome of each attempt at a
        // commit.
        request.setNumberOfRetries(0)
                .setFollowRedirects(false)
                .setConnectTimeout(timeoutMillis)
                .setReadTimeout(timeoutMillis)
                .setLoggingEnabled(false);
        // Ask for no compression, since the client mistakes a gzip reply that is cut off in its first bytes for an
        // empty one.
        request.getHeaders().setAcceptEncoding("identity");
        if (credentials != null) {
            request.getHeaders()
                    .setAuthorization("Bearer " + credentials.current().token());
        } else {
            signedHeaders().forEach((name, values) -> request.getHeaders().set(name, new ArrayList<>(values)));
        }
        String payer = options.get("gcs.userProject");
        if (payer != null) {
            request.getHeaders().set("x-goog-user-project", payer);
        }
    }

    private Map<String, List<String>> signedHeaders() throws ServiceFailure {
        Credentials credentials = signIn();
        try {
            return credentials.getRequestMetadata(endpoint);
        } catch (IOException e) {
            boolean rejected = e instanceof Retryable failure && !failure.isRetryable();
            throw new ServiceFailure(
                    rejected ? Kind.REFUSED : Kind.OUTAGE, "Google gave no access token (" + e.getMessage() + ")", e);
        }
    }

    /** The default credentials are looked for only once a request needs them, since that may ask the metadata server. */
    private synchronized Credentials signIn() throws ServiceFailure {
        if (signIn == null) {
            try {
                signIn = GoogleCredentials.getApplicationDefault().createScoped(StorageScopes.DEVSTORAGE_READ_WRITE);
            } catch (IOException e) {
                throw new ServiceFailure(
                        Kind.REFUSED,
                        "no Google credentials were found; set GOOGLE_APPLICATION_CREDENTIALS, run gcloud auth application-default"
                                + " login, or run with a service account",
                        e);
            }
        }
        return signIn;
    }

    private static GoogleCredentials serviceAccount(String keyFile) {
        try (InputStream json = Files.newInputStream(Path.of(keyFile))) {
            return ServiceAccountCredentials.fromStream(json).createScoped(StorageScopes.DEVSTORAGE_READ_WRITE);
        } catch (IOException | RuntimeException mayQuoteTheKey) {
            throw StoreOptions.invalid(
                    "gcs.keyFile", "the path of a readable file with a service account's key in JSON");
        }
    }
}
