package dev.silt.text;

import dev.silt.columnar.vector.Kind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Parses the scalar values of one column in one chunk: common forms in bulk by a {@link BulkValueParser}, the rest one by one.
 */
final class ColumnReader {
    private final Cells cells;
    private @Nullable ValueReader values;

    ColumnReader(Cells cells) {
        this.cells = cells;
    }

    /** Parses the {@code wanted} cells that have a common form, and returns the bits of those that remain. */
    long[] readUsual(Kind kind, long[] wanted, long[] into) {
        long[] left = wanted.clone();
        boolean takesStrings = cells.declared != null || kind == Kind.DATE || kind == Kind.TIMESTAMP;
        if (takesStrings || !cells.hasAny(1 << Cell.STRING)) {
            BulkValueParser.of(kind, cells).readAll(cells.chunk.text, cells.cells, left, into);
            return left;
        }
        long[] strings = cells.withTags(1 << Cell.STRING);
        Arrays.setAll(left, word -> wanted[word] & ~strings[word]);
        BulkValueParser.of(kind, cells).readAll(cells.chunk.text, cells.cells, left, into);
        Arrays.setAll(left, word -> left[word] | (wanted[word] & strings[word]));
        return left;
    }

    /** Parses one cell and returns its {@link ValueKinds} flag. {@link #values} then holds its value. */
    int read(int index) {
        long cell = cells.cells[index];
        byte[] text = cells.chunk.text;
        if (Cell.tag(cell) == Cell.STRING && cells.declared == null) {
            return values().readString(text, Cell.start(cell), Cell.end(cell));
        }
        int flag = values().read(text, Cell.start(cell), Cell.end(cell));
        if ((flag & ValueKinds.UNCLEAR) == 0 || !isCsvField()) {
            return flag;
        }
        Spelling proven = cells.chunk.file().lateSpellings.settle(cells, flag);
        if (proven.equals(cells.spelling)) {
            return flag;
        }
        cells.spelling = proven;
        values = null;
        return read(index);
    }

    ValueReader values() {
        if (values == null) {
            values = new ValueReader(cells.spelling);
        }
        return values;
    }

    private boolean isCsvField() {
        return cells.depth == 1 && cells.chunk.parser() instanceof CsvSyntax;
    }
}
