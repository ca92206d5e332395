package dev.silt.text;

import de.siegmar.fastcsv.reader.CsvRecord;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells whether the first row of a CSV file is data, by comparing each of its fields with the column below. */
final class FirstRow {
    private static final int NUMBERS = ValueKinds.NUMBER | ValueKinds.UNCLEAR_NUMBER;
    private static final int TIMES =
            ValueKinds.DATE | ValueKinds.TIMESTAMP | ValueKinds.FINE_TIMESTAMP | ValueKinds.UNCLEAR_DATE;

    private FirstRow() {}

    /**
     * Returns why the row looks like data, as words to follow "the first row", or null if it may be a header.
     *
     * @param chosen whether the user selected this row with {@code skipLines}, so that only a row with no names is
     *     refused
     */
    static @Nullable String signOfData(CsvRecord row, List<CsvRecord> below, boolean chosen) {
        int filled = SampleRows.filled(row);
        boolean hasName = SampleRows.values(row) < filled;
        String alike = null;
        boolean differs = false;
        for (int i = 0; i < row.getFieldCount() && !(differs && hasName); i++) {
            String field = row.getField(i).strip();
            int kind = kind(field);
            List<String> values = SampleRows.column(below, i);
            int kindBelow = kind(values);
            if (kind == 0 || kindBelow == 0) {
                continue;
            }
            if (kindBelow == ValueKinds.TEXT) {
                // A column's name seldom recurs among its values, unless the whole header is repeated.
                boolean recurs = Collections.frequency(values, field) > 1
                        && below.stream().noneMatch(other -> other.getFields().equals(row.getFields()));
                alike = alike == null && recurs ? field : alike;
            } else if (kind != kindBelow) {
                differs = true;
            } else if (!isYear(field) || values.stream().allMatch(FirstRow::isYear)) {
                alike = alike == null ? field : alike;
            }
        }
        if (filled > 1 && !hasName && (alike != null || below.isEmpty())) {
            return "holds only numbers and dates";
        }
        return alike == null || differs || chosen || numbersColumns(row)
                ? null
                : "has " + Cells.quoted(alike) + " above values of the same sort";
    }

    /** Whether the fields after the first count up from 0 or 1, as months or ages do. */
    private static boolean numbersColumns(CsvRecord row) {
        int first = row.getFieldCount() > 1 && row.getField(1).equals("0") ? 0 : 1;
        for (int i = 1; i < row.getFieldCount(); i++) {
            if (!row.getField(i).equals(Integer.toString(first + i - 1))) {
                return false;
            }
        }
        return row.getFieldCount() > 3;
    }

    private static boolean isYear(String text) {
        return text.matches("(1[789]|2[01])\\d\\d");
    }

    /** The value kind that all the values share: {@link ValueKinds#TEXT} if they differ, and 0 if all are null. */
    private static int kind(List<String> values) {
        int all = 0;
        for (int i = 0; i < values.size() && all != ValueKinds.TEXT; i++) {
            int kind = kind(values.get(i));
            all = kind == 0 || kind == all ? all : all == 0 ? kind : ValueKinds.TEXT;
        }
        return all;
    }

    private static int kind(String text) {
        int flag = ValueReader.of(text, Spelling.PLAIN);
        if ((flag & (NUMBERS | TIMES)) != 0) {
            return (flag & NUMBERS) != 0 ? NUMBERS : TIMES;
        }
        return flag == ValueKinds.NULL_WORD || flag == ValueKinds.NOT_FINITE ? 0 : flag;
    }
}
