package dev.silt.table.names;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.table.catalog.Catalog;
import dev.silt.table.catalog.CatalogOptions;
import dev.silt.table.catalog.CatalogTable;
import dev.silt.table.commitstore.TableDescription;
import dev.silt.table.log.TableLog;
import dev.silt.table.model.Json;
import dev.silt.table.storage.Listings;
import dev.silt.table.storage.Storage;
import dev.silt.table.storage.Subfolders;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A catalog that needs no server: the table {@code sales.orders} is in the folder {@code sales/orders} under its root.
 *
 * <p>A name can also be dropped, or point to a table elsewhere. So each change to a name is a numbered file in
 * {@code _catalog/sales/orders}, which holds the table's location or none. The file with the highest number is current,
 * and is written with a put-if-absent, as a commit is. A name that has no such file refers to whatever table is in its
 * folder.
 */
final class FolderCatalog implements Catalog {
    private static final String ENTRIES = "_catalog";
    private static final String SCHEMA_MARK = "_schema";

    private final CatalogOptions options;
    private final Storage root;

    /**
     * The current state of a name.
     *
     * @param number that of its latest file, or 0 if it has none
     * @param location relative to the root or absolute, or null if the name is free
     */
    private record Entry(long number, @Nullable String location) {}

    FolderCatalog(CatalogOptions options) {
        options.allowOnly("path");
        this.options = options;
        root = storage(options.require("path"));
    }

    @Override
    public List<String> schemas() {
        return List.copyOf(names("", ENTRIES));
    }

    @Override
    public boolean hasSchema(String schema) {
        String name = folderName(schema);
        try {
            return root.listRecursively(ENTRIES + "/" + name).hasNext()
                    || !Subfolders.of(root, name).isEmpty();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public boolean createSchema(String schema) {
        return !hasSchema(schema) && put(ENTRIES + "/" + folderName(schema) + "/" + SCHEMA_MARK, "{}");
    }

    @Override
    public List<String> tables(String schema) {
        return names(folderName(schema), ENTRIES + "/" + folderName(schema)).stream()
                .filter(table -> entry(path(schema, table)).location != null)
                .toList();
    }

    @Override
    public @Nullable CatalogTable load(String schema, String table) {
        String location = entry(path(schema, table)).location;
        return location == null ? null : new Place(path(schema, table), location);
    }

    @Override
    public CatalogTable create(String schema, String table, @Nullable String location) {
        String path = path(schema, table);
        if (location != null) {
            String absolute = storage(location).location();
            String inside = root.location() + "/";
            return new Place(path, absolute.startsWith(inside) ? absolute.substring(inside.length()) : absolute);
        }
        Entry entry = entry(path);
        // A dropped table's files stay, so its successor gets a folder that no name can clash with.
        String fresh = entry.number == 0 ? path : path + "." + (entry.number + 1);
        return new Place(path, Objects.requireNonNullElse(entry.location, fresh));
    }

    @Override
    public boolean drop(String schema, String table) {
        String path = path(schema, table);
        Entry entry = entry(path);
        // If another writer took the next number first, that writer has already dropped the table.
        return entry.location != null && writeNextEntry(path, entry, null);
    }

    private Entry entry(String path) {
        List<String> files = new ArrayList<>();
        Listings.after(root, ENTRIES + "/" + path, "", file -> {
            if (file.name().matches("\\d{10}\\.json")) {
                files.add(file.name());
            }
        });
        if (files.isEmpty()) {
            return new Entry(0, new TableLog(storage(root.location(path))).exists() ? path : null);
        }
        String latest = files.get(files.size() - 1);
        String file = ENTRIES + "/" + path + "/" + latest;
        try {
            if (Json.read(root.read(file)) instanceof Map<?, ?> fields) {
                return new Entry(
                        Long.parseLong(latest, 0, 10, 10), fields.get("location") instanceof String text ? text : null);
            }
        } catch (JsonProcessingException e) {
            throw damaged(file, e);
        } catch (IOException e) {
            throw failure(e);
        }
        throw damaged(file, null);
    }

    /** Writes a name's next file, and returns false if another writer has written a different one. */
    private boolean writeNextEntry(String path, Entry entry, @Nullable String location) {
        return put(
                String.format(Locale.ROOT, "%s/%s/%010d.json", ENTRIES, path, entry.number + 1),
                Json.write(Json.object("location", location)));
    }

    private boolean put(String file, String json) {
        byte[] bytes = json.getBytes(StandardCharsets.UTF_8);
        try {
            // A store's client may retry a request by itself, and then finds the path taken by its own first attempt.
            return root.putIfAbsent(file, bytes) != null || Arrays.equals(root.read(file), bytes);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** The subfolders of the data folder and the entries folder whose names are valid for a schema or table. */
    private Set<String> names(String data, String entries) {
        try {
            Set<String> names = new TreeSet<>(Subfolders.of(root, data));
            names.addAll(Subfolders.of(root, entries));
            names.removeIf(name -> !name.matches("[a-z0-9-][a-z0-9_-]*"));
            return names;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private Storage storage(String location) {
        return Storage.at(location, options.storageOptions(), options.credentials());
    }

    private StorageException failure(IOException cause) {
        return StorageException.of("use the catalog " + options.name() + " in " + root.location(), cause);
    }

    private DamagedTableException damaged(String file, @Nullable Exception cause) {
        return new DamagedTableException(
                root.location(file) + " is not a catalog's entry. Put it back from a backup, or delete it.", cause);
    }

    private static String path(String schema, String table) {
        return folderName(schema) + "/" + folderName(table);
    }

    private static String folderName(String name) {
        if (name.startsWith("_")) {
            throw new InvalidCallException("\"" + name
                    + "\" cannot be a name in a folder catalog, since a folder that starts with _ is hidden.");
        }
        return name.toLowerCase(Locale.ROOT);
    }

    /** A name with the location that it has or is to get. */
    private final class Place implements CatalogTable {
        private final String path;
        private final String location;

        Place(String path, String location) {
            this.path = path;
            this.location = location;
        }

        @Override
        public String location() {
            return root.location(location);
        }

        @Override
        public void register(TableDescription table) {
            Entry entry = entry(path);
            if (entry.location == null ? !writeNextEntry(path, entry, location) : !entry.location.equals(location)) {
                throw new InvalidCallException("Another writer has just created " + options.name() + "."
                        + path.replace('/', '.') + " elsewhere. Open it again.");
            }
        }
    }
}
