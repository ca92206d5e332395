package dev.silt.kafka;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Internal;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.ingest.Appender;
import dev.silt.table.ingest.AppenderCounters;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.log.TableLog;
import dev.silt.table.model.TableMetadata;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Hands JSON messages to an appender, and bad ones to the dead-letter table first. One thread uses it. */
@Internal
public final class MessageWriter implements AutoCloseable {
    private final DeltaTable table;
    private final Appender appender;
    private final @Nullable DeadLetters deadLetters;

    public MessageWriter(AppenderBuilder options, @Nullable String deadLetterLocation) {
        table = options.table();
        appender = options.open();
        try {
            deadLetters = deadLetterLocation == null ? null : new DeadLetters(deadLetterLocation, table);
        } catch (RuntimeException e) {
            appender.close();
            throw e;
        }
    }

    public Appender appender() {
        return appender;
    }

    /**
     * Takes messages in the order of their offsets. Without a dead-letter table a bad one throws {@link BadRowException},
     * after those before it have been handed on.
     *
     * @param range null if the feed cannot be read again, so that its offsets are not worth storing
     */
    public CompletableFuture<Long> write(Feed feed, List<Message> messages, @Nullable OffsetRange range) {
        Decoded decoded = decode(messages);
        if (decoded.rejected.isEmpty()) {
            return append(decoded, range);
        }
        if (deadLetters != null) {
            deadLetters.store(feed, decoded.rejected);
            return append(decoded, range);
        }
        Decoded.Rejected bad = decoded.rejected.get(0);
        long offset = bad.message().offset();
        if (!decoded.rows.isEmpty()) {
            CompletableFuture<Long> before =
                    append(decoded, range == null ? null : new OffsetRange(range.source(), range.from(), offset));
            appender.flush();
            Outcomes.isStored(before);
        }
        throw new BadRowException(feed.placePrefix() + offset, bad.column(), bad.problem())
                .endWith(
                        "Ingestion stopped before this message. Name a dead-letter table (--dead-letters) to go past it.");
    }

    public IngestResult result() {
        AppenderCounters counters = appender.counters();
        return new IngestResult(
                counters.rows(),
                deadLetters == null ? 0 : deadLetters.stored(),
                counters.commits(),
                counters.version());
    }

    @Override
    public void close() {
        try (deadLetters) {
            appender.close();
        }
    }

    private Decoded decode(List<Message> messages) {
        TableLog log = table.log();
        TableMetadata known =
                Objects.requireNonNullElseGet(log.recent(), log::latest).metadata();
        Decoded decoded = new Decoded(messages, appender, deadLetters == null);
        // A column may just have been added for these messages.
        TableMetadata latest = decoded.rejected.isEmpty() ? known : log.latest().metadata();
        return latest.equals(known) ? decoded : new Decoded(messages, appender, deadLetters == null);
    }

    private CompletableFuture<Long> append(Decoded decoded, @Nullable OffsetRange range) {
        return range == null ? appender.append(decoded.rows) : appender.append(decoded.rows, range);
    }
}
