package dev.silt.table.storage;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.table.credentials.CredentialSource;
import java.util.Map;

/** Supplies {@link Storage} for URI schemes. Found through {@link java.util.ServiceLoader}. */
public interface StorageProvider {
    /** Whether this provider serves a scheme, which is given in lower case. */
    boolean supports(String scheme);

    /** Opens the storage of the table at a location, which has no final slash and need not exist. */
    Storage open(String location, Map<String, String> options);

    /** Like {@link #open(String, Map)}, with every request signed by credentials from the source. */
    default Storage open(String location, Map<String, String> options, CredentialSource credentials) {
        throw new UnsupportedFeatureException("The storage of " + location + " cannot use a CredentialSource."
                + " Those of silt-aws, silt-azure and silt-gcs can.");
    }

    /** Whether this provider is used only for the schemes that no other provider serves. */
    default boolean isLastResort() {
        return false;
    }
}
