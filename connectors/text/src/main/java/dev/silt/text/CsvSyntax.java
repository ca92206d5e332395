package dev.silt.text;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The layout of one CSV file, and its parser.
 *
 * @param start where the first record starts in the file's text
 * @param padded whether spaces follow each delimiter, and so are not part of the values
 * @param escaped whether to undo the escape of {@link Formulas}
 * @param hasAmbiguousValues whether the first rows have a number or date that only later rows can disambiguate
 * @param columns one for each field of a row
 */
record CsvSyntax(
        int start,
        char delimiter,
        boolean padded,
        boolean escaped,
        boolean fillsShortRows,
        boolean hasAmbiguousValues,
        List<Column> columns)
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

    /** The cells for each field of a row, or null for a field without a name. */
    @Nullable
    Cells[] cells(Cells rows) {
        // Set the spellings only once per file, since LateSpellings may have refined them since.
        boolean isNewFile = rows.spellingsFile != rows.chunk.file();
        rows.spellingsFile = rows.chunk.file();
        @Nullable Cells[] cells = new Cells[columns.size()];
        for (int i = 0; i < cells.length; i++) {
            Column column = columns.get(i);
            if (column.name() != null) {
                Cells field = rows.field(column.name());
                if (isNewFile) {
                    field.spelling = field.nested ? Spelling.PLAIN : column.spelling();
                }
                cells[i] = field;
            }
        }
        return cells;
    }

    /** The fields up to the last that has a name. */
    int namedFields() {
        int count = columns.size();
        while (count > 0 && columns.get(count - 1).name() == null) {
            count--;
        }
        return count;
    }

    /** Whether a row may have so many fields. */
    boolean allows(int fields) {
        return fields <= columns.size() && (fillsShortRows || fields >= namedFields());
    }

    @Override
    public int cut(Chunk chunk) {
        CsvIndex index = chunk.csvIndex();
        int end = index.build(chunk, this);
        // Limit the number of records, since even a short or blank row takes a cell for every column.
        int mostRecords = 1 + (int) (chunk.mostCells(2) / Math.max(1, columns.size()));
        return index.records(chunk.lineBreaks, end) > mostRecords
                ? index.afterRecords(chunk.lineBreaks, mostRecords)
                : end;
    }

    @Override
    public boolean split(Chunk chunk, Cells rows) {
        CsvIndex index = chunk.csvIndex();
        return index.isPlain && !hasBadQuote(chunk) && new CsvSplitter(this, rows).split();
    }

    @Override
    public void parse(Chunk chunk, Cells rows) {
        String text = chunk.decode();
        if (hasBadQuote(chunk)) {
            int open = new String(chunk.text, 0, chunk.csvIndex().badQuote, StandardCharsets.UTF_8).length();
            throw new BadRowException(
                    chunk.place(Chunk.lineBreaks(text, open)),
                    null,
                    "the quote that opens "
                            + Cells.quoted(
                                    text.substring(open + 1).lines().findFirst().orElse(""))
                            + " is not closed at the end of a value. A quote inside a value is written twice");
        }
        CsvRows handler = new CsvRows(this, chunk, rows);
        try (CsvReader<Cells> reader =
                reader(delimiter).trimWhitespacesAroundQuotes(padded).build(handler, new StringReader(text))) {
            // The handler stores each record in the cells and returns none, so this parses the whole chunk.
            reader.forEach(record -> {});
        } catch (CsvParseException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            if (e.getCause() instanceof BadValue bad) {
                throw bad.at(handler.place());
            }
            throw new BadInputException(
                    handler.place() + " is not valid CSV: "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean hasBadQuote(Chunk chunk) {
        return chunk.csvIndex().badQuote >= 0 && chunk.csvIndex().badQuote < chunk.length;
    }
}
