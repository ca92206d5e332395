package dev.silt.text;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.task.Resources;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The chunks of all files, in order. Only one file is open at a time. */
final class Chunks implements AutoCloseable {
    private final Iterator<TextFile> files;
    private final TextOptions options;
    private final Resources resources;
    private final AtomicLong bytesRead = new AtomicLong();
    private @Nullable FileChunks current;
    private @Nullable Syntax firstSyntax;
    private String firstName = "";

    Chunks(List<TextFile> files, TextOptions options, Resources resources) {
        this.files = files.iterator();
        this.options = options;
        this.resources = resources;
    }

    /** The syntax of the first file that is not blank, or null if all are. */
    @Nullable
    Syntax firstSyntax() {
        while (firstSyntax == null && files.hasNext()) {
            openNext();
        }
        return firstSyntax;
    }

    @Nullable
    Chunk next() {
        while (true) {
            resources.workers().checkCancelled();
            Chunk chunk = current == null ? null : current.next();
            if (chunk != null || !files.hasNext()) {
                return chunk;
            }
            openNext();
        }
    }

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

    private void openNext() {
        close();
        TextFile file = files.next();
        current = new FileChunks(file, options, resources, bytesRead);
        Syntax syntax = current.syntax();
        if (firstSyntax == null) {
            firstSyntax = syntax;
            firstName = file.name();
        } else if (syntax instanceof CsvSyntax csv && firstSyntax instanceof CsvSyntax first) {
            requireColumns(firstName, first, file.name(), csv);
            requireColumns(file.name(), csv, firstName, first);
        } else if (syntax != null && syntax.getClass() != firstSyntax.getClass()) {
            throw new SiltException("One of " + firstName + " and " + file.name()
                    + " is CSV and the other JSON. Write them one by one.");
        }
    }

    private static void requireColumns(String file, CsvSyntax syntax, String otherFile, CsvSyntax other) {
        Set<String> keys = new HashSet<>();
        other.names().forEach(name -> keys.add(Shape.key(name)));
        for (String name : syntax.names()) {
            if (!keys.contains(Shape.key(name))) {
                throw new SiltException(otherFile + " has no column \"" + name + "\", which " + file
                        + " has. CSV files that are written together need the same columns.");
            }
        }
    }
}
