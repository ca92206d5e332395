package dev.silt.bench.trial;

import dev.silt.bench.shape.Edits;
import dev.silt.bench.shape.ManyFiles;
import dev.silt.bench.shape.Shape;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** A shape's rows as files, which DuckDB makes once, so that no check rests on Silt's Parquet code. */
public final class Inputs {
    private static final int FOREIGN_FILES = 200;

    private final Path folder;
    private final Shape shape;
    private final Checker checker;

    @FunctionalInterface
    private interface Maker {
        void make(Path file) throws IOException;
    }

    public Inputs(Path folder, Shape shape, Checker checker) {
        this.folder = folder;
        this.shape = shape;
        this.checker = checker;
    }

    public Path parquet(long rows) throws IOException {
        return cached(rows, "parquet", file -> {
            try (BatchSource source = shape.stream(rows)) {
                DuckDbExport.parquet(source, file);
            }
        });
    }

    /** The rows as a table of many small files. Silt writes it, and what an engine makes of it is checked as usual. */
    public Path smallFiles(long rows) throws IOException {
        return cached(rows, "table", table -> SmallFiles.write(shape, rows, table));
    }

    /** The log of a table of very many files, which ends in a commit and a checkpoint by Silt. */
    public Path checkpointedLog(ManyFiles files) throws IOException {
        return cached(files.files(), files.scattered() ? "scattered.log" : "runs.log", table -> {
            files.writeLog(table);
            DeltaTable written = DeltaTable.open(table.toString());
            written.append(List.of(ManyFiles.Row.of(0, 0)));
            written.checkpoint();
        });
    }

    /** The rows as a table of 200 files that delta-rs wrote. */
    public Path foreignSmallFiles(long rows) throws IOException {
        Path source = parquet(rows);
        return cached(rows, "delta-rs.table", table -> {
            try (Launcher launcher = new Launcher(folder)) {
                launcher.run(
                        Engine.DELTA_RS.worker(List.of()),
                        List.of("write-small-files", table, source, (rows + FOREIGN_FILES - 1) / FOREIGN_FILES));
            }
        });
    }

    /** One row in a hundred, scattered, with one column changed. A tenth of them have new keys. */
    public Path changes(long rows) throws IOException {
        Edits edits = shape.edits();
        String scattered = "ORDER BY hash(" + edits.key() + ")";
        String key = "if(row_number() OVER (" + scattered + ") % 10 = 0, " + edits.newKey() + ", " + edits.key() + ")";
        String changes = "SELECT * REPLACE (" + edits.update() + ", " + key + " AS " + edits.key() + ") FROM ("
                + query(rows) + " " + scattered + " LIMIT " + Math.max(1, rows / 100) + ")";
        return copy(rows, "changes.parquet", changes, "parquet");
    }

    /** The rows as a DuckDB query. */
    public String query(long rows) throws IOException {
        return "FROM read_parquet(" + DuckDb.quote(parquet(rows)) + ")";
    }

    /** The rows after an upsert of the {@link #changes}, as a DuckDB query. */
    public String queryAfterUpsert(long rows) throws IOException {
        String source = "FROM read_parquet(" + DuckDb.quote(changes(rows)) + ")";
        return "FROM (" + query(rows) + ") ANTI JOIN (" + source + ") USING ("
                + shape.edits().key() + ") UNION ALL " + source;
    }

    /** The rows that a delete leaves, as a DuckDB query. */
    public String queryAfterDelete(long rows, String condition) throws IOException {
        return query(rows) + " WHERE NOT (" + condition + ")";
    }

    /** The rows as a text file. */
    public Path text(long rows, TextFormat format) throws IOException {
        String query = "SELECT " + format.textColumns(shape.schema()) + " FROM (" + textQuery(rows, format) + ")";
        return copy(rows, format.extension(), query, format == TextFormat.CSV ? "csv" : "json");
    }

    /** The rows of {@link #text} with their types, as a DuckDB query. */
    public String textQuery(long rows, TextFormat format) throws IOException {
        return "SELECT " + format.columns(shape.schema()) + " " + query(rows);
    }

    /** An empty Parquet file with the columns of {@link #text}, which is how the peers are told their types. */
    public Path textSchema(long rows, TextFormat format) throws IOException {
        return copy(rows, format.extension() + ".parquet", textQuery(rows, format) + " LIMIT 0", "parquet");
    }

    private Path copy(long rows, String extension, String query, String format) throws IOException {
        return cached(
                rows,
                extension,
                file -> checker.execute("COPY (" + query + ") TO " + DuckDb.quote(file) + " (FORMAT " + format + ")"));
    }

    private Path cached(long rows, String extension, Maker maker) throws IOException {
        Path file = folder.resolve(shape + "-" + rows + "." + extension);
        if (!Files.exists(file)) {
            Path partial = folder.resolve("partial");
            Trial.delete(partial);
            maker.make(partial);
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return file;
    }
}
