package dev.silt.table.model;

/** The configuration that one feature or application keeps in the log, or its removal. */
public record DomainMetadata(String domain, String configuration, boolean removed) implements Action {}
