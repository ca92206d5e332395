package dev.silt.text;

import de.siegmar.fastcsv.reader.CsvRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Statistics of a CSV file's first rows, for detecting its layout. */
final class SampleRows {
    /** The number of rows from which the delimiter and header are detected. */
    static final int LAYOUT_ROWS = 100;

    private SampleRows() {}

    static int usualWidth(List<CsvRecord> rows) {
        Map<Integer, Integer> counts = new HashMap<>();
        int usual = 0;
        for (CsvRecord row : rows) {
            if (counts.merge(row.getFieldCount(), 1, Integer::sum) >= counts.getOrDefault(usual, 0)) {
                usual = row.getFieldCount();
            }
        }
        return usual;
    }

    /** The values of a column that are not blank. */
    static List<String> column(List<CsvRecord> rows, int index) {
        List<String> values = new ArrayList<>();
        for (CsvRecord row : rows) {
            if (index < row.getFieldCount() && !row.getField(index).isBlank()) {
                values.add(row.getField(index).strip());
            }
        }
        return values;
    }

    static int filled(CsvRecord row) {
        int filled = 0;
        for (String field : row.getFields()) {
            filled += field.isBlank() ? 0 : 1;
        }
        return filled;
    }

    /** How many of the fields are numbers, dates or the like, which names seldom are. */
    static int values(CsvRecord row) {
        int values = 0;
        for (String field : row.getFields()) {
            values += (ValueReader.of(field, Spelling.PLAIN)
                                    & (ValueKinds.TEXT
                                            | ValueKinds.NULL_WORD
                                            | ValueKinds.NOT_FINITE
                                            | ValueKinds.BOOLEAN))
                            == 0
                    ? 1
                    : 0;
        }
        return values;
    }
}
