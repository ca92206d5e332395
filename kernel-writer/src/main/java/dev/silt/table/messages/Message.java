package dev.silt.table.messages;

import org.jspecify.annotations.Nullable;

/** One message of a {@link Feed}. */
public record Message(long offset, byte @Nullable [] key, byte @Nullable [] value) {}
