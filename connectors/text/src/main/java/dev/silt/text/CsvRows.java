package dev.silt.text;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import org.jspecify.annotations.Nullable;

/** Puts the fields that FastCSV finds in a chunk into their columns' cells. */
final class CsvRows extends CsvCallbackHandler<Cells> {
    private final Chunk chunk;
    private final Cells rows;
    private final CsvSyntax syntax;
    private final @Nullable Cells[] columns;

    private int line;
    private int fields;
    /** Whether the row so far is bare delimiters, as an empty row of a spreadsheet is. */
    private boolean blank;

    CsvRows(CsvSyntax syntax, Chunk chunk, Cells rows) {
        this.chunk = chunk;
        this.rows = rows;
        this.syntax = syntax;
        this.columns = syntax.cells(rows);
    }

    String place() {
        return chunk.place(line);
    }

    @Override
    protected void beginRecord(long startingLineNumber) {
        line = (int) startingLineNumber - 1;
        fields = 0;
        blank = true;
    }

    @Override
    protected void addField(char[] text, int offset, int length, boolean quoted) {
        int start = offset;
        int end = offset + length;
        if (syntax.padded() && !quoted) {
            while (start < end && text[start] == ' ') {
                start++;
            }
            while (start < end && text[end - 1] == ' ') {
                end--;
            }
        }
        int field = fields++;
        Cells cells = field < columns.length ? columns[field] : null;
        if (blank) {
            blank = !quoted && isSpace(text, start, end);
        }
        if (cells == null) {
            if (field < columns.length && !isSpace(text, start, end)) {
                throw new BadValue(
                        rows,
                        "field " + fields + " holds " + Cells.quoted(new String(text, start, end - start))
                                + ", but the header gives it no name");
            }
        } else if (!quoted && (start == end || (end - start == 2 && text[start] == '\\' && text[start + 1] == 'N'))) {
            cells.add(Cell.NULL);
        } else if (cells.nested) {
            JsonCells.addEmbedded(cells, new String(text, start, end - start));
        } else if (quoted && syntax.escaped() && start < end && text[start] == Formulas.MARK) {
            cells.addText(Cell.BARE, Formulas.unescape(new String(text, start, end - start)));
        } else {
            cells.addText(Cell.BARE, text, start, end - start);
        }
    }

    @Override
    protected @Nullable Cells buildRecord() {
        if (blank) {
            for (Cells cells : columns) {
                if (cells != null) {
                    cells.size = rows.size;
                }
            }
        } else if (!syntax.allows(fields)) {
            throw new BadValue(
                    rows,
                    "the row has " + fields + (fields == 1 ? " field" : " fields") + ", but the header has "
                            + syntax.namedFields()
                            + (fields > syntax.namedFields()
                                    ? ". A value that holds the delimiter needs quotes around it"
                                    : ". If the fields that it lacks are the last ones, fillShortRows(true) makes them null"));
        } else {
            rows.addRow(line);
            for (int i = fields; i < columns.length; i++) {
                Cells cells = columns[i];
                if (cells != null) {
                    cells.add(Cell.NULL);
                }
            }
        }
        return null;
    }

    @Override
    protected RecordType getRecordType() {
        return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return fields;
    }

    @Override
    protected void setComment(char[] text, int offset, int length) {
        throw new IllegalStateException("Comments are not turned on.");
    }

    @Override
    protected void setEmpty() {}

    private static boolean isSpace(char[] text, int start, int end) {
        for (int i = start; i < end; i++) {
            if (text[i] != ' ' && text[i] != '\t') {
                return false;
            }
        }
        return true;
    }
}
