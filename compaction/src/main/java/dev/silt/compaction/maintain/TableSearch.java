package dev.silt.compaction.maintain;

import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.log.TableLog;
import dev.silt.table.model.TableNotFoundException;
import dev.silt.table.storage.Listings;
import dev.silt.table.storage.Storage;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds the tables in a folder. */
final class TableSearch {
    private static final String LOG = "/_delta_log/";

    private TableSearch() {}

    /**
     * The location itself if it is a table, and otherwise those of the tables at any depth in it, in order. Hidden
     * folders and links are left out. Throws {@link TableNotFoundException} if there is none.
     */
    static List<String> tablesAt(DeltaTable folder) {
        TableLog log = Internals.log(folder);
        if (log.exists()) {
            return List.of(folder.location());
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

    private static boolean isHidden(String path) {
        return path.startsWith(".") || path.startsWith("_") || path.contains("/.") || path.contains("/_");
    }
}
