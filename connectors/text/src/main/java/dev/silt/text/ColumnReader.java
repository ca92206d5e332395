package dev.silt.text;

import dev.silt.columnar.vector.Kind;
import org.jspecify.annotations.Nullable;

/** Reads the single values of one column in one chunk: the usual ones by a {@link Kernel}, and the rest one by one. */
final class ColumnReader {
    private final Cells cells;
    private @Nullable ValueReader values;
    private @Nullable Kernel kernel;
    private @Nullable Kind kernelKind;

    ColumnReader(Cells cells) {
        this.cells = cells;
    }

    /** As {@link Kernel#read}. Objects and arrays have no text, so no kernel takes them. */
    long readUsual(Kind kind, int base, long wanted, long[] into) {
        if (kernel == null || kind != kernelKind) {
            kernel = Kernel.of(kind, cells);
            kernelKind = kind;
        }
        boolean takesStrings = cells.declared != null || kind == Kind.DATE || kind == Kind.TIMESTAMP;
        long strings = takesStrings || isCsvField() ? 0 : wanted & cells.withTags(base, 1 << Cell.STRING);
        return kernel.read(cells.chunk.text, cells.cells, base, wanted & ~strings, into) | strings;
    }

    /** The {@link Seen} flag of one cell, whose value {@link #values} then holds. */
    int read(int index) {
        long cell = cells.cells[index];
        if (Cell.tag(cell) >= Cell.OBJECT) {
            return Cell.tag(cell) == Cell.OBJECT ? Seen.OBJECT : Seen.ARRAY;
        }
        byte[] text = cells.chunk.text;
        if (Cell.tag(cell) == Cell.STRING && cells.declared == null) {
            return values().readString(text, Cell.start(cell), Cell.end(cell));
        }
        int flag = values().read(text, Cell.start(cell), Cell.end(cell));
        if ((flag & Seen.UNCLEAR) == 0 || !isCsvField()) {
            return flag;
        }
        Spelling proven = cells.chunk.file().lateSpellings.settle(cells, flag);
        if (proven.equals(cells.spelling)) {
            return flag;
        }
        cells.spelling = proven;
        values = null;
        kernel = null;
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
