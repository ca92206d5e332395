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
 * <p>A column that the table has is parsed as the table's type. Any other gets a type that fits the whole input without
 * damage. A value that does not fit, or could be read in two ways, is a {@link BadRowException}.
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

    /** As {@link #of(List)}. */
    public static TextInput of(Path... files) {
        return of(List.of(files));
    }

    /** Files, folders of files or globs, of one format, read in this order. CSV files need the same columns, in any order. */
    public static TextInput of(List<Path> files) {
        if (files.isEmpty()) {
            throw new IllegalArgumentException("There must be at least one file to read.");
        }
        return new TextInput(List.copyOf(files), null);
    }

    /** A stream, which is read once and closed. Messages call it {@code name}. */
    public static TextInput of(InputStream stream, String name) {
        return new TextInput(List.of(), TextFile.of(stream, name));
    }

    /** By default the extension decides; without a known one, text that starts with a brace or bracket is JSON. */
    public TextInput format(TextFormat newFormat) {
        format = newFormat;
        return this;
    }

    /** The encoding of text that has no byte-order mark. UTF-8 by default. */
    public TextInput encoding(Charset newEncoding) {
        encoding = newEncoding;
        return this;
    }

    /** By default a comma, semicolon, tab or bar, whichever splits the first rows of a CSV file evenly. */
    public TextInput delimiter(char newDelimiter) {
        if (newDelimiter == '"' || newDelimiter == '\r' || newDelimiter == '\n') {
            throw new IllegalArgumentException("A quote or a line break cannot be the delimiter.");
        }
        delimiter = newDelimiter;
        return this;
    }

    /** Needed only where the first rows leave open what a number such as 1,234 means. */
    public TextInput decimalMark(DecimalMark mark) {
        decimalMark = mark;
        return this;
    }

    /** Needed only where the first rows leave open what a date such as 01/02/2024 means. */
    public TextInput dateOrder(DateOrder order) {
        dateOrder = order;
        return this;
    }

    /** The lines above a CSV file's header. By default, title rows are recognised and skipped. */
    public TextInput skipLines(int lines) {
        if (lines < 0) {
            throw new IllegalArgumentException("The number of lines to skip cannot be negative.");
        }
        skipLines = lines;
        return this;
    }

    /** Names the columns of CSV that has no header row. */
    public TextInput header(List<String> names) {
        header = List.copyOf(names);
        return this;
    }

    /** Whether CSV keeps the apostrophe that Silt writes before text that a spreadsheet would run. By default it goes. */
    public TextInput exactText(boolean exact) {
        exactText = exact;
        return this;
    }

    /**
     * Whether a CSV row with fewer fields than the header gets nulls for those at its end. By default such a row is a
     * {@link BadRowException}, since it may have been cut off or have lost a field in the middle.
     */
    public TextInput fillShortRows(boolean fill) {
        fillShortRows = fill;
        return this;
    }

    /**
     * Whether the last row of a CSV file is data even if it holds the sums of the rows above. By default such a row is a
     * {@link BadRowException}, since the table would count every row twice.
     */
    public TextInput keepTotalRow(boolean keep) {
        keepTotalRow = keep;
        return this;
    }

    /** Whether folders such as {@code year=2024} in the files' paths become columns. By default they do. */
    public TextInput partitionFolders(boolean asColumns) {
        partitionFolders = asColumns;
        return this;
    }

    /** Is told the share that has been read (NaN if unknown) during a pass over the whole input that only infers types. */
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
        Set<String> keys = target == null ? Set.of() : Shape.fieldsByKey(target).keySet();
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
