package dev.silt.table.catalog;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.credentials.CredentialSource;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The configuration that a {@link CatalogProvider} opens a catalog with. No message or {@code toString} shows a value,
 * since it may be a secret.
 *
 * @param name the first part of the names of its tables
 * @param settings the catalog's own settings, without {@code type} and the storage options
 * @param credentials the context's source of storage credentials, if it has one
 */
public record CatalogOptions(
        String name,
        Map<String, String> settings,
        Map<String, String> storageOptions,
        @Nullable CredentialSource credentials) {

    /**
     * Checks that there are no settings other than these.
     *
     * @throws InvalidCallException if there is another, such as a misspelt one
     */
    public void allowOnly(String... keys) {
        for (String key : settings.keySet()) {
            if (!List.of(keys).contains(key)) {
                throw new InvalidCallException("The catalog " + name + " has no setting " + key + ". It takes type, "
                        + Stream.of(keys).map(known -> known + ", ").collect(Collectors.joining())
                        + "and storage options that start with \"storage.\".");
            }
        }
    }

    /**
     * Returns the value of a mandatory setting.
     *
     * @throws InvalidCallException if it is missing or empty
     */
    public String require(String key) {
        String value = settings.getOrDefault(key, "");
        if (value.isEmpty()) {
            throw new InvalidCallException("The catalog " + name + " needs the setting " + key + ".");
        }
        return value;
    }

    @Override
    public String toString() {
        return name + " " + new TreeSet<>(settings.keySet());
    }
}
