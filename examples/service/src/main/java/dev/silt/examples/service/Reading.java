package dev.silt.examples.service;

import dev.silt.columnar.DeltaColumn;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An element of a request's JSON array, and a row of the table. */
public record Reading(
        @DeltaColumn(nullable = false) String id,
        @DeltaColumn(nullable = false) Instant time,
        @Nullable String sensor,
        @Nullable Double value) {}
