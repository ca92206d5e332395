package dev.silt.bench.trial;

import dev.silt.bench.shape.Shape;
import dev.silt.bench.worker.DuckDb;
import dev.silt.columnar.vector.BatchSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Consumer;

/** A shape's rows as files, which DuckDB makes once, so that no check rests on Silt's Parquet code. */
public final class Inputs {
    private final Path folder;
    private final Shape shape;
    private final Checker checker;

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

    /** One iot row in a hundred, scattered, with a new temperature. A tenth of them have new keys. */
    public Path changes(long rows) throws IOException {
        long count = Math.max(1, rows / 100);
        String changes =
                "SELECT * REPLACE (temperature + 1 AS temperature, event_id + if(row_number() OVER (ORDER BY hash(event_id)) % 10 = 0, "
                        + rows + ", 0) AS event_id) FROM (" + query(rows) + " ORDER BY hash(event_id) LIMIT " + count
                        + ")";
        return cached(
                rows,
                "changes.parquet",
                file -> checker.execute("COPY (" + changes + ") TO " + DuckDb.quote(file) + " (FORMAT parquet)"));
    }

    /** The rows as a DuckDB query. */
    public String query(long rows) throws IOException {
        return "FROM read_parquet(" + DuckDb.quote(parquet(rows)) + ")";
    }

    /** The rows of a DuckDB query as {@code jsonl} or {@code csv}. */
    public Path text(long rows, String extension, String query) throws IOException {
        String format = extension.equals("csv") ? "csv" : "json";
        return cached(
                rows,
                extension,
                file -> checker.execute("COPY (" + query + ") TO " + DuckDb.quote(file) + " (FORMAT " + format + ")"));
    }

    private Path cached(long rows, String extension, Consumer<Path> maker) throws IOException {
        Path file = folder.resolve(shape + "-" + rows + "." + extension);
        if (!Files.exists(file)) {
            Path partial = folder.resolve("partial");
            Trial.delete(partial);
            maker.accept(partial);
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return file;
    }
}
