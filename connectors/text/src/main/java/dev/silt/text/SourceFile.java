package dev.silt.text;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.task.Resources;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One file of an input that is being read, possibly in several passes. It caches the syntax that was detected. */
final class SourceFile implements AutoCloseable {
    /** The most bytes that are searched for a header. Above this size a buffer also grows in smaller steps. */
    private static final int MOST_SAMPLE_BYTES = 2 << 20;

    final String name;
    final TextOptions options;
    final Resources resources;
    final LateSpellings lateSpellings = new LateSpellings(this);

    /** The stored size, or -1 for a stream. */
    final long size;

    private final TextFile file;
    private @Nullable StreamCopy copy;
    private boolean sniffed;
    private @Nullable Syntax syntax;
    private int headerBytes;
    private int headerLines;

    SourceFile(TextFile file, TextOptions options, Resources resources) {
        this.file = file;
        this.name = file.name();
        this.options = options;
        this.resources = resources;
        this.size = file.size();
        Decoding.requireText(name);
    }

    /** The file's syntax, found from its first lines. Null if it holds nothing but white space. */
    @Nullable
    Syntax syntax() {
        if (!sniffed) {
            try (InputStream in = open(new AtomicLong())) {
                sniff(in);
            } catch (IOException e) {
                throw Decoding.failure(e, name, 1);
            }
            sniffed = true;
        }
        return syntax;
    }

    /** Starts a pass over the records of a file that has a syntax. It adds the stored bytes to {@code bytesRead}. */
    FileChunks chunks(AtomicLong bytesRead) {
        Syntax known = Objects.requireNonNull(syntax());
        try {
            return new FileChunks(this, known, open(bytesRead), headerBytes, 1L + headerLines);
        } catch (IOException e) {
            throw Decoding.failure(e, name, 1);
        }
    }

    /** Says that the next pass is the last, so that a stream need not be copied. */
    void readOnlyOnce() {
        if (copy != null) {
            copy.stopKeeping();
        }
    }

    boolean canBeReadAgain() {
        return copy == null || copy.isKeeping();
    }

    /** The next size for a buffer that is too small for the record on {@code line}. Throws if it is at the limit. */
    int grown(int bytes, long line) {
        int most = Math.min(Limits.VALUE_BYTES, HeapLimit.ROW_BYTES);
        if (bytes >= most) {
            String problem = most < Limits.VALUE_BYTES
                    ? "the most that this Java heap allows. It needs a heap (-Xmx) of nine times its size"
                    : "which is the limit";
            throw new BadRowException(
                    Chunk.place(name, line),
                    null,
                    "the record that starts here is longer than " + (most >> 20) + " MiB, " + problem
                            + ". A quote or bracket may be left open");
        }
        return Math.min(bytes < MOST_SAMPLE_BYTES ? 2 * bytes : bytes + bytes / 3, most);
    }

    @Override
    public void close() {
        try {
            if (copy != null) {
                copy.close();
            }
        } catch (IOException e) {
            throw StorageException.of("close " + name, e);
        }
    }

    private void sniff(InputStream in) throws IOException {
        byte[] bytes = new byte[CsvSniffer.SAMPLE_BYTES];
        int length = in.readNBytes(bytes, 0, bytes.length);
        String sample = Chunk.decode(bytes, length, length < bytes.length, name, 1);
        while (length == bytes.length
                && length < MOST_SAMPLE_BYTES
                && !JsonSyntax.starts(sample)
                && Chunk.lineBreaks(sample, sample.length()) < 2) {
            bytes = Arrays.copyOf(bytes, grown(length, 1));
            length += in.readNBytes(bytes, length, bytes.length - length);
            sample = Chunk.decode(bytes, length, length < bytes.length, name, 1);
        }
        boolean whole = length < bytes.length;
        if (whole && sample.isBlank()) {
            return;
        }
        TextFormat format = options.format() != null
                ? options.format()
                : TextFormat.ofFileName(name).orElse(JsonSyntax.starts(sample) ? TextFormat.JSON : TextFormat.CSV);
        if (format == TextFormat.JSON) {
            syntax = new JsonSyntax(sample, options);
            return;
        }
        CsvSyntax csv = CsvSniffer.sniff(name, sample, whole, options);
        headerBytes = sample.substring(0, csv.start()).getBytes(StandardCharsets.UTF_8).length;
        headerLines = Chunk.lineBreaks(sample, csv.start());
        syntax = csv;
    }

    private InputStream open(AtomicLong bytesRead) throws IOException {
        if (size < 0 && copy == null) {
            copy = new StreamCopy(file.open(), resources);
        }
        InputStream stored = copy == null ? file.open() : copy.open();
        try {
            return Decoding.utf8(new Counted(stored, bytesRead), name, options.encoding());
        } catch (IOException | RuntimeException e) {
            stored.close();
            throw e;
        }
    }

    private static final class Counted extends FilterInputStream {
        private final AtomicLong bytesRead;

        Counted(InputStream in, AtomicLong bytesRead) {
            super(in);
            this.bytesRead = bytesRead;
        }

        @Override
        public int read() throws IOException {
            int value = in.read();
            bytesRead.addAndGet(value < 0 ? 0 : 1);
            return value;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = in.read(into, offset, length);
            bytesRead.addAndGet(Math.max(0, count));
            return count;
        }

        // GZIPInputStream treats 0 as the end of the input, and would drop the gzip members that a slow pipe has yet to
        // send.
        @Override
        public int available() {
            return 1;
        }
    }
}
