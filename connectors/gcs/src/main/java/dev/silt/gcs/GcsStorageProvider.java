package dev.silt.gcs;

import dev.silt.table.credentials.CredentialSource;
import dev.silt.table.storage.Storage;
import dev.silt.table.storage.StorageProvider;
import java.util.Map;

/** Serves {@code gs://} locations. It loads none of the SDK until one is opened. */
public final class GcsStorageProvider implements StorageProvider {
    @Override
    public boolean supports(String scheme) {
        return scheme.equals("gs");
    }

    @Override
    public Storage open(String location, Map<String, String> options) {
        return GcsObjects.storage(location, options, null);
    }

    @Override
    public Storage open(String location, Map<String, String> options, CredentialSource credentials) {
        return GcsObjects.storage(location, options, credentials);
    }
}
