package dev.silt.compaction.maintain;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.Catalogs;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.log.TableLog;
import dev.silt.table.model.TableNotFoundException;
import dev.silt.table.names.FullName;
import dev.silt.table.storage.Listings;
import dev.silt.table.storage.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds the tables in a folder or a schema. */
final class TableSearch {
    private static final String LOG = "/_delta_log/";

    private TableSearch() {}

    /**
     * The location itself if it is a table, and otherwise those of the tables at any depth in it, in order. Hidden
     * folders and links are left out. Throws {@link TableNotFoundException} if there is none. A schema gives the names of its tables.
     */
    static List<String> tablesAt(String location, SiltContext context) {
        List<String> parts = FullName.parts(location);
        if (parts.size() == 2
                && Internals.catalogs(context).has(parts.get(0))
                && !Files.isDirectory(Path.of(location))) {
            return tablesIn(location, context.catalogs());
        }
        DeltaTable folder = Internals.unread(location, context);
        TableLog log = Internals.log(folder);
        if (log.exists()) {
            return List.of(folder.toString());
        }
        Storage storage = log.storage();
        Set<String> tables = new TreeSet<>();
        Listings.everything(storage, file -> {
            int end = file.path().indexOf(LOG);
            // A writer that was killed while it created a table can leave a log with only hidden files.
            if (end > 0 && !isHidden(file.name()) && !isHidden(file.path().substring(0, end))) {
                tables.add(file.path().substring(0, end));
            }
        });
        if (tables.isEmpty()) {
            throw new TableNotFoundException(folder.location());
        }
        return tables.stream().map(storage::location).toList();
    }

    private static List<String> tablesIn(String schema, Catalogs catalogs) {
        List<String> tables = catalogs.tables(schema);
        if (tables.isEmpty()) {
            throw new InvalidCallException("There are no Delta tables in the schema " + schema + ".");
        }
        return tables.stream().map(table -> schema + "." + table).toList();
    }

    private static boolean isHidden(String path) {
        return path.startsWith(".") || path.startsWith("_") || path.contains("/.") || path.contains("/_");
    }
}
