package dev.silt.text;

import dev.silt.columnar.vector.Bits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes cells of a chunk of CSV from its {@link CsvIndex}, a column at a time. */
final class CsvSplitter {
    private static final int NULL_LENGTH = "\\N".length();

    /** Where each field ends, after a -1. A field starts after the end of the one before. */
    private int[] ends = new int[0];

    private int endCount;
    private int[] lineBreaks = new int[0];

    /** For each row, the index in {@link #ends} of what comes before its first field. */
    private int[] rowStarts = new int[0];

    // While rows are found: the index of the chunk's last end and of that before the next row, and that row's line.
    private int lastEnd;
    private int before;
    private int firstLine;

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
        if (!findRows(syntax, lines, rows)) {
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

    private boolean findRows(CsvSyntax syntax, int lines, Cells rows) {
        lastEnd = endCount - 1;
        before = 0;
        firstLine = 0;
        for (int line = 0; line < lines; line++) {
            if (!endLine(line, syntax, rows)) {
                return false;
            }
        }
        return true;
    }

    /** Adds the row that ends on this line, if one does. False if it has the wrong number of fields. */
    private boolean endLine(int line, CsvSyntax syntax, Cells rows) {
        int end = lineBreaks[line];
        int width = syntax.columns().size();
        int fields = width;
        if (before + width > lastEnd || ends[before + width] != end) {
            fields = Arrays.binarySearch(ends, before, lastEnd + 1, end) - before;
            if (fields < 0) {
                // The line break is inside quotes.
                return true;
            }
        }
        if (!isBlank(rows.chunk.text, ends[before] + 1, end, syntax.delimiter())) {
            if (fields != width && !syntax.allows(fields)) {
                return false;
            }
            rowStarts[rows.size] = fields == width ? before : addFilledRow(fields, width);
            rows.addRow(firstLine);
        }
        before += fields;
        firstLine = line + 1;
        return true;
    }

    /** Adds the ends of a short row again, followed by those of empty fields, and returns where they start. */
    private int addFilledRow(int fields, int width) {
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
        CsvIndex index = cells.chunk.csvIndex();
        boolean endsLines = index.hasReturns && (field >= syntax.namedFields() - 1 || syntax.fillsShortRows());
        int lengths = endsLines ? -1 : 0;
        for (int from = 0; from < cells.size; from += Kernel.BLOCK) {
            int to = Math.min(cells.size, from + Kernel.BLOCK);
            lengths |= cut(field, from, to, cells.cells);
            if (endsLines) {
                dropReturns(cells.chunk.text, from, to, cells.cells);
            }
            if (index.hasQuotes || (lengths & 1 << NULL_LENGTH) != 0) {
                unquote(cells, from, to, syntax.escaped());
            }
        }
        cells.tags |= 1 << Cell.BARE | (lengths & 1) << Cell.NULL;
    }

    /** Sets some of a column's cells, and returns a bit for each of their lengths, modulo 32. */
    private int cut(int field, int from, int to, long[] cells) {
        int lengths = 0;
        for (int row = from; row < to; row++) {
            int previous = rowStarts[row] + field;
            int start = ends[previous] + 1;
            int difference = ends[previous + 1] - start;
            int length = difference & ~(difference >> 31);
            cells[row] = Cell.bareOrNull(start, length);
            lengths |= 1 << length;
        }
        return lengths;
    }

    private static void dropReturns(byte[] text, int from, int to, long[] cells) {
        for (int row = from; row < to; row++) {
            int start = Cell.start(cells[row]);
            int length = Cell.length(cells[row]);
            if (text[Math.max(0, start + length - 1)] == '\r' && length > 0) {
                cells[row] = Cell.bareOrNull(start, length - 1);
            }
        }
    }

    /** Takes off quotes and escapes, and makes \N null. */
    private static void unquote(Cells column, int from, int to, boolean escaped) {
        byte[] text = column.chunk.text;
        long[] cells = column.cells;
        boolean hasDoubled = column.chunk.csvIndex().hasDoubledQuotes;
        for (int row = from; row < to; row++) {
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
