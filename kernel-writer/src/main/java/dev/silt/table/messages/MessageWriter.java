package dev.silt.table.messages;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Errors;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.ingest.Appender;
import dev.silt.table.ingest.AppenderCounters;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.log.TableLog;
import dev.silt.table.model.TableMetadata;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Hands messages to an appender, and bad ones to the dead-letter table first. One thread uses it. */
public final class MessageWriter implements AutoCloseable {
    private final DeltaTable table;
    private final MessageFormat format;
    private final Appender appender;
    private final @Nullable DeadLetters deadLetters;

    /**
     * What has been stored so far.
     *
     * @param version the version of the last commit, or else the one at which the writer started
     */
    public record Totals(long rows, long deadLetters, long commits, long version) {}

    /** Opens the appender, and creates the table of dead letters if one is named and it is missing. */
    public MessageWriter(AppenderBuilder options, MessageFormat format, @Nullable String deadLetterLocation) {
        this.format = format;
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
        if (decoded.rejected().isEmpty()) {
            return append(decoded, range);
        }
        if (deadLetters != null) {
            deadLetters.store(feed, decoded.rejected());
            return append(decoded, range);
        }
        Decoded.Rejected bad = decoded.rejected().get(0);
        long offset = bad.message().offset();
        if (!decoded.rows().isEmpty()) {
            CompletableFuture<Long> before =
                    append(decoded, range == null ? null : new OffsetRange(range.source(), range.from(), offset));
            appender.flush();
            Outcomes.isStored(before);
        }
        throw Errors.endWith(
                new BadRowException(feed.placePrefix() + offset, bad.column(), bad.problem()),
                "Ingestion stopped before this message. Name a dead-letter table with deadLetters(...) to go past it.");
    }

    public Totals totals() {
        AppenderCounters counters = appender.counters();
        return new Totals(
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
        TableLog log = Internals.log(table);
        TableMetadata known =
                Objects.requireNonNullElseGet(log.recent(), log::latest).metadata();
        Decoded decoded = new Decoded(messages, format, appender, deadLetters == null);
        // A column may just have been added for these messages.
        TableMetadata latest =
                decoded.rejected().isEmpty() ? known : log.latest().metadata();
        return latest.equals(known) ? decoded : new Decoded(messages, format, appender, deadLetters == null);
    }

    private CompletableFuture<Long> append(Decoded decoded, @Nullable OffsetRange range) {
        return range == null ? appender.append(decoded.rows()) : appender.append(decoded.rows(), range);
    }
}
