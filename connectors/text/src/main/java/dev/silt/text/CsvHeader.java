package dev.silt.text;

import static dev.silt.text.SampleRows.LAYOUT_ROWS;
import static dev.silt.text.SampleRows.column;
import static dev.silt.text.SampleRows.filled;
import static dev.silt.text.SampleRows.usualWidth;
import static dev.silt.text.SampleRows.values;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.silt.columnar.BadRowException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells a CSV file's header from the titles above it, and its data from units and totals, by the looks of its first rows. */
final class CsvHeader {
    private CsvHeader() {}

    /** Skips titles and notes, but only if what follows is plainly a header; to skip a true header would lose a row. */
    static int find(List<CsvRecord> rows) {
        int width = usualWidth(rows);
        int index = 0;
        while (index < rows.size() - 1 && isTitle(rows.get(index), rows.get(index + 1), width)) {
            index++;
        }
        if (filled(rows.get(index)) < width
                && spoiledColumns(rows, index + 1).size() > 1
                && filled(rows.get(index + 1)) == width) {
            // A row that names groups of columns.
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
        if (filled(header) > 1 && values(header) == filled(header)) {
            throw new BadRowException(
                    Chunk.place(file, line + (skipped == null ? 0 : skipped)),
                    null,
                    "the first row holds only numbers and dates, so it is no header. Name the columns with --header");
        }
        List<String> words = skipped == null ? spoiledColumns(rows, index + 1) : List.of();
        if (words.size() > 1 || (words.size() == 1 && words.get(0).chars().noneMatch(Character::isDigit))) {
            throw new BadRowException(
                    Chunk.place(file, rows.get(index + 1).getStartingLineNumber()),
                    null,
                    "the row has words above columns of numbers or dates, like a second header. Remove it, or use --skip-lines with --header; to keep it as data, add --skip-lines "
                            + (line - 1));
        }
    }

    /** The words of this row that alone would turn a column of numbers or dates into text. */
    private static List<String> spoiledColumns(List<CsvRecord> rows, int index) {
        if (index + 2 >= rows.size() || values(rows.get(index)) > 0) {
            return List.of();
        }
        List<String> fields = rows.get(index).getFields();
        List<CsvRecord> below = rows.subList(index + 1, Math.min(rows.size(), index + LAYOUT_ROWS));
        List<String> words = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            List<String> values = column(below, i);
            if (isText(fields.get(i))
                    && values.stream().anyMatch(value -> ValueReader.of(value, Spelling.PLAIN) != Seen.NULL_WORD)
                    && Spellings.noText(values, Spelling.PLAIN)) {
                words.add(fields.get(i).strip());
            }
        }
        return words;
    }

    /** Refuses a last row that is labelled as a total and holds the sum of a column. The rows are all of the data. */
    static void checkForTotals(List<CsvRecord> rows, String file, long headerLine) {
        if (rows.size() < 3 || !Inference.namesTotals(rows.get(rows.size() - 1).getField(0))) {
            return;
        }
        CsvRecord last = rows.get(rows.size() - 1);
        for (int i = 1; i < last.getFieldCount(); i++) {
            List<String> values = column(rows.subList(0, rows.size() - 1), i);
            for (DecimalMark mark : DecimalMark.values()) {
                double total = number(last.getField(i), mark);
                double sum = values.stream()
                        .mapToDouble(value -> number(value, mark))
                        .sum();
                if (total != 0 && Math.abs(sum - total) <= Math.abs(total) * 1e-9) {
                    throw new BadRowException(
                            Chunk.place(file, last.getStartingLineNumber()),
                            null,
                            "the row holds the totals of those above, which would count each twice. Remove it; to keep it as data, add --skip-lines "
                                    + (headerLine - 1));
                }
            }
        }
    }

    /** 0 for other text. */
    private static double number(String text, DecimalMark mark) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        ValueReader reader = new ValueReader(new Spelling(mark, false, null));
        return (reader.read(bytes, 0, bytes.length) & Seen.NUMBER) == 0
                ? 0
                : reader.number().toDouble();
    }

    private static boolean isText(String field) {
        return ValueReader.of(field, Spelling.PLAIN) == Seen.TEXT;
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
