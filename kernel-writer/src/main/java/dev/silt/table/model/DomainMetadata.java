package dev.silt.table.model;

import dev.silt.columnar.Internal;

/**
 * A {@code domainMetadata} action: the configuration that one feature or application keeps in the log, or its removal.
 */
@Internal
public record DomainMetadata(String domain, String configuration, boolean removed) implements Action {}
