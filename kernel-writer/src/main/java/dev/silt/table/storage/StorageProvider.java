package dev.silt.table.storage;

import java.util.Map;

/** Supplies {@link Storage} for URI schemes. Found through {@link java.util.ServiceLoader}. */
public interface StorageProvider {
    /** Whether this provider serves a scheme, which is given in lower case. */
    boolean supports(String scheme);

    /** Opens the storage of the table at a location, which has no final slash and need not exist. */
    Storage open(String location, Map<String, String> options);
}
