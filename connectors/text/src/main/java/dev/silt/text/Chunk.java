package dev.silt.text;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.compute.Utf8;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Whole records from one file, as UTF-8. Its buffers are reused for one chunk after another. */
final class Chunk {
    /** Spare bytes after the text, so that loops can read eight bytes at a time without checking for the end. */
    private static final int SLACK = 128;

    /** The memory that a cell is assumed to take: itself, spare array capacity, and its value in a vector. */
    private static final int BUDGET_BYTES_PER_CELL = 32;

    /** The records, a zero byte, and then the values that had to be unescaped or decoded. */
    byte[] text = new byte[SLACK];

    /** Where the records end in {@link #text}. */
    int length;

    /** The end of the used part of {@link #text}, including the decoded values. */
    int used;

    /** A bit for each line feed, or for each carriage return if the chunk has no line feeds. */
    long[] lineBreaks = new long[0];

    boolean hasLineFeeds;

    /** Cells per byte in the last parse, which sizes the next chunk. It exceeds 1 only for very sparse JSON. */
    long cellsPerByte;

    long firstLine;
    boolean endsFile;
    String fileName = "";

    private @Nullable SourceFile file;
    private @Nullable RowParser parser;
    private @Nullable CsvIndex csvIndex;
    private int usualBytes;

    /** The rows that the last parse left for later, or null. */
    private @Nullable Rest rest;

    /** Where the unparsed JSON rows start: a byte offset and a line, both counted from the start of the chunk. */
    private record Rest(int start, int line, boolean inArray) {}

    /** Empties the chunk for the next records of a file, and releases buffers that one long record made large. */
    void start(SourceFile newFile, RowParser newParser, long line, int newUsualBytes) {
        usualBytes = newUsualBytes;
        if (capacity() > 8 * usualBytes) {
            text = new byte[SLACK];
            csvIndex = null;
        }
        file = newFile;
        start(newFile.name, newParser, line);
    }

    void start(String name, RowParser newParser, long line) {
        fileName = name;
        parser = newParser;
        firstLine = line;
        used = 0;
    }

    SourceFile file() {
        return Objects.requireNonNull(file);
    }

    RowParser parser() {
        return Objects.requireNonNull(parser);
    }

    CsvIndex csvIndex() {
        if (csvIndex == null) {
            csvIndex = new CsvIndex();
        }
        return csvIndex;
    }

    /**
     * The limit on cells when parsing {@code rows} rows. It is one for each byte, which dense text never reaches. A
     * single row cannot be split across chunks, so it may use the whole memory budget.
     */
    long mostCells(int rows) {
        long usual = Math.max(usualBytes, used);
        return rows > 1 ? usual : Math.max(usual, file().resources.budget().total() / BUDGET_BYTES_PER_CELL);
    }

    /** Notes that parsing stopped before the row of JSON that starts at this byte and line. */
    void leaveRest(int start, int line, boolean inArray) {
        rest = new Rest(start, line, inArray);
    }

    void leaveNoRest() {
        rest = null;
    }

    int parsedBytes() {
        return rest == null ? length : rest.start;
    }

    /** Drops the parsed rows and moves the remaining ones to the start. Returns false if none remain. */
    boolean moveToRest() {
        if (rest == null) {
            return false;
        }
        int prefix = rest.inArray ? 1 : 0;
        System.arraycopy(text, rest.start, text, prefix, length - rest.start);
        if (rest.inArray) {
            text[0] = '[';
        }
        used = prefix + length - rest.start;
        firstLine += rest.line;
        rest = null;
        findLineBreaks();
        endAt(used);
        return true;
    }

    int capacity() {
        return text.length - SLACK;
    }

    /**
     * Makes room for {@code bytes} more after {@link #used}. It may replace {@link #text}, but never changes the old
     * array.
     */
    void reserve(int bytes) {
        if (bytes > capacity() - used) {
            text = Arrays.copyOf(text, Math.addExact(Math.max(bytes, used / 4), used + SLACK));
        }
    }

    void append(byte[] bytes, int from, int to) {
        reserve(to - from);
        System.arraycopy(bytes, from, text, used, to - from);
        used += to - from;
    }

    /** Appends a code point as UTF-8 to reserved room. The JDK's encoders would allocate for each value. */
    void appendCodePoint(int c) {
        if (c < 0x80) {
            text[used++] = (byte) c;
            return;
        }
        int following = c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
        text[used++] = (byte) (0xff80 >> following | c >> (6 * following));
        for (int shift = 6 * following - 6; shift >= 0; shift -= 6) {
            text[used++] = (byte) (0x80 | (c >> shift & 0x3f));
        }
    }

    /** Ends the records here, and drops what was appended after them. */
    void endAt(int end) {
        length = end;
        used = end;
        reserve(1);
        text[used++] = 0;
    }

    /** Finds the line breaks in all that has been appended. */
    void findLineBreaks() {
        lineBreaks = ByteMasks.sized(lineBreaks, used);
        hasLineFeeds = ByteMasks.find(text, used, '\n', lineBreaks) > 0;
        if (!hasLineFeeds) {
            // A final carriage return may be half of a line break.
            ByteMasks.find(text, Math.max(0, used - 1), '\r', lineBreaks);
        }
    }

    /** Throws {@link BadRowException} if the records are not valid UTF-8. */
    void requireValid() {
        if (!Utf8.isValid(text, 0, length)) {
            decode();
        }
    }

    /** The records as a string. Throws {@link BadRowException} if they are not valid UTF-8. */
    String decode() {
        return decode(text, length, true, fileName, firstLine);
    }

    /** As {@link #decode()}. Unless the bytes are {@code whole}, they may end inside a character, which is left off. */
    static String decode(byte[] bytes, int length, boolean whole, String file, long firstLine) {
        ByteBuffer in = ByteBuffer.wrap(bytes, 0, length);
        CharBuffer out = CharBuffer.allocate(length);
        CoderResult result = StandardCharsets.UTF_8.newDecoder().decode(in, out, whole);
        String decoded = out.flip().toString();
        if (result.isError()) {
            throw new BadRowException(
                    place(file, firstLine + lineBreaks(decoded, decoded.length())),
                    null,
                    "the bytes "
                            + HexFormat.ofDelimiter(" ")
                                    .formatHex(bytes, in.position(), in.position() + result.length())
                            + " are not valid UTF-8. If this is text, name its encoding, as in encoding(Charset.forName(\"windows-1252\"))."
                            + " A workbook or an archive must be saved or unpacked as CSV first");
        }
        return decoded;
    }

    /** The file and line number for an error message. {@code line} counts from 0 within this chunk. */
    String place(long line) {
        return place(fileName, firstLine + line);
    }

    static String place(String file, long line) {
        return file + " line " + line;
    }

    /** The character that ends lines in this text: a carriage return only where there is no line feed. */
    static char lineEnd(String text) {
        return text.indexOf('\n') < 0 ? '\r' : '\n';
    }

    static int lineBreaks(String text, int end) {
        char lineEnd = lineEnd(text);
        int count = 0;
        for (int at = text.indexOf(lineEnd); at >= 0 && at < end; at = text.indexOf(lineEnd, at + 1)) {
            count++;
        }
        return count;
    }
}
