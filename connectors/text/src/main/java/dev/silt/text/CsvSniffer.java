package dev.silt.text;

import static dev.silt.text.SampleRows.LAYOUT_ROWS;
import static dev.silt.text.SampleRows.column;
import static dev.silt.text.SampleRows.filled;
import static dev.silt.text.SampleRows.usualWidth;
import static dev.silt.text.SampleRows.values;

import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds a CSV file's delimiter, header and spellings from its first lines. */
final class CsvSniffer {
    static final int SAMPLE_BYTES = 1 << 16;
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
            throw new BadInputException(file + " has no header row near its start.");
        }
        // If the first row names only columns of the table, it is the header and no heuristics are needed.
        boolean known = sniffer.namesTableColumns(rows.get(0));
        int index = known || options.skipLines() != null ? 0 : CsvHeader.find(rows);
        CsvRecord header = rows.get(index);
        long line = header.getStartingLineNumber();
        if (!known) {
            CsvHeader.check(rows, index, file, options.skipLines());
        }
        long lastLine = line
                + header.getFields().stream()
                        .mapToLong(name -> (name + " ").lines().count() - 1)
                        .sum();
        return sniffer.syntax(
                top + startOfLine(text, lastLine),
                sniffer.names(header),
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

    /** Picks the delimiter that gives the most rows of equal width, and prefers one that also gives a likely header. */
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

    /** Reads the non-empty rows leniently. Syntax errors are reported later, when the file is parsed. */
    @SuppressWarnings("removal") // Nothing else lets FastCSV read past a title in quotes, or try a wrong delimiter.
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

    private List<String> names(CsvRecord header) {
        return options.exactText()
                ? header.getFields()
                : header.getFields().stream().map(Formulas::unescape).toList();
    }

    private boolean namesTableColumns(CsvRecord row) {
        return row.getFieldCount() == usualWidth(rows)
                && names(row).stream().allMatch(name -> options.tableKeys().contains(InferredColumn.key(name)));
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
        DecimalMark mark = options.decimalMark() == null
                ? DecimalMarkInference.decimalMark(cells, delimiter)
                : options.decimalMark();
        boolean hasAmbiguousValues =
                mark == null && cells.stream().anyMatch(values -> DecimalMarkInference.dependOnMark(values, delimiter));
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
                        "the header holds NUL characters. If this is text, name its encoding, as in encoding(Charset.forName(\"UTF-16LE\"))");
            }
            if (!name.isEmpty() && !keys.add(InferredColumn.key(name))) {
                throw new BadRowException(place, name, "the header has this name twice");
            }
            DateEvidence dates = new DateEvidence();
            values.forEach(dates::add);
            DateOrder order = options.dateOrder() == null ? dates.order() : options.dateOrder();
            hasAmbiguousValues |= order == null && dates.isOpen();
            columns.add(
                    new CsvSyntax.Column(name.isEmpty() ? null : name, new Spelling(mark, delimiter == ';', order)));
        }
        return new CsvSyntax(
                start, delimiter, padded, !options.exactText(), options.fillShortRows(), hasAmbiguousValues, columns);
    }
}
