package dev.silt.text;

import static dev.silt.text.SampleRows.LAYOUT_ROWS;
import static dev.silt.text.SampleRows.column;
import static dev.silt.text.SampleRows.filled;
import static dev.silt.text.SampleRows.usualWidth;
import static dev.silt.text.SampleRows.values;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.silt.columnar.BadRowException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a CSV file's header from its first rows: it skips titles above the header, and detects a row of units below.
 */
final class CsvHeader {
    private CsvHeader() {}

    /**
     * Returns the header's index. Titles are skipped only above an unmistakable header, since a wrong skip loses a row.
     */
    static int find(List<CsvRecord> rows) {
        int width = usualWidth(rows);
        int index = 0;
        while (index < rows.size() - 1 && isTitle(rows.get(index), rows.get(index + 1), width)) {
            index++;
        }
        if (filled(rows.get(index)) < width
                && wordsAboveValues(rows, index + 1).size() > 1
                && filled(rows.get(index + 1)) == width) {
            // This row names groups of columns, and the real header is the next one.
            return index + 1;
        }
        CsvRecord header = rows.get(index);
        if (index == 0 || width < 2 || header.getFieldCount() != width || values(header) > 0) {
            return 0;
        }
        CsvRecord above = rows.get(index - 1);
        boolean plain = width > 2
                || isApart(above, header)
                || isComment(above)
                || rows.stream().skip(index + 1L).anyMatch(row -> values(row) > 0);
        return plain ? index : 0;
    }

    /** Refuses a header that looks like data, and data that looks like a second header. */
    static void check(List<CsvRecord> rows, int index, String file, @Nullable Integer skipped) {
        CsvRecord header = rows.get(index);
        long line = header.getStartingLineNumber();
        String sign = FirstRow.signOfData(header, below(rows, index), skipped != null);
        if (sign != null) {
            throw new BadRowException(
                    Chunk.place(file, line + (skipped == null ? 0 : skipped)),
                    null,
                    "the first row " + sign + ", so it is no header. Name the columns with header(...)"
                            + (values(header) == filled(header)
                                    ? ""
                                    : "; if it is one, add skipLines(" + (line - 1) + ")"));
        }
        List<String> words = skipped == null ? wordsAboveValues(rows, index + 1) : List.of();
        if (words.size() > 1 || (words.size() == 1 && looksLikeUnit(words.get(0)))) {
            throw new BadRowException(
                    Chunk.place(file, rows.get(index + 1).getStartingLineNumber()),
                    null,
                    "the row has words above columns of numbers or dates, like a second header. Remove it, or use skipLines(...) with header(...); to keep it as data, add skipLines("
                            + (line - 1) + ")");
        }
    }

    /** The fields of this row that are the only text in a column of numbers or dates, as units would be. */
    private static List<String> wordsAboveValues(List<CsvRecord> rows, int index) {
        if (index + 1 >= rows.size()) {
            return List.of();
        }
        List<String> fields = rows.get(index).getFields();
        List<CsvRecord> below = below(rows, index);
        if (below.size() > 2 && values(below.get(0)) == 0) {
            // A header may have a third row, as for a description under the unit.
            below = below.subList(1, below.size());
        }
        List<String> words = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            List<String> values = column(below, i);
            if (isText(fields.get(i))
                    && values.stream().anyMatch(value -> ValueReader.of(value, Spelling.PLAIN) != ValueKinds.NULL_WORD)
                    && DecimalMarkInference.noText(values, Spelling.PLAIN)) {
                words.add(fields.get(i).strip());
            }
        }
        // A unit can also be a number, such as 1 or 1000, so require more words than numbers. With only one row below,
        // a single word is too little evidence.
        return words.size() > Math.max(values(rows.get(index)), below.size() == 1 ? 1 : 0) ? words : List.of();
    }

    private static List<CsvRecord> below(List<CsvRecord> rows, int index) {
        return rows.subList(index + 1, Math.min(rows.size(), index + LAYOUT_ROWS));
    }

    /** With a digit it is more likely a code such as 12a or B2, unless it is in brackets or has a power, as m/s2 has. */
    private static boolean looksLikeUnit(String word) {
        return word.matches("\\D*|[(\\[].*[)\\]]|(\\D*[ms]\\^?-?[123])+\\D*");
    }

    private static boolean isText(String field) {
        return ValueReader.of(field, Spelling.PLAIN) == ValueKinds.TEXT;
    }

    private static boolean isTitle(CsvRecord row, CsvRecord next, int width) {
        if (filled(row) == 1) {
            return !row.getField(0).isBlank() || width > 2;
        }
        return (isComment(row) && row.getFieldCount() != width) || (filled(row) <= width / 2 && isApart(row, next));
    }

    private static boolean isComment(CsvRecord row) {
        return row.getField(0).startsWith("#") || row.getField(0).startsWith("sep=");
    }

    private static boolean isApart(CsvRecord row, CsvRecord next) {
        return next.getStartingLineNumber() > row.getStartingLineNumber() + 1;
    }
}
