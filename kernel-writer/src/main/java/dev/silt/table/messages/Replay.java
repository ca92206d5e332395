package dev.silt.table.messages;

import dev.silt.table.ingest.OffsetRange;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Replays dead letters into their destination table, exactly once.
 *
 * <p>A source's dead letters are read as a feed of their own, named as that source's next replay attempt. So their rows
 * are committed with an offset like any others, and a message that is still bad becomes a dead letter of the new
 * attempt. The original dead letters below that offset are then redundant, and are deleted.
 */
record Replay(DeadLetters letters, MessageWriter writer) {
    /** The name of an attempt is stored in tables, so its form must never change. */
    private static final Pattern ATTEMPT = Pattern.compile("silt\\.replay:(\\d{1,9}):(.*)", Pattern.DOTALL);

    /** Standard input without a name is a new source on each run, and stores no offset. */
    private static final Pattern UNNAMED =
            Pattern.compile(Pattern.quote(Feed.LINES) + "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private static final long BYTES_AT_ONCE = 4 << 20;
    private static final long BYTES_PER_LETTER = 256;

    /** Later attempts go first, so that a letter which fails again is not tried twice in one run. */
    void run(Predicate<@Nullable String> topics) {
        letters.feeds().stream()
                .filter(feed -> topics.test(feed.topic()))
                .sorted(Comparator.comparingInt((Feed feed) -> attempt(feed.source()))
                        .reversed())
                .forEach(this::replay);
    }

    private void replay(Feed feed) {
        String source = feed.source();
        // More letters can still come at and above a source's offset, so it is read before they are listed.
        long stored = writer.offset(source);
        long end = stored == 0 && UNNAMED.matcher(source).matches() ? Long.MAX_VALUE : stored;
        NavigableMap<Long, Long> sizes = letters.sizes(source, end);
        Feed next = new Feed(nextAttempt(source), feed.placePrefix(), feed.topic(), feed.partition());
        long from = writer.offset(next.source());
        while (sizes.ceilingKey(from) != null) {
            long to = endOfPart(sizes.tailMap(from, true));
            List<Message> messages = letters.read(source, from, to);
            CompletableFuture<Long> durable = writer.write(next, messages, new OffsetRange(next.source(), from, to));
            writer.flush();
            // If it is refused, another replay is ahead of this one.
            from = AppenderFutures.isStored(durable) ? to : writer.offset(next.source());
        }
        letters.deleteBefore(source, from);
    }

    private static long endOfPart(NavigableMap<Long, Long> sizes) {
        long bytes = 0;
        for (var letter : sizes.entrySet()) {
            bytes += BYTES_PER_LETTER + letter.getValue();
            if (bytes >= BYTES_AT_ONCE) {
                return letter.getKey() + 1;
            }
        }
        return sizes.lastKey() + 1;
    }

    private static int attempt(String source) {
        Matcher replayed = ATTEMPT.matcher(source);
        return replayed.matches() ? Integer.parseInt(replayed.group(1)) : 0;
    }

    private static String nextAttempt(String source) {
        Matcher replayed = ATTEMPT.matcher(source);
        return "silt.replay:" + (attempt(source) + 1) + ":" + (replayed.matches() ? replayed.group(2) : source);
    }
}
