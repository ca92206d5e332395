package dev.silt.cli;

import dev.silt.avro.AvroInput;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.files.InputFiles;
import dev.silt.columnar.parquet.read.ParquetInput;
import dev.silt.columnar.vector.Input;
import dev.silt.text.DateOrder;
import dev.silt.text.DecimalMark;
import dev.silt.text.TextFormat;
import dev.silt.text.TextInput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to read the files that a command takes rows from. */
final class InputOptions {
    private static final int ORDER = 50;

    @Option(
            names = "--format",
            order = ORDER,
            paramLabel = "F",
            description = "csv, json, jsonl, parquet or avro. Default: by extension or content.")
    @Nullable
    FileFormat format;

    @Option(
            names = "--encoding",
            order = ORDER + 1,
            paramLabel = "NAME",
            description = "The text's encoding. Default: UTF-8.")
    @Nullable
    String encoding;

    @Option(
            names = "--delimiter",
            order = ORDER + 2,
            paramLabel = "C",
            description = "One character, or tab. Default: found from the first rows.")
    @Nullable
    String delimiter;

    @Option(
            names = "--decimal-mark",
            order = ORDER + 3,
            paramLabel = "MARK",
            description = "point or comma, for numbers such as 1,234.")
    @Nullable
    DecimalMark decimalMark;

    @Option(
            names = "--date-order",
            order = ORDER + 4,
            paramLabel = "ORDER",
            description = "dmy or mdy, for dates such as 01/02/2024.")
    @Nullable
    DateOrder dateOrder;

    @Option(
            names = "--skip-lines",
            order = ORDER + 5,
            paramLabel = "N",
            description = "The lines above a CSV file's header.")
    @Nullable
    Integer skipLines;

    @Option(
            names = "--header",
            order = ORDER + 6,
            paramLabel = "A,B",
            description = "The column names of CSV that has no header row.")
    @Nullable
    String header;

    @Option(
            names = "--exact-text",
            order = ORDER + 7,
            description = "In CSV, keep the ' that silt read puts before a formula.")
    boolean exactText;

    @Option(
            names = "--fill-short-rows",
            order = ORDER + 8,
            description = "In CSV, take the fields that a row lacks at its end as null.")
    boolean fillShortRows;

    @Option(
            names = "--keep-total-row",
            order = ORDER + 9,
            description = "In CSV, take a last row that holds the sums of the others as data.")
    boolean keepTotalRow;

    @Option(
            names = "--ignore-partition-folders",
            order = ORDER + 10,
            description = "Take no columns from folders such as year=2024.")
    boolean ignorePartitionFolders;

    /** The rows of files, folders and globs, or of standard input for {@code -}. */
    Input input(List<String> files, Terminal terminal, Progress progress) {
        Subcommand.require(format != FileFormat.TABLE, "--format of input is csv, json, jsonl, parquet or avro.");
        if (files.contains("-")) {
            Subcommand.require(files.size() == 1, "Standard input (-) cannot be combined with other files.");
            Subcommand.require(
                    format != FileFormat.PARQUET && format != FileFormat.AVRO,
                    (format == FileFormat.AVRO ? "Avro" : "Parquet")
                            + " cannot be read from standard input. Name the file.");
            return text(TextInput.of(terminal.in(), "standard input").onInference(progress::inferring));
        }
        List<Path> paths =
                InputFiles.find(files.stream().map(Path::of).toList()).paths();
        FileKind first = kindOf(paths.get(0));
        for (Path other : paths.subList(1, paths.size())) {
            FileKind next = kindOf(other);
            Subcommand.require(
                    next == first,
                    (first.compareTo(next) < 0 ? first.word + " and " + next.word : next.word + " and " + first.word)
                            + " files cannot be read together, as " + paths.get(0) + " and " + other
                            + " would be. Pick one kind with a glob, such as 'folder/**/*.parquet'.");
        }
        return switch (first) {
            case PARQUET -> ParquetInput.of(paths).partitionFolders(!ignorePartitionFolders);
            case AVRO -> AvroInput.of(paths).partitionFolders(!ignorePartitionFolders);
            case TEXT -> text(TextInput.of(paths).onInference(progress::inferring));
        };
    }

    /** The kinds of file that have separate {@link Input} classes, and so cannot be read together. */
    private enum FileKind {
        PARQUET("Parquet"),
        AVRO("Avro"),
        TEXT("text");

        final String word;

        FileKind(String word) {
            this.word = word;
        }
    }

    private FileKind kindOf(Path path) {
        FileFormat known =
                format == null ? FileFormat.ofFileName(path.toString()).orElse(null) : format;
        if (known != null || !Files.isRegularFile(path)) {
            return known == FileFormat.PARQUET
                    ? FileKind.PARQUET
                    : known == FileFormat.AVRO ? FileKind.AVRO : FileKind.TEXT;
        }
        try (InputStream in = Files.newInputStream(path)) {
            return switch (new String(in.readNBytes(4), StandardCharsets.ISO_8859_1)) {
                case "PAR1" -> FileKind.PARQUET;
                case "Obj\1" -> FileKind.AVRO;
                default -> FileKind.TEXT;
            };
        } catch (IOException e) {
            throw StorageException.of("read " + path, e);
        }
    }

    private TextInput text(TextInput input) {
        try {
            Optional.ofNullable(format)
                    .ifPresent(known -> input.format(known == FileFormat.CSV ? TextFormat.CSV : TextFormat.JSON));
            Optional.ofNullable(encoding).map(InputOptions::charset).ifPresent(input::encoding);
            Optional.ofNullable(delimiter).map(InputOptions::character).ifPresent(input::delimiter);
            Optional.ofNullable(decimalMark).ifPresent(input::decimalMark);
            Optional.ofNullable(dateOrder).ifPresent(input::dateOrder);
            Optional.ofNullable(skipLines).ifPresent(input::skipLines);
            Optional.ofNullable(header).map(CommaList::split).ifPresent(input::header);
            return input.exactText(exactText)
                    .fillShortRows(fillShortRows)
                    .keepTotalRow(keepTotalRow)
                    .partitionFolders(!ignorePartitionFolders);
        } catch (IllegalArgumentException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
    }

    private static Charset charset(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw new UsageException("\"" + name + "\" is not an encoding, such as UTF-16 or windows-1252.");
        }
    }

    private static char character(String text) {
        if (text.equalsIgnoreCase("tab") || text.equals("\\t")) {
            return '\t';
        }
        Subcommand.require(text.length() == 1, "--delimiter is one character, or tab.");
        return text.charAt(0);
    }
}
