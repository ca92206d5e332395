package dev.silt.text;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.task.Resources;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Decodes one file and cuts it into chunks. */
final class FileChunks implements AutoCloseable {
    private static final int READ_BYTES = 1 << 16;

    /** It stays in a core's cache, and is no humongous object in even the smallest heap. */
    private static final int CHUNK_CHARS = 500_000;

    private final String name;
    private final TextOptions options;
    private final int chunkChars;
    private final int recordChars;
    private final InputStream in;
    private final CharsetDecoder decoder;
    private final ByteBuffer bytes = ByteBuffer.allocate(READ_BYTES).flip();
    private CharBuffer chars;
    private boolean lastBytes;
    private boolean ended;
    private long line = 1;
    private @Nullable Syntax syntax;

    FileChunks(TextFile file, TextOptions options, Resources resources, AtomicLong bytesRead) {
        this.name = file.name();
        this.options = options;
        long budget = resources.budget().total();
        // A chunk and its cells take several times its length, and each thread has a few in hand.
        chunkChars = (int) Math.max(
                1 << 12, Math.min(CHUNK_CHARS, budget / 32 / resources.workers().threads()));
        recordChars = (int) Math.max(1 << 22, Math.min(Limits.VALUE_BYTES, budget / 8));
        decoder = options.encoding().newDecoder();
        chars = CharBuffer.allocate(CsvSniffer.SAMPLE_CHARS);
        try {
            in = file.open(bytesRead);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** The file's syntax, found from its first lines. Null if it holds nothing but white space. */
    @Nullable
    Syntax syntax() {
        if (syntax == null) {
            String text = text(fill());
            while (!ended && Chunk.lineBreaks(text, text.length()) < 2 && !JsonSyntax.starts(text)) {
                grow();
                text = text(fill());
            }
            int mark = text.startsWith("\uFEFF") ? 1 : 0;
            String sample = text.substring(mark);
            if (sample.isBlank() && ended) {
                return null;
            }
            TextFormat format = Optional.ofNullable(options.format())
                    .or(() -> TextFormat.ofFileName(name))
                    .orElse(JsonSyntax.starts(sample) ? TextFormat.JSON : TextFormat.CSV);
            syntax = format == TextFormat.JSON
                    ? new JsonSyntax(sample, options)
                    : CsvSniffer.sniff(name, sample, ended, options);
            consume(text, mark + syntax.start());
        }
        return syntax;
    }

    @Nullable
    Chunk next() {
        Syntax known = syntax();
        if (known == null || (ended && chars.position() == 0)) {
            return null;
        }
        if (!ended && chars.capacity() < chunkChars) {
            resize(chunkChars);
        }
        while (true) {
            int length = fill();
            int end = known.cut(chars.array(), Math.min(length, chunkChars));
            if (ended && (end == 0 || length <= chunkChars)) {
                end = length;
            } else if (end == 0) {
                end = known.cut(chars.array(), length);
            }
            if (end > 0 || ended) {
                long firstLine = line;
                String text = text(end);
                consume(text, end);
                if (known instanceof JsonSyntax json && json.isArray() && end < length) {
                    // The cut is at a comma, so each side becomes an array of its own.
                    chars.put(0, '[');
                    text += "]";
                }
                return new Chunk(name, known, text, firstLine, (int) (line - firstLine));
            }
            grow();
        }
    }

    @Override
    public void close() {
        try {
            in.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void consume(String text, int end) {
        line += Chunk.lineBreaks(text, end);
        chars.flip().position(end).compact();
    }

    private void grow() {
        if (chars.capacity() >= recordChars) {
            throw new BadRowException(
                    Chunk.place(name, line),
                    null,
                    "the record that starts here is longer than " + (recordChars >> 20) + " MiB, the most that "
                            + (recordChars < Limits.VALUE_BYTES ? "the memory budget" : "Silt")
                            + " allows. A quote or bracket may be left open");
        }
        resize((int) Math.min(2L * chars.capacity(), recordChars));
    }

    private void resize(int capacity) {
        chars = CharBuffer.allocate(capacity).put(chars.flip());
    }

    /** Decodes until the buffer is full or the file ends, and returns how much the buffer holds. */
    private int fill() {
        try {
            while (!ended) {
                CoderResult result = decoder.decode(bytes, chars, lastBytes);
                if (result.isError()) {
                    throw invalidBytes(result.length());
                }
                if (result.isOverflow()) {
                    break;
                }
                if (lastBytes) {
                    ended = true;
                } else {
                    bytes.compact();
                    int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
                    lastBytes = count < 0;
                    bytes.position(bytes.position() + Math.max(0, count)).flip();
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
        return chars.position();
    }

    private String text(int length) {
        return new String(chars.array(), 0, length);
    }

    private BadRowException invalidBytes(int count) {
        String hex = HexFormat.ofDelimiter(" ").formatHex(bytes.array(), bytes.position(), bytes.position() + count);
        return new BadRowException(
                Chunk.place(name, line + Chunk.lineBreaks(text(chars.position()), chars.position())),
                null,
                "the bytes " + hex + " are not valid " + options.encoding()
                        + ". If this is text, name its encoding, as in --encoding windows-1252 or --encoding UTF-16");
    }

    private SiltException failure(IOException e) {
        if (e instanceof EOFException) {
            return new SiltException("Could not read " + name + ": its gzip data is cut short.", e);
        }
        return e instanceof ZipException
                ? new SiltException(
                        "Could not read " + name + ": its gzip data is damaged (" + e.getMessage() + ").", e)
                : SiltException.io("read " + name, e);
    }
}
