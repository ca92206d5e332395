package dev.silt.azure;

import dev.silt.table.credentials.CredentialSource;
import dev.silt.table.storage.Storage;
import dev.silt.table.storage.StorageProvider;
import java.util.Map;

/** Serves {@code abfss://}, {@code abfs://} and {@code az://} locations. It loads none of the SDK until one is opened. */
public final class AzureStorageProvider implements StorageProvider {
    @Override
    public boolean supports(String scheme) {
        return scheme.equals("abfss") || scheme.equals("abfs") || scheme.equals("az");
    }

    @Override
    public Storage open(String location, Map<String, String> options) {
        return Blobs.storage(location, options, null);
    }

    @Override
    public Storage open(String location, Map<String, String> options, CredentialSource credentials) {
        return Blobs.storage(location, options, credentials);
    }
}
