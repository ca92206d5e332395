package dev.silt.table.storage;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.credentials.CredentialSource;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Picks the storage for a location by its scheme. */
final class Providers {
    private Providers() {}

    static Storage open(String location, Map<String, String> options, @Nullable CredentialSource credentials) {
        if (location.isBlank()) {
            throw new InvalidCallException("A table's location cannot be empty.");
        }
        String scheme = FilePaths.scheme(location);
        if (scheme == null) {
            return new LocalStorage(location);
        }
        if (scheme.equals("file")) {
            return new LocalStorage(FilePaths.decode(location));
        }
        int end = location.length();
        while (location.charAt(end - 1) == '/') {
            end--;
        }
        String folder = location.substring(0, end);
        StorageProvider provider = serving(scheme, Connectors.providing(StorageProvider.class));
        return credentials == null ? provider.open(folder, options) : provider.open(folder, options, credentials);
    }

    static StorageProvider serving(String scheme, Iterable<StorageProvider> providers) {
        StorageProvider lastResort = null;
        for (StorageProvider provider : providers) {
            if (provider.supports(scheme)) {
                if (!provider.isLastResort()) {
                    return provider;
                }
                lastResort = provider;
            }
        }
        if (lastResort != null) {
            return lastResort;
        }
        String artifact = switch (scheme) {
            case "s3" -> "silt-aws";
            case "abfs", "abfss", "az" -> "silt-azure";
            case "gs" -> "silt-gcs";
            default -> "silt-hadoop";
        };
        throw new InvalidCallException(
                "Silt has no storage for " + scheme + ":// locations. Add dev.silt:" + artifact + " to the classpath.");
    }
}
