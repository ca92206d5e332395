package dev.silt.text;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.SiltException;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The layout of one CSV file.
 *
 * @param padded whether spaces follow each delimiter, and so are not part of the values
 * @param escaped whether to undo the escape of {@link Formulas}
 * @param columns one for each field of a row
 */
record CsvSyntax(int start, char delimiter, boolean padded, boolean escaped, boolean fillsShortRows, List<Column> columns)
        implements Syntax {
    /** A column without a name is an empty one that a spreadsheet left behind. */
    record Column(@Nullable String name, Spelling spelling) {}

    List<String> names() {
        return columns.stream().map(Column::name).filter(Objects::nonNull).toList();
    }

    static CsvReader.CsvReaderBuilder reader(char delimiter) {
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .skipEmptyLines(false)
                .maxBufferSize(2 * Limits.VALUE_BYTES);
    }

    @Override
    public int cut(char[] chars, int length) {
        // Only a string has a fast search.
        String text = new String(chars, 0, length);
        char lineEnd = Chunk.lineEnd(text);
        // A final carriage return may be half of a line break.
        int limit = text.endsWith("\r") ? text.length() - 1 : text.length();
        int cut = 0;
        int nextBreak = text.indexOf(lineEnd);
        for (int from = 0; from >= 0 && nextBreak >= 0; ) {
            int open = openingQuote(text, from);
            int until = open < 0 ? limit : open;
            if (nextBreak < from) {
                nextBreak = text.indexOf(lineEnd, from);
            }
            if (nextBreak >= 0 && nextBreak < until) {
                cut = text.lastIndexOf(lineEnd, until - 1) + 1;
            }
            from = open < 0 ? -1 : afterClosingQuote(text, open);
        }
        return cut;
    }

    @Override
    public void parse(Chunk chunk, Cells rows) {
        CsvRows handler = new CsvRows(this, chunk, rows);
        String text = chunk.text();
        for (int open = openingQuote(text, 0); open >= 0; ) {
            int after = afterClosingQuote(text, open);
            if (after < 0 || !endsField(text, after)) {
                throw new BadRowException(
                        chunk.place(Chunk.lineBreaks(text, open)),
                        null,
                        "the quote that opens "
                                + Cells.quoted(text.substring(open + 1)
                                        .lines()
                                        .findFirst()
                                        .orElse(""))
                                + " is not closed at the end of a value. A quote inside a value is written twice");
            }
            open = openingQuote(text, after);
        }
        try (CsvReader<Cells> reader =
                reader(delimiter).trimWhitespacesAroundQuotes(padded).build(handler, new StringReader(text))) {
            // The handler keeps every record to itself, so asking for one parses them all.
            reader.forEach(record -> {});
        } catch (CsvParseException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            if (e.getCause() instanceof BadValue bad) {
                throw bad.at(handler.place());
            }
            throw new SiltException(
                    handler.place() + " is not valid CSV: "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A quote opens a value only at its start; anywhere else it is an inch mark or the like. */
    private int openingQuote(String text, int from) {
        for (int quote = text.indexOf('"', from); quote >= 0; quote = text.indexOf('"', quote + 1)) {
            int before = quote - 1;
            while (padded && before >= 0 && text.charAt(before) == ' ') {
                before--;
            }
            if (before < 0 || isBoundary(text.charAt(before))) {
                return quote;
            }
        }
        return -1;
    }

    private static int afterClosingQuote(String text, int open) {
        int quote = text.indexOf('"', open + 1);
        while (quote >= 0 && quote + 1 < text.length() && text.charAt(quote + 1) == '"') {
            quote = text.indexOf('"', quote + 2);
        }
        return quote < 0 ? -1 : quote + 1;
    }

    private boolean endsField(String text, int from) {
        int at = from;
        while (padded && at < text.length() && text.charAt(at) == ' ') {
            at++;
        }
        return at == text.length() || isBoundary(text.charAt(at));
    }

    private boolean isBoundary(char c) {
        return c == delimiter || c == '\n' || c == '\r';
    }
}
