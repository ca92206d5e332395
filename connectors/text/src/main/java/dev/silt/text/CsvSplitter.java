package dev.silt.text;

import dev.silt.columnar.vector.Bits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes cells of a chunk of CSV from its {@link CsvIndex}, a column at a time. */
final class CsvSplitter {
    /** Where each field ends, after a -1. A field starts after the end of the one before. */
    private int[] ends = new int[0];

    private int endCount;
    private int[] lineBreaks = new int[0];

    /** For each row, the index in {@link #ends} of what comes before its first field. */
    private int[] rowStarts = new int[0];

    /** False if the chunk has a fault, which is for the library to report, or a column of JSON. */
    boolean split(Chunk chunk, CsvSyntax syntax, Cells rows) {
        CsvIndex index = chunk.csvIndex();
        // The last line may end just past the text.
        int length = chunk.length + (chunk.text[chunk.length - 1] == '\n' ? 0 : 1);
        int lines = Bits.count(chunk.lineBreaks, 0, length);
        ends = sized(ends, Bits.count(index.fieldEnds, 0, length) + 1);
        lineBreaks = sized(lineBreaks, lines);
        rowStarts = sized(rowStarts, lines);
        ends[0] = -1;
        endCount = positions(index.fieldEnds, length, ends, 1);
        positions(chunk.lineBreaks, length, lineBreaks, 0);
        if (!findRows(chunk, syntax, lines, rows)) {
            return false;
        }
        @Nullable Cells[] columns = syntax.cells(rows);
        for (int field = 0; field < columns.length; field++) {
            Cells cells = columns[field];
            if (cells == null ? !isEmpty(chunk.text, field, rows.size) : cells.nested) {
                return false;
            }
            if (cells != null) {
                fill(cells.resize(rows.size), field, syntax);
            }
        }
        return true;
    }

    private static int[] sized(int[] array, int size) {
        return array.length >= size + Long.SIZE ? array : Arrays.copyOf(array, size + size / 4 + Long.SIZE);
    }

    /** It may write a mask's worth of positions past those that it counts. */
    private static int positions(long[] masks, int length, int[] into, int from) {
        int count = from;
        for (int word = 0; word < Bits.words(length); word++) {
            count = ByteMasks.positions(masks[word], word * Long.SIZE, into, count);
        }
        while (count > from && into[count - 1] >= length) {
            count--;
        }
        return count;
    }

    private boolean findRows(Chunk chunk, CsvSyntax syntax, int lines, Cells rows) {
        byte[] text = chunk.text;
        long[] fieldEnds = chunk.csvIndex().fieldEnds;
        int width = syntax.columns().size();
        int lastEnd = endCount - 1;
        int before = 0;
        int firstLine = 0;
        for (int line = 0; line < lines; line++) {
            int end = lineBreaks[line];
            if (!Bits.get(fieldEnds, end)) {
                continue;
            }
            int fields = width;
            if (ends[Math.min(before + width, lastEnd)] != end || before + width > lastEnd) {
                fields = Arrays.binarySearch(ends, before, lastEnd + 1, end) - before;
            }
            if (!isBlank(text, ends[before] + 1, end, syntax.delimiter())) {
                if (fields != width && !syntax.allows(fields)) {
                    return false;
                }
                rowStarts[rows.size] = fields == width ? before : addFilledRow(before, fields, width);
                rows.addRow(firstLine);
            }
            before += fields;
            firstLine = line + 1;
        }
        return true;
    }

    /** Adds the ends of a short row again, followed by those of empty fields, and returns where they start. */
    private int addFilledRow(int before, int fields, int width) {
        int start = endCount;
        endCount += width + 1;
        ends = sized(ends, endCount);
        System.arraycopy(ends, before, ends, start, fields + 1);
        Arrays.fill(ends, start + fields + 1, endCount, ends[before + fields]);
        return start;
    }

    private static boolean isBlank(byte[] text, int start, int end, char delimiter) {
        int at = start;
        while (at < end && (text[at] == delimiter || text[at] == ' ' || text[at] == '\t' || text[at] == '\r')) {
            at++;
        }
        return at == end;
    }

    private boolean isEmpty(byte[] text, int field, int size) {
        for (int row = 0; row < size; row++) {
            int start = ends[rowStarts[row] + field] + 1;
            if (start < ends[rowStarts[row] + field + 1] && text[start] != '\r') {
                return false;
            }
        }
        return true;
    }

    private void fill(Cells cells, int field, CsvSyntax syntax) {
        Chunk chunk = cells.chunk;
        CsvIndex index = chunk.csvIndex();
        int lengths = cut(field, cells.size, cells.cells);
        boolean endsLines = index.hasReturns && (field >= syntax.namedFields() - 1 || syntax.fillsShortRows());
        if (endsLines) {
            dropReturns(chunk.text, cells.size, cells.cells);
        }
        boolean mayHaveNull = (lengths & 1) != 0 || endsLines;
        cells.tags = 1 << Cell.BARE | (mayHaveNull ? 1 << Cell.NULL : 0);
        if (index.hasQuotes || endsLines || (lengths & 1 << "\\N".length()) != 0) {
            unquote(cells, syntax.escaped());
        }
    }

    /** Sets a column's cells, and returns a bit for each of their lengths, modulo 32. */
    private int cut(int field, int size, long[] cells) {
        int lengths = 0;
        for (int row = 0; row < size; row++) {
            int before = rowStarts[row] + field;
            int start = ends[before] + 1;
            int difference = ends[before + 1] - start;
            int length = difference & ~(difference >> 31);
            cells[row] = Cell.bareOrNull(start, length);
            lengths |= 1 << length;
        }
        return lengths;
    }

    private static void dropReturns(byte[] text, int size, long[] cells) {
        for (int row = 0; row < size; row++) {
            int start = Cell.start(cells[row]);
            int length = Cell.length(cells[row]);
            if (text[Math.max(0, start + length - 1)] == '\r' && length > 0) {
                cells[row] = Cell.bareOrNull(start, length - 1);
            }
        }
    }

    /** Takes off quotes and escapes, and makes \N null. */
    private static void unquote(Cells column, boolean escaped) {
        byte[] text = column.chunk.text;
        long[] cells = column.cells;
        boolean hasDoubled = column.chunk.csvIndex().hasDoubledQuotes;
        for (int row = 0; row < column.size; row++) {
            int start = Cell.start(cells[row]) + 1;
            int length = Cell.length(cells[row]) - 2;
            byte first = text[start - 1];
            if (first == '"' && length >= 0) {
                cells[row] =
                        hasDoubled ? undouble(column.chunk, start, start + length) : Cell.of(Cell.BARE, start, length);
                if (text[start] == Formulas.MARK && escaped) {
                    unescape(column, row);
                }
            } else if (first == '\\' && length == 0 && text[start] == 'N') {
                cells[row] = Cell.NULL;
                column.tags |= 1 << Cell.NULL;
            }
        }
    }

    private static void unescape(Cells column, int row) {
        long cell = column.cells[row];
        String value = column.text(row);
        int marks = value.length() - Formulas.unescape(value).length();
        column.cells[row] = Cell.of(Cell.BARE, Cell.start(cell) + marks, Cell.length(cell) - marks);
    }

    private static long undouble(Chunk chunk, int start, int end) {
        long[] quotes = chunk.csvIndex().quotes;
        int quote = ByteMasks.next(quotes, start, end);
        if (quote < 0) {
            return Cell.of(Cell.BARE, start, end - start);
        }
        int copy = chunk.used;
        int from = start;
        for (; quote >= 0; quote = ByteMasks.next(quotes, from, end)) {
            chunk.append(chunk.text, from, quote + 1);
            from = quote + 2;
        }
        chunk.append(chunk.text, from, end);
        return Cell.of(Cell.BARE, copy, chunk.used - copy);
    }
}
