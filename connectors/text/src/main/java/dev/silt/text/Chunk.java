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
    /** The bytes past any text that may be read, so that loops can take whole words without watching for the end. */
    private static final int SLACK = 128;

    /** A cell, the room for it to grow, and its value in a vector. */
    private static final int BUDGET_BYTES_PER_CELL = 32;

    /** The records, a zero byte, and then the values that had to be unescaped or decoded. */
    byte[] text = new byte[SLACK];

    /** Where the records end in {@link #text}. */
    int length;

    /** Where all that {@link #text} holds ends. */
    int used;

    /** A bit for each line feed, or where there is none, for each carriage return. */
    long[] lineBreaks = new long[0];

    boolean hasLineFeeds;

    /** Of the last records that were parsed here. It is above 1 only if most of their columns are left out. */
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

    /** Rows of JSON from a byte and a line of the chunk on. */
    private record Rest(int start, int line, boolean inArray) {}

    /** Empties the chunk for records of a file, and gives up buffers that one long record made large. */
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

    /** The most cells that so many rows may have. Dense text has fewer than bytes, and a single row cannot be divided. */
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

    /** Drops the rows that were parsed. False, with nothing changed, if no others are left. */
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

    /** Makes room for so many bytes after {@link #used}. A {@link #text} that this replaces keeps its content. */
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

    /** Appends a character in room that has been reserved. The JDK's encoders would take an object per value. */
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

    /** The place of a line of this chunk, counted from 0. */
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
