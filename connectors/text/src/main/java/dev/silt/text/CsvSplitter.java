package dev.silt.text;

import dev.silt.columnar.vector.Bits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The fast CSV parser: it splits a chunk into cells at the positions in its {@link CsvIndex}. */
final class CsvSplitter {
    // Bits of lengthBits that call for a second pass over a column. EMPTY is the bit of length 0. QUOTED_OR_NULL is the
    // bit of length 2, which \N has, and is also set for a field that ends in a quote.
    private static final int EMPTY = 1;
    private static final int QUOTED_OR_NULL = 1 << 2;

    private final CsvSyntax syntax;
    private final Cells rows;
    private final CsvIndex index;
    private final long[][] columns;

    /** For each column, the set of its fields' lengths modulo 32, as bits. */
    private final int[] lengthBits;

    // The field that is being read, where it and its row start, and that row's line.
    private int field;
    private int start;
    private int rowStart;
    private int rowLine;

    CsvSplitter(CsvSyntax syntax, Cells rows) {
        this.syntax = syntax;
        this.rows = rows;
        this.index = rows.chunk.csvIndex();
        this.columns = new long[syntax.columns().size()][];
        this.lengthBits = new int[columns.length];
    }

    /** Returns false if FastCSV must parse the chunk instead, because it has an error or a nested column. */
    boolean split() {
        Chunk chunk = rows.chunk;
        // The last line may end just past the text.
        int length = chunk.length + (chunk.text[chunk.length - 1] == '\n' ? 0 : 1);
        int mostRows = index.records(chunk.lineBreaks, length);
        @Nullable Cells[] cells = syntax.cells(rows);
        for (int i = 0; i < cells.length; i++) {
            Cells column = cells[i];
            if (column != null && column.nested) {
                return false;
            }
            columns[i] = column == null ? new long[mostRows] : column.resize(mostRows).cells;
        }
        boolean valid = addAll(length);
        for (int i = 0; i < cells.length && valid; i++) {
            Cells column = cells[i];
            if (index.hasReturns && (i >= syntax.namedFields() - 1 || syntax.fillsShortRows())) {
                dropReturns(i);
            }
            if (column == null) {
                valid = Arrays.stream(columns[i], 0, rows.size).allMatch(cell -> Cell.tag(cell) == Cell.NULL);
            } else {
                finish(column.resize(rows.size), lengthBits[i]);
            }
        }
        return valid;
    }

    private boolean addAll(int length) {
        long[] lineBreaks = rows.chunk.lineBreaks;
        int last = Bits.words(length) - 1;
        int line = 0;
        long quotes = 0;
        for (int word = 0; word <= last; word++) {
            long afterQuotes = quotes >>> 63;
            quotes = index.hasQuotes ? index.quotes[word] : 0;
            long ends = index.fieldEnds[word] & (word == last ? -1L >>> -length : -1);
            if (!add(word * Long.SIZE, ends, lineBreaks[word], afterQuotes | quotes << 1, line)) {
                return false;
            }
            line += Long.bitCount(lineBreaks[word]);
        }
        return true;
    }

    /** Adds the fields that end in the 64 bytes from {@code base} on, which start on this line. */
    private boolean add(int base, long ends, long lineBreaks, long afterQuotes, int line) {
        for (long left = ends; left != 0; ) {
            long rowEnd = Long.lowestOneBit(left & lineBreaks);
            // If no row ends here, these are all the bits.
            long upToRowEnd = (rowEnd << 1) - 1;
            if (field + Long.bitCount(left & upToRowEnd) > columns.length) {
                return false;
            }
            addToRow(base, left & upToRowEnd, afterQuotes);
            left &= ~upToRowEnd;
            if (rowEnd != 0) {
                if (!endRow(field, start - 1)) {
                    return false;
                }
                rowLine = line + Long.bitCount(lineBreaks & upToRowEnd);
                field = 0;
            }
        }
        return true;
    }

    private void addToRow(int base, long ends, long afterQuotes) {
        long[][] cells = columns;
        int[] seen = lengthBits;
        int column = field;
        int from = start;
        int row = rows.size;
        for (long bits = ends; bits != 0; bits &= bits - 1) {
            int bit = Long.numberOfTrailingZeros(bits);
            int length = base + bit - from;
            cells[column][row] = Cell.bareOrNull(from, length);
            seen[column++] |= 1 << length | ((int) (afterQuotes >>> bit) & 1) * QUOTED_OR_NULL;
            from += length + 1;
        }
        field = column;
        start = from;
    }

    /** Keeps the row unless it is blank. False if it has too few fields. */
    private boolean endRow(int fields, int end) {
        int first = rowStart;
        rowStart = end + 1;
        byte[] text = rows.chunk.text;
        if (isFiller(text[first]) && isBlank(text, first, end)) {
            return true;
        }
        if (fields < columns.length && !fill(fields)) {
            return false;
        }
        rows.addRow(rowLine);
        return true;
    }

    private boolean fill(int fields) {
        for (int i = fields; i < columns.length; i++) {
            columns[i][rows.size] = Cell.NULL;
            lengthBits[i] |= EMPTY;
        }
        return syntax.allows(fields);
    }

    private boolean isBlank(byte[] text, int from, int to) {
        int at = from;
        while (at < to && isFiller(text[at])) {
            at++;
        }
        return at == to;
    }

    private boolean isFiller(byte c) {
        return c == syntax.delimiter() || c == ' ' || c == '\t' || c == '\r' || c == '\n';
    }

    private void finish(Cells column, int mark) {
        column.tags = 1 << Cell.BARE | ((mark & EMPTY) == 0 ? 0 : 1 << Cell.NULL);
        for (int from = 0; from < column.size && (mark & QUOTED_OR_NULL) != 0; from += BulkValueParser.BLOCK) {
            unquote(column, from, Math.min(column.size, from + BulkValueParser.BLOCK), syntax.escaped());
        }
    }

    private void dropReturns(int column) {
        lengthBits[column] |= EMPTY | QUOTED_OR_NULL;
        for (int from = 0; from < rows.size; from += BulkValueParser.BLOCK) {
            dropReturns(rows.chunk.text, from, Math.min(rows.size, from + BulkValueParser.BLOCK), columns[column]);
        }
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
