package dev.silt.table.names;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.catalog.Catalog;
import dev.silt.table.catalog.CatalogOptions;
import dev.silt.table.catalog.CatalogProvider;
import dev.silt.table.credentials.CredentialSource;
import dev.silt.table.storage.Connectors;
import dev.silt.table.storage.object.SharedClients;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The catalogs of a context, each given as an object or as settings. Immutable. Their names ignore case. */
public final class CatalogRegistry implements Serializable {
    /** No catalogs. */
    public static final CatalogRegistry EMPTY = new CatalogRegistry(Map.of());

    private static final long serialVersionUID = 1L;
    private static final String STORAGE_PREFIX = "storage.";

    private final TreeMap<String, Source> sources;

    /** A catalog's settings, or else the catalog itself. */
    private record Source(
            Map<String, String> settings, @Nullable Catalog given) implements Serializable {}

    /** Catalogs with equal options share their connections and tokens. */
    private record Opening(String type, CatalogOptions options) {
        private static final SharedClients<Opening, Catalog> OPEN = new SharedClients<>(Opening::open);

        private Catalog open() {
            if (type.equals("folder")) {
                return new FolderCatalog(options);
            }
            for (CatalogProvider provider : Connectors.providing(CatalogProvider.class)) {
                if (provider.type().equals(type)) {
                    return provider.open(options);
                }
            }
            throw new InvalidCallException("The catalog " + options.name() + " needs the setting type: folder, unity"
                    + " with dev.silt:silt-unity on the classpath, or glue with dev.silt:silt-aws.");
        }
    }

    private CatalogRegistry(Map<String, Source> sources) {
        this.sources = new TreeMap<>(sources);
    }

    public CatalogRegistry with(String name, Catalog catalog) {
        return with(name, new Source(Map.of(), catalog));
    }

    public CatalogRegistry with(String name, Map<String, String> settings) {
        return with(name, new Source(Map.copyOf(settings), null));
    }

    public List<String> names() {
        return List.copyOf(sources.keySet());
    }

    public boolean has(String name) {
        return sources.containsKey(name.toLowerCase(Locale.ROOT));
    }

    /** A serializable registry with only this catalog, to be sent to another machine. */
    public CatalogRegistry portable(String name) {
        Source source = source(name);
        if (source.given != null && !(source.given instanceof Serializable)) {
            throw new InvalidCallException("The catalog " + name
                    + " must implement Serializable, or be given by its settings, to be used on other machines.");
        }
        return EMPTY.with(name, source);
    }

    /** The storage options for a catalog's tables: the catalog's own, overridden by the context's. */
    public Map<String, String> storageOptions(String name, Map<String, String> ofContext) {
        Map<String, String> options = new HashMap<>();
        source(name).settings.forEach((key, value) -> {
            if (key.startsWith(STORAGE_PREFIX)) {
                options.put(key.substring(STORAGE_PREFIX.length()), value);
            }
        });
        options.putAll(ofContext);
        return options;
    }

    public Catalog open(String name, Map<String, String> storageOptions, @Nullable CredentialSource credentials) {
        Source source = source(name);
        if (source.given != null) {
            return source.given;
        }
        Map<String, String> own = new TreeMap<>(source.settings);
        own.keySet().removeIf(key -> key.equals("type") || key.startsWith(STORAGE_PREFIX));
        return Opening.OPEN.get(new Opening(
                source.settings.getOrDefault("type", "").toLowerCase(Locale.ROOT),
                new CatalogOptions(
                        name.toLowerCase(Locale.ROOT), own, storageOptions(name, storageOptions), credentials)));
    }

    /**
     * Parses text as a table name, or returns null if it is a location. Three dot-separated words are a name, unless
     * the first is not a catalog and a local folder has that path. Text that could be either is refused.
     */
    public @Nullable FullName asName(String text) {
        List<String> parts = FullName.parts(text);
        if (parts.isEmpty() || (parts.size() != 3 && !has(parts.get(0)))) {
            return null;
        }
        boolean isFolder = Files.isDirectory(Path.of(text));
        if (parts.size() == 3 && has(parts.get(0))) {
            if (isFolder) {
                throw new InvalidCallException(
                        text + " is both a name in the catalog " + parts.get(0) + " and a folder here. Write ./" + text
                                + " for the folder, or use the name from another folder.");
            }
            return FullName.parse(text);
        } else if (isFolder) {
            return null;
        }
        String problem = parts.size() == 3
                ? noSuchCatalog(parts.get(0))
                : text + " starts with a catalog, but a table's name is catalog.schema.table.";
        throw new InvalidCallException(problem + " For a folder, write ./" + text + ".");
    }

    @Override
    public String toString() {
        return names().toString();
    }

    private CatalogRegistry with(String name, Source source) {
        TreeMap<String, Source> all = new TreeMap<>(sources);
        all.put(FullName.requirePart(name).toLowerCase(Locale.ROOT), source);
        return new CatalogRegistry(all);
    }

    private Source source(String name) {
        Source source = sources.get(name.toLowerCase(Locale.ROOT));
        if (source == null) {
            throw new InvalidCallException(noSuchCatalog(name));
        }
        return source;
    }

    private String noSuchCatalog(String name) {
        return "There is no catalog called " + name + (sources.isEmpty() ? "" : ", only " + String.join(", ", names()))
                + ". Set it up as docs/catalogs/catalogs.md describes.";
    }
}
