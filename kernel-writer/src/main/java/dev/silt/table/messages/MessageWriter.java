package dev.silt.table.messages;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Errors;
import dev.silt.columnar.InvalidCallException;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.ingest.AppenderCounters;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.log.TableState;
import dev.silt.table.masks.MaskedErrors;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Stores messages and their offsets in one table. Bad messages go to the dead-letter table or callback before the
 * offset moves past them. One thread uses it, but any thread may read its counters.
 */
public final class MessageWriter implements AutoCloseable {
    private final MessageFormat format;
    private final MessageTable table;
    private final MessageAppender appender;

    /** The columns that the appender is asked to mask. The table may not exist yet. */
    private final Set<String> masks;

    private final @Nullable DeadLetters deadLetters;
    private final @Nullable BiConsumer<Message, BadRowException> onBad;

    /** By source, the offsets that were already dead letters when reading began or last went back. */
    private final Map<String, Set<Long>> deadLetterOffsets = new HashMap<>();

    /**
     * What has been stored so far.
     *
     * @param version the version of the last commit, or else the one at which the writer started; -1 with no table
     */
    public record Totals(long rows, long deadLetters, long commits, long version) {}

    /**
     * Opens the appender if the table exists, and creates the table of dead letters if one is named and it is missing.
     */
    public MessageWriter(AppenderBuilder options, MessageFormat format, MessageOptions settings) {
        this.format = format;
        onBad = settings.onBad;
        masks = Internals.spec(options).masking().asked().keySet();
        table = new MessageTable(options.table());
        appender = new MessageAppender(options, table, format, settings, onBad == null && settings.deadLetters == null);
        try {
            deadLetters = settings.deadLetters == null ? null : new DeadLetters(settings.deadLetters, options.table());
        } catch (RuntimeException e) {
            appender.close();
            throw e;
        }
    }

    /** The table, which may not exist yet. */
    public DeltaTable table() {
        return appender.table();
    }

    /** The table's newest version, or null while it is missing. */
    public @Nullable TableState latest() {
        return table.latest();
    }

    /** Whether rows have a table to go to. It makes no request. */
    public boolean isOpen() {
        return appender.isOpen();
    }

    /** Where to go on reading a source: the end of its last stored range, or else 0. */
    public long offset(String source) {
        deadLetterOffsets.remove(source);
        return table.offset(source);
    }

    /**
     * Moves offsets without rows, all in one commit. Returns false, and moves none, if one does not continue its
     * source.
     */
    public boolean move(List<OffsetRange> ranges) {
        return AppenderFutures.isStored(table.move(ranges));
    }

    /**
     * Takes messages in the order of their offsets. With nowhere to put it, a bad one throws {@link BadRowException},
     * after those before it have been stored. While the table is missing, a range without rows is only held in memory.
     *
     * @param range null if the feed cannot be read again, so that its offsets are not worth storing
     */
    public CompletableFuture<Long> write(Feed feed, List<Message> messages, @Nullable OffsetRange range) {
        Set<Long> letters = range == null || messages.isEmpty() ? Set.of() : deadLetterOffsets(feed, range);
        if (!letters.isEmpty() && !appender.isOpen()) {
            // Decode them even if all are dead letters already, since that creates the table, which a replay needs.
            appender.decode(
                    feed,
                    messages.stream()
                            .filter(message -> message.value() != null && !format.isCommand(feed, message))
                            .toList());
        }
        boolean takesTombstones = appender.takesTombstones();
        List<Message> waiting = new ArrayList<>(messages.size());
        OffsetRange rest = range;
        for (Message message : messages) {
            long offset = message.offset();
            if ((message.value() == null && !takesTombstones) || (!letters.isEmpty() && letters.contains(offset))) {
                continue;
            }
            if (!format.isCommand(feed, message)) {
                waiting.add(message);
                continue;
            }
            CompletableFuture<Long> before = store(feed, waiting, until(rest, offset));
            flush();
            CompletableFuture<Long> ran = AppenderFutures.isStored(before)
                    ? run(feed, message, until(from(rest, offset), offset + 1))
                    : before;
            flush();
            if (!AppenderFutures.isStored(ran)) {
                return ran;
            }
            waiting = new ArrayList<>();
            rest = from(rest, offset + 1);
        }
        return store(feed, waiting, rest);
    }

    /**
     * Stores the dead letters that now fit, once each, and removes them from their table.
     *
     * @param topics which letters to take; it is given null for those of standard input
     */
    public void replay(Predicate<@Nullable String> topics) {
        if (deadLetters == null) {
            throw new InvalidCallException("A replay needs the table of dead letters. Name it with deadLetters(...).");
        }
        if (latest() == null) {
            throw new InvalidCallException("There is no table at " + table().location()
                    + " to replay letters into. Create it, or ingest until it exists.");
        }
        if (MaskedErrors.applies(latest(), masks)) {
            throw new InvalidCallException(
                    "The dead letters of a masked table do not hold their messages, so they cannot be replayed. Send the messages again.");
        }
        appender.requireOrder();
        new Replay(deadLetters, this).run(topics);
    }

    /** Returns once all that was written has been stored or refused. */
    public void flush() {
        appender.flush();
    }

    /** The appender's counters, which are zero until it opens. */
    public AppenderCounters counters() {
        return appender.counters();
    }

    /** What has been stored so far. */
    public Totals totals() {
        AppenderCounters counters = counters();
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

    /** Closes every writer, and then throws the first failure, with the later ones suppressed. */
    public static void closeAll(Iterable<MessageWriter> writers) {
        RuntimeException first = null;
        for (MessageWriter writer : writers) {
            try {
                writer.close();
            } catch (RuntimeException e) {
                if (first == null) {
                    first = e;
                } else {
                    first.addSuppressed(e);
                }
            }
        }
        if (first != null) {
            throw first;
        }
    }

    /**
     * The offsets from this range on that are dead letters already, and must be skipped. An earlier run may have ended
     * between storing a dead letter and moving the offset past it. If that message were stored now, a replay would
     * store it a second time.
     */
    private Set<Long> deadLetterOffsets(Feed feed, OffsetRange range) {
        DeadLetters letters = deadLetters;
        if (letters == null) {
            return Set.of();
        }
        return deadLetterOffsets.computeIfAbsent(range.source(), source -> {
            Set<Long> offsets = letters.offsetsFrom(source, range.from());
            if (!offsets.isEmpty()) {
                LoggerFactory.getLogger(MessageWriter.class)
                        .warn(
                                "{}{}: from here on, messages that are dead letters already ({}) are left to a replay.",
                                feed.placePrefix(),
                                Collections.min(offsets),
                                offsets.size());
            }
            return offsets;
        });
    }

    private CompletableFuture<Long> store(Feed feed, List<Message> messages, @Nullable OffsetRange range) {
        DecodedMessages decoded = appender.decode(feed, messages);
        if (decoded.rejected().isEmpty() || setAside(feed, decoded.rejected())) {
            return appender.append(decoded.rows(), range);
        }
        DecodedMessages.Rejected bad = decoded.rejected().get(0);
        if (!decoded.rows().isEmpty()) {
            CompletableFuture<Long> before =
                    appender.append(decoded.rows(), until(range, bad.message().offset()));
            flush();
            AppenderFutures.isStored(before);
        }
        throw stoppedAt(feed, bad);
    }

    private CompletableFuture<Long> run(Feed feed, Message command, @Nullable OffsetRange range) {
        if (latest() != null) {
            try {
                return AppenderFutures.of(() -> {
                    format.run(feed, command, appender, range);
                    return table().snapshot().version();
                });
            } catch (BadInputException e) {
                DecodedMessages.Rejected bad = DecodedMessages.Rejected.of(command, e);
                if (!setAside(feed, List.of(bad))) {
                    throw stoppedAt(feed, bad);
                }
            }
        }
        return appender.append(List.of(), range);
    }

    /** False if there is nowhere to put bad messages. */
    private boolean setAside(Feed feed, List<DecodedMessages.Rejected> rejected) {
        TableState state = latest();
        if (deadLetters != null) {
            deadLetters.store(
                    feed,
                    MaskedErrors.applies(state, masks)
                            ? rejected.stream()
                                    .map(bad -> withoutValues(feed, bad, state))
                                    .toList()
                            : rejected);
        }
        if (onBad != null) {
            for (DecodedMessages.Rejected bad : rejected) {
                onBad.accept(bad.message(), error(feed, bad, state));
            }
        }
        return deadLetters != null || onBad != null;
    }

    /** A bad message with nothing but its place and time, and a reason that quotes nothing. */
    private DecodedMessages.Rejected withoutValues(
            Feed feed, DecodedMessages.Rejected bad, @Nullable TableState state) {
        Message place =
                new Message(bad.message().offset(), null, null, bad.message().timestamp(), List.of(), null);
        return DecodedMessages.Rejected.of(place, error(feed, bad, state));
    }

    private BadRowException error(Feed feed, DecodedMessages.Rejected bad, @Nullable TableState state) {
        return (BadRowException) MaskedErrors.hide(bad.error(feed), state, masks);
    }

    private RuntimeException stoppedAt(Feed feed, DecodedMessages.Rejected bad) {
        return Errors.endWith(
                error(feed, bad, latest()),
                "Ingestion stopped before this message. "
                        + (bad.problem().equals(UnknownFields.PROBLEM) ? "Add such fields with newFields(ADD). " : "")
                        + "Name a dead-letter table with deadLetters(...) to go past it.");
    }

    /** The part of a range before an offset, or null if that is empty. */
    private static @Nullable OffsetRange until(@Nullable OffsetRange range, long offset) {
        return range == null || offset <= range.from() ? null : new OffsetRange(range.source(), range.from(), offset);
    }

    /** The part of a range from an offset on, or null if that is empty. */
    private static @Nullable OffsetRange from(@Nullable OffsetRange range, long offset) {
        return range == null || offset >= range.to() ? null : new OffsetRange(range.source(), offset, range.to());
    }
}
