package dev.silt.table.storage;

import dev.silt.columnar.InvalidCallException;
import java.util.Map;
import java.util.ServiceLoader;

/** Picks the storage for a location by its scheme. */
final class Providers {
    private Providers() {}

    static Storage open(String location, Map<String, String> options) {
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
        for (StorageProvider provider : ServiceLoader.load(StorageProvider.class)) {
            if (provider.supports(scheme)) {
                return provider.open(location.substring(0, end), options);
            }
        }
        throw new InvalidCallException("Silt has no storage for " + scheme + ":// locations. Add dev.silt:"
                + (scheme.equals("s3") ? "silt-aws" : "silt-hadoop") + " to the classpath.");
    }
}
