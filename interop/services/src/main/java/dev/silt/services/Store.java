package dev.silt.services;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** The object stores that tests run against, each with a bucket named {@code lake} and made-up credentials. */
public enum Store {
    S3("s3", "aws"),
    AZURE("az", "azure"),
    GCS("gs", "gcs");

    private final String scheme;
    private final String optionPrefix;

    Store(String scheme, String optionPrefix) {
        this.scheme = scheme;
        this.optionPrefix = optionPrefix;
    }

    /** The store's server, which is started on first use. */
    public Endpoint endpoint() {
        return switch (this) {
            case S3 -> Minio.endpoint();
            case AZURE -> Azurite.endpoint();
            case GCS -> FakeGcs.endpoint();
        };
    }

    /** A location that nothing uses yet. */
    public String newLocation() {
        return scheme + "://lake/" + UUID.randomUUID();
    }

    /**
     * Silt's storage options for the server or a proxy before it, with further keys and values in turn. A key without a dot,
     * such as {@code attempts}, gets the store's prefix.
     */
    public Map<String, String> options(Endpoint server, String... more) {
        Map<String, String> options = new HashMap<>(
                switch (this) {
                    case S3 -> server.options();
                    case AZURE -> Map.of("azure.connectionString", Azurite.connectionString(server));
                    case GCS -> Map.of("gcs.endpoint", server.url(), "gcs.accessToken", FakeGcs.TOKEN);
                });
        for (int i = 0; i < more.length; i += 2) {
            options.put(more[i].matches("[A-Za-z]+") ? optionPrefix + "." + more[i] : more[i], more[i + 1]);
        }
        return options;
    }

    /** Replaces the settings of every cloud in the environment of a process with those that lead delta-rs and Silt to this store. */
    public ProcessBuilder configure(ProcessBuilder process) {
        Map<String, String> environment = process.environment();
        environment.keySet().removeIf(name -> name.matches("(AZURE|GOOGLE)_.*"));
        if (this == AZURE) {
            environment.putAll(Map.of(
                    "AZURE_STORAGE_CONNECTION_STRING",
                    Azurite.connectionString(endpoint()),
                    "AZURE_STORAGE_ACCOUNT_NAME",
                    Azurite.ACCOUNT,
                    "AZURE_STORAGE_ACCOUNT_KEY",
                    Azurite.KEY,
                    "AZURE_STORAGE_ENDPOINT",
                    Azurite.url(endpoint()),
                    "AZURE_ALLOW_HTTP",
                    "true"));
        }
        return endpoint().configure(process);
    }

    /** The store whose protocol a request speaks. */
    static Store of(Head request) {
        if (!request.header("x-ms-version").isEmpty()) {
            return AZURE;
        }
        return request.target().matches("(/[a-z]+)?/storage/v1.*") ? GCS : S3;
    }
}
