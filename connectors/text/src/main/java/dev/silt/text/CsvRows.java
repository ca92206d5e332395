package dev.silt.text;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import org.jspecify.annotations.Nullable;

/** Puts the fields that FastCSV finds in a chunk into their columns' cells. */
final class CsvRows extends CsvCallbackHandler<Cells> {
    private final Chunk chunk;
    private final Cells rows;
    private final boolean padded;
    private final boolean escaped;
    private final boolean fillsShortRows;
    private final @Nullable Cells[] columns;

    /** The fields up to the last that has a name. */
    private int neededFields;

    private int line;
    private int fields;
    /** Whether the row so far is bare delimiters, as an empty row of a spreadsheet is. */
    private boolean blank;

    CsvRows(CsvSyntax syntax, Chunk chunk, Cells rows) {
        this.chunk = chunk;
        this.rows = rows;
        this.padded = syntax.padded();
        this.escaped = syntax.escaped();
        this.fillsShortRows = syntax.fillsShortRows();
        columns = new Cells[syntax.columns().size()];

        for (int i = 0; i < columns.length; i++) {
            CsvSyntax.Column column = syntax.columns().get(i);
            if (column.name() != null) {
                Cells cells = rows.field(column.name());

                cells.spell(cells.nested ? Spelling.PLAIN : column.spelling());
                columns[i] = cells;
                neededFields = i + 1;
            }
        }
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
        if (padded && !quoted) {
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
            cells.add(Cells.NULL);
        } else if (cells.nested) {
            JsonCells.addEmbedded(cells, new String(text, start, end - start));
        } else if (quoted && escaped && start < end && text[start] == Formulas.MARK) {
            cells.addText(Cells.BARE, Formulas.unescape(new String(text, start, end - start)));
        } else {
            cells.addText(Cells.BARE, text, start, end - start);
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
        } else if ((fields < neededFields && !fillsShortRows) || fields > columns.length) {
            throw new BadValue(
                    rows,
                    "the row has " + fields + (fields == 1 ? " field" : " fields") + ", but the header has "
                            + neededFields
                            + (fields > neededFields
                                    ? ". A value that holds the delimiter needs quotes around it"
                                    : ". If the fields that it lacks are the last ones, --fill-short-rows makes them null"));
        } else {
            rows.addRow(line);
            for (int i = fields; i < neededFields; i++) {
                Cells cells = columns[i];
                if (cells != null) {
                    cells.add(Cells.NULL);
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
