package dev.silt.text;

import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;

/**
 * Classifies a chunk's values for type inference, which is called surveying here. It records {@link ValueKinds} flags in each
 * column's {@link Cells}, from which {@link InferredColumn} derives the type.
 */
final class Inference {
    private Inference() {}

    /** Surveys a column and all below it. */
    static void survey(Cells cells) {
        surveyOwn(cells);
        for (int i = 0; i < cells.fields().size(); i++) {
            survey(cells.fields().get(i));
        }
        if (cells.hasElements()) {
            survey(cells.elements());
        }
    }

    /** Surveys the cells of a column, but not those of its fields or elements. */
    static void surveyOwn(Cells cells) {
        if (cells.isRoot()) {
            return;
        }
        if (cells.declared == null) {
            surveyValues(cells);
        } else if (cells.declared instanceof StructType && cells.seen == 0 && cells.hasAny(1 << Cell.OBJECT)) {
            cells.see(ValueKinds.OBJECT);
        }
    }

    private static void surveyValues(Cells cells) {
        cells.see(cells.overflowed ? ValueKinds.TEXT : 0);
        cells.see(cells.hasAny(1 << Cell.OBJECT) ? ValueKinds.OBJECT : 0);
        cells.see(cells.hasAny(1 << Cell.ARRAY) ? ValueKinds.ARRAY : 0);
        if (cells.hasAny(Cells.TEXT_TAGS)) {
            surveyText(cells);
        }
    }

    private static void surveyText(Cells cells) {
        long[] left = cells.withTags(Cells.TEXT_TAGS);
        ColumnReader reader = new ColumnReader(cells);
        Kind tried = Kind.STRING;
        int index = ByteMasks.next(left, 0, cells.size);
        while (index >= 0 && !InferredColumn.isAlwaysText(cells.seen)) {
            Kind kind = Kind.of(InferredColumn.scalarType(cells.seen));
            if (kind != tried) {
                tried = kind;
                left = reader.readUsual(kind, left, new long[cells.size]);
            } else {
                note(cells, index, reader);
                Bits.clear(left, index);
            }
            index = ByteMasks.next(left, index, cells.size);
        }
    }

    private static void note(Cells cells, int index, ColumnReader reader) {
        int flag = reader.read(index);
        boolean total = flag == ValueKinds.TEXT && isTotal(cells, index);
        if (cells.ambiguity == null && (total || (flag & ValueKinds.UNCLEAR) != 0)) {
            cells.ambiguity = cells.error(
                    index,
                    total
                            ? Cells.quoted(cells.text(index)) + " marks a row of totals, " + TotalRow.ADVICE
                            : ValueKinds.ambiguityMessage(flag, cells.text(index)));
            cells.root().hasNewTypeInfo = true;
        }
        cells.see(total ? ValueKinds.NULL_WORD : flag);
    }

    /** Whether the cell is a label such as "Total" in the file's last row, in a column that has no other text. */
    private static boolean isTotal(Cells cells, int index) {
        return index == cells.size - 1
                && cells.chunk.endsFile
                && TotalRow.isCheckedIn(cells.chunk.file())
                && !(InferredColumn.scalarType(cells.seen) instanceof StringType)
                && TotalRow.isLabel(cells.text(index));
    }
}
