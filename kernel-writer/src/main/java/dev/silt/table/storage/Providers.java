package dev.silt.table.storage;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.credentials.CredentialSource;
import java.util.Map;
import java.util.ServiceLoader;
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
        StorageProvider provider = serving(scheme, ServiceLoader.load(StorageProvider.class, loader()));
        return credentials == null ? provider.open(folder, options) : provider.open(folder, options, credentials);
    }

    /**
     * The thread's class loader if it sees any provider, and otherwise Silt's own. In a Spring Boot jar, the threads of the common
     * pool see none of the application's classes.
     */
    private static ClassLoader loader() {
        ClassLoader ofThread = Thread.currentThread().getContextClassLoader();
        return ofThread != null && ofThread.getResource("META-INF/services/" + StorageProvider.class.getName()) != null
                ? ofThread
                : Providers.class.getClassLoader();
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
