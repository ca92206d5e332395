package dev.silt.cli;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.compaction.health.Figures;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.messages.AppenderFutures;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.Message;
import dev.silt.table.messages.MessageWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.ClosedByInterruptException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Sends the lines of a stream to a {@link MessageWriter} as they arrive. A line's number is its message's offset. */
final class LineFeed {
    /** Half the limit for a file's row, since a line is held twice more: in this buffer and as a message. */
    private static final int MOST_LINE_BYTES = Math.min(Limits.VALUE_BYTES, HeapLimit.ROW_BYTES / 2);

    private final InputStream in;
    private final MessageWriter writer;
    private final Feed feed;
    private final boolean resumes;
    private final Deque<CompletableFuture<Long>> sent = new ArrayDeque<>();

    private byte[] buffer = new byte[1 << 20];
    private int filled;
    private long nextLine = 1;
    /** The line number that the table will have as its offset, once everything that was sent is committed. */
    private long offset;
    /** The source name under which the table stores the fingerprint of a named stream's first line, as an offset. */
    private final String firstLineSource;

    private long storedFingerprint;
    /** The fingerprint of this stream's first non-blank line, or 0 until that is read. */
    private long fingerprint;

    /** With a {@code name}, a run resumes after the stored lines, so its stream must start with those same lines. */
    LineFeed(InputStream in, @Nullable String name, MessageWriter writer) {
        this.in = in;
        this.writer = writer;
        this.resumes = name != null;
        // The source name is stored in tables, so its format must never change.
        this.feed = new Feed(Feed.LINES + (resumes ? name : UUID.randomUUID()), "standard input line ", null, null);
        this.offset = resumes ? writer.offset(feed.source()) : 0;
        this.firstLineSource = "silt.firstLine:" + name;
        this.storedFingerprint = resumes ? writer.offset(firstLineSource) : 0;
    }

    void run() {
        try {
            for (int count; (count = in.read(buffer, filled, buffer.length - filled)) >= 0; ) {
                take(count);
            }
            if (filled > 0) {
                buffer[filled] = '\n';
                take(1);
            }
            if (nextLine < offset) {
                throw new BadInputException("The table has " + Figures.count(offset - 1, "line")
                        + " of this source, but" + " standard input has only " + (nextLine - 1)
                        + ". Give other input another --source.");
            }
            requireSameStream();
        } catch (ClosedByInterruptException | CancellationException stopped) {
            // Ctrl-C is the normal way to end an endless stream, so go on to commit what was read.
        } catch (IOException e) {
            throw StorageException.of("read standard input", e);
        }
        writer.close();
        sent.forEach(AppenderFutures::version);
    }

    /** Sends the lines that {@code count} new bytes complete, and leaves room for at least one more byte. */
    private void take(int count) {
        requireSameStream();
        List<Message> messages = new ArrayList<>();
        int start = 0;
        int end = filled + count;
        for (int at = filled; at < end; at++) {
            if (buffer[at] == '\n') {
                if (resumes && fingerprint == 0 && !isBlank(start, at)) {
                    fingerprint = fingerprint(start, at);
                }
                if (nextLine >= offset && !isBlank(start, at)) {
                    messages.add(new Message(nextLine, null, Arrays.copyOfRange(buffer, start, at)));
                }
                nextLine++;
                start = at + 1;
            }
        }
        filled = end - start;
        if (start > 0) {
            System.arraycopy(buffer, start, buffer, 0, filled);
        }
        send(messages);
        if (filled > MOST_LINE_BYTES) {
            String reason = MOST_LINE_BYTES == Limits.VALUE_BYTES
                    ? "which is the limit"
                    : "the most that this Java heap allows. It needs a heap (-Xmx) of 18 times its size";
            throw new BadRowException(
                    feed.placePrefix() + nextLine,
                    null,
                    "the line is longer than " + Figures.size(MOST_LINE_BYTES) + ", " + reason);
        }
        if (filled == buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.min(2 * filled, MOST_LINE_BYTES + 1));
        }
    }

    private void send(List<Message> messages) {
        if (!messages.isEmpty()) {
            requireSameStream();
            sent.add(writer.write(feed, messages, resumes ? new OffsetRange(feed.source(), offset, nextLine) : null));
            offset = nextLine;
            if (resumes && storedFingerprint == 0) {
                sent.add(writer.write(feed, List.of(), new OffsetRange(firstLineSource, 0, fingerprint)));
                storedFingerprint = fingerprint;
            }
        }
        while (!sent.isEmpty() && sent.getFirst().isDone()) {
            AppenderFutures.version(sent.removeFirst());
        }
    }

    /**
     * Throws if the first line has changed, as after log rotation. Skipping the stored line count would then lose new
     * lines.
     */
    private void requireSameStream() {
        if (fingerprint != 0 && storedFingerprint != 0 && fingerprint != storedFingerprint) {
            throw new BadInputException("Standard input starts with another line than this source did, so it is not the"
                    + " input that the table has stored. Give other input another --source.");
        }
    }

    /** A positive checksum of a line. It is stored in tables, so the algorithm must never change. */
    private long fingerprint(int from, int to) {
        CRC32 checksum = new CRC32();
        checksum.update(buffer, from, to - from - (buffer[to - 1] == '\r' ? 1 : 0));
        return checksum.getValue() + 1;
    }

    private boolean isBlank(int from, int to) {
        int at = from;
        while (at < to && (buffer[at] == ' ' || buffer[at] == '\t' || buffer[at] == '\r')) {
            at++;
        }
        return at == to;
    }
}
