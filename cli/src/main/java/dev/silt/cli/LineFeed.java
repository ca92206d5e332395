package dev.silt.cli;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.compaction.health.Figures;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.Message;
import dev.silt.table.messages.MessageWriter;
import dev.silt.table.messages.Outcomes;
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

/** Hands on the lines of a stream as they come, each as a message whose offset is its number. */
final class LineFeed {
    /** A line is held here and as a message, beside what a row of a file takes. */
    private static final int MOST_LINE_BYTES = Math.min(Limits.VALUE_BYTES, HeapLimit.ROW_BYTES / 2);

    private final InputStream in;
    private final MessageWriter writer;
    private final Feed feed;
    private final boolean resumes;
    private final Deque<CompletableFuture<Long>> sent = new ArrayDeque<>();

    private byte[] buffer = new byte[1 << 20];
    private int filled;
    private long nextLine = 1;
    /** The line at which the table goes on, once all that was sent is stored. */
    private long offset;
    /** The source under which the table has the fingerprint of a named stream's first line. */
    private final String firstLineSource;

    private long storedFingerprint;
    /** That of this stream's first line that is not blank, or 0 until it is read. */
    private long fingerprint;

    /** With a {@code name}, the stream must be the same on every run, or a longer one. */
    LineFeed(InputStream in, @Nullable String name, MessageWriter writer) {
        this.in = in;
        this.writer = writer;
        this.resumes = name != null;
        // The form is stored in tables, and must never change.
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
            // Ctrl-C is how an endless stream ends. What was read is committed.
        } catch (IOException e) {
            throw StorageException.of("read standard input", e);
        }
        writer.close();
        sent.forEach(Outcomes::version);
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
            Outcomes.version(sent.removeFirst());
        }
    }

    /** After a log file is rotated, skipping as many lines as the table has would lose new ones. */
    private void requireSameStream() {
        if (fingerprint != 0 && storedFingerprint != 0 && fingerprint != storedFingerprint) {
            throw new BadInputException("Standard input starts with another line than this source did, so it is not the"
                    + " input that the table has stored. Give other input another --source.");
        }
    }

    /** A positive number, which is stored in tables and must never be computed otherwise. */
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
