package dev.silt.kafka;

import dev.silt.columnar.Internal;
import org.jspecify.annotations.Nullable;

/** One message of a {@link Feed}. */
@Internal
public record Message(long offset, byte @Nullable [] key, byte @Nullable [] value) {}
