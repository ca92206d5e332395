package dev.silt.table;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.table.catalog.Catalog;
import dev.silt.table.catalog.CatalogTable;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.credentials.CredentialSource;
import dev.silt.table.log.CatalogStorage;
import dev.silt.table.log.RegisteredStorage;
import dev.silt.table.log.TableDescriptions;
import dev.silt.table.model.TableNotFoundException;
import dev.silt.table.names.FullName;
import dev.silt.table.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lists and manages the schemas and table names in a context's catalogs. Get one from {@link SiltContext#catalogs}. To
 * read, write or create a table, give its name to {@link DeltaTable} in place of a location.
 *
 * <p>A schema is written {@code catalog.schema}, and a table {@code catalog.schema.table}. A method that takes a name
 * throws {@link InvalidCallException} for a malformed name or an unknown catalog, and {@link StorageException} if the
 * catalog cannot be reached or denies the request.
 */
public final class Catalogs {
    private final SiltContext context;

    Catalogs(SiltContext context) {
        this.context = context;
    }

    /** The names of the catalogs, in lower case and sorted. */
    public List<String> names() {
        return context.registry().names();
    }

    /** The schemas of a catalog, sorted and without the catalog's name. */
    public List<String> schemas(String catalog) {
        return catalog(catalog).schemas().stream().sorted().toList();
    }

    /** Whether a schema exists. */
    public boolean hasSchema(String schema) {
        List<String> parts = schemaParts(schema);
        return catalog(parts.get(0)).hasSchema(parts.get(1));
    }

    /** Creates a schema, and returns false if it exists already. */
    public boolean createSchema(String schema) {
        List<String> parts = schemaParts(schema);
        return catalog(parts.get(0)).createSchema(parts.get(1));
    }

    /** The Delta tables of a schema, sorted and without the schema's name. */
    public List<String> tables(String schema) {
        List<String> parts = schemaParts(schema);
        return catalog(parts.get(0)).tables(parts.get(1)).stream().sorted().toList();
    }

    /** The table's location as its catalog gives it, or empty if the catalog has no table of this name. */
    public Optional<String> location(String table) {
        return Optional.ofNullable(load(FullName.parse(table))).map(CatalogTable::location);
    }

    /**
     * Registers the existing table at a path or URI under a name.
     *
     * @throws InvalidCallException if the name is taken
     * @throws TableNotFoundException if there is no table at the location
     */
    public void register(String table, String location) {
        FullName name = FullName.parse(table);
        CatalogTable entry = prepare(name, location);
        entry.register(TableDescriptions.of(context.log(files(name, entry)).latest()));
    }

    /**
     * Removes a table's name from its catalog, and returns false if there was no such name. Silt deletes no file, but a
     * catalog that manages the table may.
     */
    public boolean drop(String table) {
        FullName name = FullName.parse(table);
        return catalog(name.catalog()).drop(name.schema(), name.table());
    }

    /** Resolves a location or a catalog name to a table, without reading its log. */
    DeltaTable table(String locationOrName, boolean mayBeNew, boolean createsOnWrite) {
        FullName name = context.registry().asName(locationOrName);
        return name == null
                ? new DeltaTable(context.storage(locationOrName), context, createsOnWrite)
                : table(name, mayBeNew, createsOnWrite);
    }

    DeltaTable table(FullName name, boolean mayBeNew, boolean createsOnWrite) {
        CatalogTable entry = load(name);
        if (entry == null && !mayBeNew) {
            throw TableNotFoundException.ofName(name.toString());
        } else if (entry == null) {
            entry = catalog(name.catalog()).create(name.schema(), name.table(), null);
        }
        Storage files = files(name, entry);
        CommitStore commits = entry.commitStore();
        Storage storage = commits == null ? new RegisteredStorage(files, entry) : new CatalogStorage(files, commits);
        return new DeltaTable(storage, context, createsOnWrite, name.toString());
    }

    /** The table at a location that is about to get a name, reached with the catalog's credentials. */
    DeltaTable unregistered(FullName name, String location) {
        return new DeltaTable(files(name, prepare(name, location)), context, true);
    }

    private CatalogTable prepare(FullName name, String location) {
        CatalogTable taken = load(name);
        if (taken != null) {
            throw new InvalidCallException(
                    "There is a table called " + name + " already, at " + taken.location() + ".");
        }
        String absolute = Storage.at(location, storageOptions(name), context.credentials())
                .location();
        return catalog(name.catalog()).create(name.schema(), name.table(), absolute);
    }

    private @Nullable CatalogTable load(FullName name) {
        return catalog(name.catalog()).load(name.schema(), name.table());
    }

    /**
     * Opens a table's storage. Credentials from the catalog go to this storage only, so other tables never use them.
     */
    private Storage files(FullName name, CatalogTable entry) {
        CredentialSource vended = entry.credentials();
        return Storage.at(entry.location(), storageOptions(name), vended != null ? vended : context.credentials());
    }

    private Map<String, String> storageOptions(FullName name) {
        return context.registry().storageOptions(name.catalog(), context.storageOptions());
    }

    private Catalog catalog(String name) {
        return context.registry().open(name, context.storageOptions(), context.credentials());
    }

    private static List<String> schemaParts(String schema) {
        List<String> parts = FullName.parts(schema);
        if (parts.size() != 2) {
            throw new InvalidCallException("\"" + schema + "\" is not a schema's name. Write catalog.schema, with"
                    + " letters, digits, underscores and hyphens.");
        }
        return parts;
    }
}
