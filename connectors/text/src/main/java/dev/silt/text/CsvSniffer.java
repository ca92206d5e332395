package dev.silt.text;

import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.SiltException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a CSV file's delimiter, header and spellings from its first lines. */
final class CsvSniffer {
    static final int SAMPLE_CHARS = 1 << 16;
    private static final int LAYOUT_ROWS = 100;
    private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');

    private final String file;
    private final TextOptions options;
    private final char delimiter;
    private final List<CsvRecord> rows;

    private CsvSniffer(String file, TextOptions options, String text) {
        this.file = file;
        this.options = options;
        this.delimiter = options.delimiter() == null ? delimiter(text) : options.delimiter();
        this.rows = rows(text, delimiter, Integer.MAX_VALUE);
    }

    /** {@code whole} tells whether the sample is all of the file. */
    static CsvSyntax sniff(String file, String sample, boolean whole, TextOptions options) {
        String lines = whole ? sample : sample.substring(0, sample.lastIndexOf(Chunk.lineEnd(sample)) + 1);
        int skipped = Objects.requireNonNullElse(options.skipLines(), 0);
        int top = startOfLine(lines, skipped);
        String text = lines.substring(top);
        CsvSniffer sniffer = new CsvSniffer(file, options, text);
        if (options.header() != null) {
            return sniffer.syntax(top, options.header(), skipped + 1, sniffer.rows);
        }
        List<CsvRecord> rows = sniffer.rows;
        if (rows.isEmpty()) {
            throw new SiltException(file + " has no header row near its start.");
        }
        int index = options.skipLines() == null ? sniffer.headerIndex() : 0;
        CsvRecord header = rows.get(index);
        long line = header.getStartingLineNumber();
        if (filled(header) > 1 && values(header) == filled(header)) {
            throw new BadRowException(
                    Chunk.place(file, skipped + line),
                    null,
                    "the first row holds only numbers and dates, so it is no header. Name the columns with --header");
        }
        long lastLine = line
                + header.getFields().stream()
                        .mapToLong(name -> (name + " ").lines().count() - 1)
                        .sum();
        return sniffer.syntax(
                top + startOfLine(text, lastLine),
                header.getFields(),
                skipped + line,
                rows.subList(index + 1, rows.size()));
    }

    private static int startOfLine(String text, long line) {
        int at = 0;
        for (long passed = 0; passed < line && at < text.length(); at++) {
            if (text.charAt(at) == '\n' || (text.charAt(at) == '\r' && !text.startsWith("\n", at + 1))) {
                passed++;
            }
        }
        return at;
    }

    /** The delimiter that gives the most rows of one width, which a row at the top has too. */
    private static char delimiter(String text) {
        char best = ',';
        long bestScore = 0;
        for (char candidate : DELIMITERS) {
            List<CsvRecord> rows = text.indexOf(candidate) < 0 ? List.of() : rows(text, candidate, LAYOUT_ROWS);
            int width = usualWidth(rows);
            long even = rows.stream()
                                    .filter(row -> row.getFieldCount() == width && values(row) == 0)
                                    .limit(1)
                                    .count()
                            * LAYOUT_ROWS
                    + rows.stream().filter(row -> row.getFieldCount() == width).count();
            long score = width < 2 ? 0 : even * Limits.COLUMNS + width;
            if (score > bestScore) {
                best = candidate;
                bestScore = score;
            }
        }
        return best;
    }

    /** The rows that are not empty, read leniently. Parsing proper reports their faults. */
    private static List<CsvRecord> rows(String text, char delimiter, int limit) {
        CsvRecordHandler handler = CsvRecordHandler.of(builder -> builder.maxFields(text.length() + 1)
                .maxFieldSize(text.length() + 1)
                .maxRecordSize(text.length() + 1));
        List<CsvRecord> rows = new ArrayList<>();
        Iterator<CsvRecord> records = CsvSyntax.reader(delimiter)
                .allowExtraCharsAfterClosingQuote(true)
                .build(handler, text)
                .iterator();
        while (rows.size() < limit && records.hasNext()) {
            CsvRecord row = records.next();
            if (filled(row) > 0) {
                rows.add(row);
            }
        }
        return rows;
    }

    private static int usualWidth(List<CsvRecord> rows) {
        Map<Integer, Integer> counts = new HashMap<>();
        int usual = 0;
        for (CsvRecord row : rows) {
            if (counts.merge(row.getFieldCount(), 1, Integer::sum) >= counts.getOrDefault(usual, 0)) {
                usual = row.getFieldCount();
            }
        }
        return usual;
    }

    /** Skips titles and notes, but only if what follows is plainly a header; to skip a true header would lose a row. */
    private int headerIndex() {
        int width = usualWidth(rows);
        int index = 0;
        while (index < rows.size() - 1 && isTitle(rows.get(index), rows.get(index + 1), width)) {
            index++;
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

    private CsvSyntax syntax(int start, List<String> header, long line, List<CsvRecord> body) {
        String place = Chunk.place(file, line);
        if (header.size() > Limits.COLUMNS) {
            throw new BadRowException(
                    place, null, "there are more than " + Limits.COLUMNS + " columns, which is the limit");
        }
        boolean padded = header.size() > 1
                && header.stream().skip(1).allMatch(name -> name.startsWith(" "))
                && body.stream()
                        .allMatch(row -> row.getFields().stream().skip(1).anyMatch(value -> value.startsWith(" ")));
        int width = Math.max(header.size(), usualWidth(body));
        DecimalMark mark = options.decimalMark() == null ? decimalMark(body) : options.decimalMark();
        Set<String> keys = new HashSet<>();
        List<CsvSyntax.Column> columns = new ArrayList<>();
        for (int i = 0; i < width; i++) {
            List<String> values = column(body, i);
            String name = i < header.size() ? header.get(i).strip() : "";
            if (padded && name.length() > 1 && name.startsWith("\"") && name.endsWith("\"")) {
                name = name.substring(1, name.length() - 1);
            }
            if (name.isEmpty() && !values.isEmpty()) {
                if (i >= header.size()) {
                    break;
                }
                name = "_c" + i;
            }
            if (name.indexOf('\0') >= 0) {
                throw new BadRowException(
                        place,
                        null,
                        "the header holds NUL characters. If this is text, name its encoding, as in --encoding UTF-16LE");
            }
            if (!name.isEmpty() && !keys.add(Shape.key(name))) {
                throw new BadRowException(place, name, "the header has this name twice");
            }
            DateOrder order = options.dateOrder() == null ? dateOrder(values) : options.dateOrder();
            columns.add(
                    new CsvSyntax.Column(name.isEmpty() ? null : name, new Spelling(mark, delimiter == ';', order)));
        }
        return new CsvSyntax(start, delimiter, padded, columns);
    }

    /** The mark that the columns of numbers agree on. Between commas, "1,5" may as well be a list. */
    private @Nullable DecimalMark decimalMark(List<CsvRecord> body) {
        Set<DecimalMark> marks = EnumSet.noneOf(DecimalMark.class);
        for (int i = usualWidth(body) - 1; i >= 0; i--) {
            List<String> values = column(body, i);
            for (String value : values) {
                DecimalMark mark = SpelledNumbers.evidence(value);
                if (mark != null) {
                    if (!marks.contains(mark) && allNumbers(values, mark)) {
                        marks.add(mark);
                    }
                    break;
                }
                if (Character.isLetter(value.charAt(0)) && ValueReader.of(value, Spelling.PLAIN) == Seen.TEXT) {
                    break;
                }
            }
        }
        if (marks.contains(DecimalMark.COMMA)) {
            return marks.size() == 1 && delimiter != ',' ? DecimalMark.COMMA : null;
        }
        return marks.isEmpty() ? null : DecimalMark.POINT;
    }

    private static boolean allNumbers(List<String> values, DecimalMark mark) {
        Spelling spelling = new Spelling(mark, false, null);
        return values.stream().limit(LAYOUT_ROWS).allMatch(value -> ValueReader.of(value, spelling) != Seen.TEXT);
    }

    /** The order that some of the values prove and none contradicts. */
    private static @Nullable DateOrder dateOrder(List<String> values) {
        Set<DateOrder> orders = EnumSet.allOf(DateOrder.class);
        for (String value : values) {
            if (ValueReader.of(value, Spelling.PLAIN) == Seen.NULL_WORD) {
                continue;
            }
            if (!SpelledTimes.hasYearLast(value)) {
                return null;
            }
            orders.removeIf(order -> ValueReader.of(value, new Spelling(null, false, order)) == Seen.TEXT);
        }
        // 31/01/24 may have the year first, but 01/31/24 cannot.
        boolean proven = orders.size() == 1
                && (orders.contains(DateOrder.MDY) || values.stream().noneMatch(SpelledTimes::hasShortYear));
        return proven ? orders.iterator().next() : null;
    }

    /** The values of a column that are not blank. */
    private static List<String> column(List<CsvRecord> rows, int index) {
        List<String> values = new ArrayList<>();
        for (CsvRecord row : rows) {
            if (index < row.getFieldCount() && !row.getField(index).isBlank()) {
                values.add(row.getField(index).strip());
            }
        }
        return values;
    }

    private static int filled(CsvRecord row) {
        int filled = 0;
        for (String field : row.getFields()) {
            filled += field.isBlank() ? 0 : 1;
        }
        return filled;
    }

    /** How many of the fields are numbers, dates or the like, which names seldom are. */
    private static int values(CsvRecord row) {
        int values = 0;
        for (String field : row.getFields()) {
            values += (ValueReader.of(field, Spelling.PLAIN)
                                    & (Seen.TEXT | Seen.NULL_WORD | Seen.NOT_FINITE | Seen.BOOLEAN))
                            == 0
                    ? 1
                    : 0;
        }
        return values;
    }
}
