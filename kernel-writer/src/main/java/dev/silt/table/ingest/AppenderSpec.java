package dev.silt.table.ingest;

import dev.silt.columnar.Internal;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.masks.Masking;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of an appender, as {@code AppenderBuilder} collects them. It upserts if there are keys. */
@Internal
public record AppenderSpec(
        Duration maxDelay,
        long commitBytes,
        Duration retryFor,
        boolean mergeSchema,
        List<ColumnPath> keys,
        List<ColumnPath> sequence,
        @Nullable Expression deleteWhen,
        @Nullable UpsertRevision revision,
        Masking masking) {}
