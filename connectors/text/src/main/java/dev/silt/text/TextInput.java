package dev.silt.text;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InputContext;
import dev.silt.columnar.files.InputFiles;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import io.delta.kernel.types.StructType;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * CSV or JSON, plain or compressed with gzip or ZSTD, as rows to write to a table.
 *
 * <pre>{@code table.append(TextInput.of(Path.of("events.csv")).dateOrder(DateOrder.DMY));}</pre>
 *
 * <p>A column that the table has is parsed as the table's type. Any other gets an inferred type that holds every value
 * in the input without loss. The setters change this input and return it.
 *
 * <p>Errors come from the operation that reads the input. A value that does not fit its type or is ambiguous, and a
 * syntax error, is a {@link BadRowException} that names the file and line. A fault in a whole file, such as damaged
 * compression or columns that differ from the first file's, is a {@code BadInputException}. A file that cannot be read
 * is a {@code StorageException}.
 */
public final class TextInput implements Input {
    private final List<Path> paths;
    private final @Nullable TextFile stream;
    private @Nullable TextFormat format;
    private Charset encoding = StandardCharsets.UTF_8;
    private @Nullable Character delimiter;
    private @Nullable DecimalMark decimalMark;
    private @Nullable DateOrder dateOrder;
    private @Nullable Integer skipLines;
    private @Nullable List<String> header;

    private boolean exactText;
    private boolean fillShortRows;
    private boolean keepTotalRow;
    private boolean partitionFolders = true;
    private DoubleConsumer surveyListener = share -> {};

    private TextInput(List<Path> paths, @Nullable TextFile stream) {
        this.paths = paths;
        this.stream = stream;
    }

    /**
     * Reads files, folders or globs, as {@link #of(List)} does.
     *
     * @throws IllegalArgumentException if no path is given
     */
    public static TextInput of(Path... files) {
        return of(List.of(files));
    }

    /**
     * Reads files, folders of files or globs, in this order. They must be all CSV or all JSON, and CSV files must have
     * the same columns, in any order. Nothing is opened until the input is read.
     *
     * @throws IllegalArgumentException if the list is empty
     */
    public static TextInput of(List<Path> files) {
        if (files.isEmpty()) {
            throw new IllegalArgumentException("There must be at least one file to read.");
        }
        return new TextInput(List.copyOf(files), null);
    }

    /**
     * Reads a stream, which is consumed and closed, so the input can be used only once. Error messages call it
     * {@code name}, and the name's extension counts as a file's would.
     */
    public static TextInput of(InputStream stream, String name) {
        return new TextInput(List.of(), TextFile.of(stream, name));
    }

    /**
     * Sets the format. By default the file's extension decides. Without a known extension, text that starts with a
     * brace or bracket is JSON, and any other is CSV.
     */
    public TextInput format(TextFormat newFormat) {
        format = newFormat;
        return this;
    }

    /** Sets the encoding of text that has no byte-order mark. The default is UTF-8. */
    public TextInput encoding(Charset newEncoding) {
        encoding = newEncoding;
        return this;
    }

    /**
     * Sets the CSV delimiter. By default it is a comma, semicolon, tab or bar, whichever splits the first rows evenly.
     *
     * @throws IllegalArgumentException if it is a double quote or a line break
     */
    public TextInput delimiter(char newDelimiter) {
        if (newDelimiter == '"' || newDelimiter == '\r' || newDelimiter == '\n') {
            throw new IllegalArgumentException("A quote or a line break cannot be the delimiter.");
        }
        delimiter = newDelimiter;
        return this;
    }

    /**
     * Sets the decimal mark of numbers in CSV. By default it is inferred from the values, so this is needed only if
     * they leave a number such as 1,234 ambiguous.
     */
    public TextInput decimalMark(DecimalMark mark) {
        decimalMark = mark;
        return this;
    }

    /**
     * Sets the order of day and month in dates such as 01/02/2024. By default it is inferred from the values of each
     * CSV column, so CSV needs this only if they are ambiguous.
     */
    public TextInput dateOrder(DateOrder order) {
        dateOrder = order;
        return this;
    }

    /**
     * Sets the number of lines to skip before a CSV file's header. By default, title rows are detected and skipped.
     *
     * @throws IllegalArgumentException if it is negative
     */
    public TextInput skipLines(int lines) {
        if (lines < 0) {
            throw new IllegalArgumentException("The number of lines to skip cannot be negative.");
        }
        skipLines = lines;
        return this;
    }

    /** Names the columns of CSV that has no header row. By default the names come from each file's header. */
    public TextInput header(List<String> names) {
        header = List.copyOf(names);
        return this;
    }

    /**
     * Sets whether to keep the apostrophe that Silt's CSV output puts before text that a spreadsheet would run as a
     * formula. By default it is removed, so that exported text reads back unchanged.
     */
    public TextInput exactText(boolean exact) {
        exactText = exact;
        return this;
    }

    /**
     * Sets whether a CSV row with fewer fields than the header gets nulls for its last columns. By default such a row
     * is a {@link BadRowException}, since it may have been cut off or have lost a field in the middle.
     */
    public TextInput fillShortRows(boolean fill) {
        fillShortRows = fill;
        return this;
    }

    /**
     * Sets whether the last row of a CSV file is data even if it holds the sums of the rows above. By default such a
     * row is a {@link BadRowException}, since the table would count every row twice.
     */
    public TextInput keepTotalRow(boolean keep) {
        keepTotalRow = keep;
        return this;
    }

    /**
     * Sets whether Hive-style folders in the files' paths, such as {@code year=2024}, become columns. By default they
     * do.
     */
    public TextInput partitionFolders(boolean asColumns) {
        partitionFolders = asColumns;
        return this;
    }

    /**
     * Sets a progress listener for type inference, when that needs its own pass over the whole input. It receives the
     * fraction read so far, from 0 to 1, or NaN if the size is unknown. By default there is none.
     */
    public TextInput onInference(DoubleConsumer listener) {
        surveyListener = listener;
        return this;
    }

    @Override
    public BatchSource open(@Nullable StructType target, InputContext context) {
        InputFiles found = stream == null ? InputFiles.find(paths) : null;
        return withFolders(reading(found, target, Resources.of(context)).open(), found, target);
    }

    @Override
    public <T> T read(@Nullable StructType target, InputContext context, Function<BatchSource, T> reader) {
        InputFiles found = stream == null ? InputFiles.find(paths) : null;
        try (TextReading reading = reading(found, target, Resources.of(context))) {
            return reading.read(source -> reader.apply(withFolders(source, found, target)));
        }
    }

    private TextReading reading(@Nullable InputFiles found, @Nullable StructType target, Resources resources) {
        Set<String> keys =
                target == null ? Set.of() : InferredColumn.fieldsByKey(target).keySet();
        TextOptions options = new TextOptions(
                format,
                encoding,
                delimiter,
                decimalMark,
                dateOrder,
                skipLines,
                header,
                exactText,
                fillShortRows,
                keepTotalRow,
                keys);
        List<TextFile> files = found == null
                ? List.of(Objects.requireNonNull(stream))
                : found.paths().stream().map(TextFile::of).toList();
        return new TextReading(files, options, target, resources, surveyListener);
    }

    private BatchSource withFolders(BatchSource source, @Nullable InputFiles found, @Nullable StructType target) {
        return found != null && partitionFolders ? found.withPartitionColumns(source, target) : source;
    }
}
