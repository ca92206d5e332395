package dev.silt.sql.plan;

import dev.silt.avro.AvroInput;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.files.InputFiles;
import dev.silt.columnar.parquet.read.ParquetInput;
import dev.silt.columnar.rows.InputSchemas;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import dev.silt.sql.operator.MappedRows;
import dev.silt.sql.parser.TableName;
import dev.silt.text.TextFormat;
import dev.silt.text.TextInput;
import io.delta.kernel.types.StructType;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** The rows of a local CSV, JSON, Parquet or Avro file, or of a folder or glob of them. */
public final class FileInput implements Step {
    private final TableName name;
    private final Input input;
    private final StructType schema;

    /** Opens the files, and reads enough of them to infer the schema. */
    public FileInput(TableName name, Resources resources) {
        this.name = name;
        List<Path> files = files(name.text());
        input = switch (String.valueOf(name.format())) {
            case "parquet" -> ParquetInput.of(files);
            case "avro" -> AvroInput.of(files);
            case "csv" -> TextInput.of(files).format(TextFormat.CSV);
            default -> TextInput.of(files).format(TextFormat.JSON);
        };
        try (BatchSource source = input.open(null, resources)) {
            // Give a query a plain STRING column where every value so far was null.
            schema = InputSchemas.align(source.schema(), source.schema());
        }
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public BatchSource open(Set<String> columns, Resources resources) {
        StructType wanted = Steps.only(schema, columns);
        return new MappedRows(input.open(schema, resources), wanted, batch -> batch.select(wanted), false, resources);
    }

    @Override
    public String describe() {
        return "Read " + name;
    }

    private static List<Path> files(String location) {
        if (location.contains("://")) {
            throw new InvalidCallException(
                    "Silt reads CSV, JSON, Parquet and Avro files from local disk only, not from " + location + ".");
        }
        try {
            List<Path> files = InputFiles.find(List.of(Path.of(location))).paths();
            for (Path file : files) {
                if (Files.exists(file) && !Files.isRegularFile(file)) {
                    throw new InvalidCallException(
                            file + " is not a plain file, and a query may read it more than once.");
                }
            }
            return files;
        } catch (InvalidPathException e) {
            throw new InvalidCallException("\"" + location + "\" is not a path: " + e.getReason() + ".", e);
        }
    }
}
