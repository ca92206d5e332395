package dev.silt.table.model;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.Nullable;

/**
 * How far an application has written: a {@code txn} action.
 *
 * @param lastUpdated milliseconds since 1970
 */
@Internal
public record AppTransaction(
        String appId, long version, @Nullable Long lastUpdated) implements Action {}
