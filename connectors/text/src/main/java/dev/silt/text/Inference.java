package dev.silt.text;

import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.StringType;

/** Notes in each column's cells the sorts of value that they hold, from which {@link Shape} finds its type. */
final class Inference {
    private Inference() {}

    /** Surveys a column and all below it. */
    static void survey(Cells cells) {
        if (cells.declared == null && !cells.isRoot()) {
            surveyOwn(cells);
        }
        for (int i = 0; i < cells.fields().size(); i++) {
            survey(cells.fields().get(i));
        }
        if (cells.hasElements()) {
            survey(cells.elements());
        }
    }

    /** Surveys the cells of a column that is not declared, but not those of its fields or elements. */
    static void surveyOwn(Cells cells) {
        cells.see(cells.overflowed ? Seen.TEXT : 0);
        if (Shape.isAlwaysText(cells.seen)) {
            return;
        }
        long[] values = new long[0];
        ColumnReader reader = new ColumnReader(cells);
        for (int base = 0; base < cells.size && !Shape.isAlwaysText(cells.seen); base += Long.SIZE) {
            long left = cells.withTags(base, ~cells.expectedTags());
            if (left != 0) {
                values = values.length == 0 ? new long[cells.size] : values;
                left = reader.readUsual(Kind.of(Shape.scalarType(cells.seen)), base, left, values);
            }
            for (; left != 0 && !Shape.isAlwaysText(cells.seen); left &= left - 1) {
                note(cells, base + Long.numberOfTrailingZeros(left), reader);
            }
        }
    }

    private static void note(Cells cells, int index, ColumnReader reader) {
        int flag = reader.read(index);
        boolean total = flag == Seen.TEXT && isTotal(cells, index);
        if (cells.doubt == null && (total || (flag & Seen.UNCLEAR) != 0)) {
            cells.doubt = cells.error(
                    index,
                    total
                            ? Cells.quoted(cells.text(index)) + " marks a row of totals, " + TotalRow.ADVICE
                            : Seen.doubt(flag, cells.text(index)));
            cells.root().hasNews = true;
        }
        cells.see(total ? Seen.NULL_WORD : flag);
    }

    /** Whether this is a spreadsheet's label in the last row, which alone would make the column text. */
    private static boolean isTotal(Cells cells, int index) {
        return index == cells.size - 1
                && cells.chunk.endsFile
                && TotalRow.isSought(cells.chunk.file())
                && !(Shape.scalarType(cells.seen) instanceof StringType)
                && TotalRow.isLabel(cells.text(index));
    }
}
