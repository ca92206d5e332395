package dev.silt.text;

import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.SiltException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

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
        if (options.skipLines() == null && sniffer.isHeading(index + 1)) {
            throw new BadRowException(
                    Chunk.place(file, rows.get(index + 1).getStartingLineNumber()),
                    null,
                    "the row has words above columns of numbers or dates, like a second header. Remove it, or use --skip-lines with --header; to keep it as data, add --skip-lines "
                            + (line - 1));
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
        if (filled(rows.get(index)) < width && isHeading(index + 1) && filled(rows.get(index + 1)) == width) {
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

    /** Whether the row alone would turn several columns of numbers or dates into text. */
    private boolean isHeading(int index) {
        if (index + 2 >= rows.size() || values(rows.get(index)) > 0) {
            return false;
        }
        List<String> words = rows.get(index).getFields();
        List<CsvRecord> below = rows.subList(index + 1, Math.min(rows.size(), index + LAYOUT_ROWS));
        int spoiled = 0;
        for (int i = 0; i < words.size(); i++) {
            List<String> values = column(below, i);
            if (ValueReader.of(words.get(i), Spelling.PLAIN) == Seen.TEXT
                    && !values.isEmpty()
                    && Spellings.noText(values, Spelling.PLAIN)) {
                spoiled++;
            }
        }
        return spoiled > 1;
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
        List<List<String>> cells =
                IntStream.range(0, width).mapToObj(i -> column(body, i)).toList();
        DecimalMark mark =
                options.decimalMark() == null ? Spellings.decimalMark(cells, delimiter) : options.decimalMark();
        Set<String> keys = new HashSet<>();
        List<CsvSyntax.Column> columns = new ArrayList<>();
        for (int i = 0; i < width; i++) {
            List<String> values = cells.get(i);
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
            DateOrder order = options.dateOrder() == null ? Spellings.dateOrder(values) : options.dateOrder();
            columns.add(
                    new CsvSyntax.Column(name.isEmpty() ? null : name, new Spelling(mark, delimiter == ';', order)));
        }
        return new CsvSyntax(start, delimiter, padded, columns);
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
