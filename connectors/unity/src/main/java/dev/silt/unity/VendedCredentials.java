package dev.silt.unity;

import dev.silt.columnar.StorageException;
import dev.silt.table.credentials.StorageCredentials;
import dev.silt.table.model.Json;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;

/** Gets storage credentials from the catalog. */
final class VendedCredentials {
    private VendedCredentials() {}

    /**
     * Gets write credentials for a table, or read credentials if the catalog refuses those. {@code path} is the API
     * path of the table or staging table.
     */
    static StorageCredentials ofTable(TableEndpoints table, String path, String location) {
        String action = "get storage credentials for " + table;
        Reply reply = table.client().call(action, "GET", path + "/credentials?operation=READ_WRITE", null);
        if (reply.status() == 403) {
            reply = table.client().call(action, "GET", path + "/credentials?operation=READ", null);
        }
        if (!reply.isOk()) {
            throw table.client().failure(action, reply);
        }
        JsonObject chosen = reply.body().objects("storage-credentials").stream()
                .filter(credential -> (location + "/").startsWith(credential.text("prefix")))
                .max(Comparator.comparingInt(
                        credential -> credential.text("prefix").length()))
                .orElseThrow(() -> new StorageException(
                        "Unity Catalog gave no credentials for " + location + ". If " + table
                                + " has moved, open it again.",
                        null,
                        false));
        JsonObject config = chosen.object("config");
        Instant expiry = expiry(chosen, "expiration-time-ms");
        return token(config.text("azure.sas-token"), config.text("gcs.oauth-token"), expiry)
                .orElseGet(() -> new StorageCredentials.Aws(
                        config.required("s3.access-key-id"),
                        config.required("s3.secret-access-key"),
                        config.text("s3.session-token"),
                        expiry));
    }

    /** For an external table that has no name yet. The open-source server has this only in its general API. */
    static StorageCredentials ofNewTable(TableEndpoints table, String location) {
        JsonObject reply = table.client()
                .require(
                        "get storage credentials for " + location,
                        "POST",
                        "/temporary-path-credentials",
                        Json.object("url", location, "operation", "PATH_CREATE_TABLE"));
        JsonObject aws = reply.object("aws_temp_credentials");
        Instant expiry = expiry(reply, "expiration_time");
        return token(
                        reply.object("azure_user_delegation_sas").text("sas_token"),
                        reply.object("gcp_oauth_token").text("oauth_token"),
                        expiry)
                .orElseGet(() -> new StorageCredentials.Aws(
                        aws.required("access_key_id"),
                        aws.required("secret_access_key"),
                        aws.text("session_token"),
                        expiry));
    }

    private static Optional<StorageCredentials> token(String azure, String google, Instant expiry) {
        if (!azure.isEmpty()) {
            return Optional.of(new StorageCredentials.AzureSas(azure, expiry));
        }
        return google.isEmpty() ? Optional.empty() : Optional.of(new StorageCredentials.GoogleToken(google, expiry));
    }

    private static Instant expiry(JsonObject credential, String field) {
        long millis = credential.number(field, 0);
        return millis == 0 ? Instant.MAX : Instant.ofEpochMilli(millis);
    }
}
