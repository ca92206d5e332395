package dev.silt.table.credentials;

import java.time.Instant;

/** Credentials that an object store accepts until they expire. {@code toString} shows no secret. */
public sealed interface StorageCredentials {
    /** When the store stops accepting them, or {@link Instant#MAX} if that is not known. */
    Instant expiry();

    /** Keys for {@code s3://}. The session token is empty for keys that have none. */
    record Aws(String accessKeyId, String secretAccessKey, String sessionToken, Instant expiry)
            implements StorageCredentials {
        @Override
        public String toString() {
            return "AWS keys that expire at " + expiry;
        }
    }

    /**
     * A shared access signature for {@code abfss://}, {@code abfs://} and {@code az://}, as the text of a URL's query.
     */
    record AzureSas(String token, Instant expiry) implements StorageCredentials {
        @Override
        public String toString() {
            return "an Azure shared access signature that expires at " + expiry;
        }
    }

    /** An OAuth 2 access token for {@code gs://}. */
    record GoogleToken(String token, Instant expiry) implements StorageCredentials {
        @Override
        public String toString() {
            return "a Google access token that expires at " + expiry;
        }
    }
}
