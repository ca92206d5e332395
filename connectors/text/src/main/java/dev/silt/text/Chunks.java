package dev.silt.text;

import dev.silt.columnar.BadInputException;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The chunks of all files, in order. Only one file is open at a time. */
final class Chunks implements AutoCloseable {
    private final Iterator<SourceFile> files;
    private final AtomicLong bytesRead = new AtomicLong();
    private @Nullable FileChunks current;
    private @Nullable SourceFile first;

    Chunks(List<SourceFile> files) {
        this.files = files.iterator();
    }

    /** Puts the next records in {@code chunk}. False after the last file. */
    boolean next(Chunk chunk) {
        while (current == null || !current.next(chunk)) {
            close();
            if (!files.hasNext()) {
                return false;
            }
            SourceFile file = files.next();
            if (file.syntax() != null) {
                first = first == null ? file : first;
                requireAlike(first, file);
                current = file.chunks(bytesRead);
            }
        }
        return true;
    }

    /** The stored bytes that have been read. */
    long bytesRead() {
        return bytesRead.get();
    }

    @Override
    public void close() {
        if (current != null) {
            current.close();
            current = null;
        }
    }

    private static void requireAlike(SourceFile first, SourceFile file) {
        if (first.syntax() instanceof CsvSyntax firstCsv && file.syntax() instanceof CsvSyntax csv) {
            requireColumns(first.name, firstCsv, file.name, csv);
            requireColumns(file.name, csv, first.name, firstCsv);
        } else if (first.syntax() instanceof CsvSyntax || file.syntax() instanceof CsvSyntax) {
            throw new BadInputException("One of " + first.name + " and " + file.name
                    + " is CSV and the other JSON. Write them one by one.");
        }
    }

    private static void requireColumns(String file, CsvSyntax syntax, String otherFile, CsvSyntax other) {
        Set<String> keys = new HashSet<>();
        other.names().forEach(name -> keys.add(InferredColumn.key(name)));
        for (String name : syntax.names()) {
            if (!keys.contains(InferredColumn.key(name))) {
                throw new BadInputException(otherFile + " has no column \"" + name + "\", which " + file
                        + " has. CSV files that are written together need the same columns.");
            }
        }
    }
}
