package dev.silt.sql;

import dev.silt.columnar.Errors;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.sql.parser.Query;
import dev.silt.sql.parser.Statement;
import dev.silt.sql.parser.TableName;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.model.TableNotFoundException;
import dev.silt.table.names.FullName;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the table and view names of a session. The session's own names ignore case, and take precedence over a
 * catalog's.
 */
final class SessionNames {
    private final SiltContext context;
    private final Map<String, DeltaTable> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Function<Instant, Query.Relation>> views = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Tables by path. They are kept, because opening a table again would read its log again. */
    private final Map<String, DeltaTable> byPath = new HashMap<>();

    /**
     * Catalog tables, kept for the same reason. The key is the name and the location, since another session may drop a
     * table and create it elsewhere.
     */
    private final Map<List<String>, DeltaTable> byName = new HashMap<>();

    private final CurrentSchema current;

    SessionNames(SiltContext context) {
        this.context = context;
        current = new CurrentSchema(context.catalogs());
    }

    CurrentSchema current() {
        return current;
    }

    /** The names of the session's own tables and views. */
    Set<String> temporary() {
        Set<String> known = new TreeSet<>(tables.keySet());
        known.addAll(views.keySet());
        return known;
    }

    /**
     * Returns the name's full form in a catalog, or null if it is a path, is one of the session's own names, or lacks a
     * catalog or schema that no USE supplies.
     */
    @Nullable
    FullName inCatalog(TableName name) {
        return named(name) != null || view(name) != null ? null : current.complete(name);
    }

    SiltContext context() {
        return context;
    }

    @Nullable
    Function<Instant, Query.Relation> view(TableName name) {
        return name.format() == null ? views.get(name.text()) : null;
    }

    /** Returns the table that the session has registered under this name, or null. */
    @Nullable
    DeltaTable named(TableName name) {
        return name.format() == null ? tables.get(name.text()) : null;
    }

    DeltaTable table(TableName name) {
        if (TableName.DELTA.equals(name.format())) {
            return byPath.computeIfAbsent(name.text(), this::open);
        }
        DeltaTable table = named(name);
        if (table != null) {
            return table;
        }
        if (name.format() != null || views.containsKey(name.text())) {
            throw new InvalidCallException(
                    name + " is not a Delta table, so it can only be read, and only as it is now.");
        }
        FullName full = inCatalog(name);
        if (full == null) {
            throw unknown(name);
        }
        String location = context.catalogs()
                .location(full.toString())
                .orElseThrow(() -> TableNotFoundException.ofName(full.toString()));
        return byName.computeIfAbsent(List.of(full.toString(), location), unused -> Internals.open(full, context));
    }

    void name(String name, DeltaTable table) {
        requireNoView(name);
        tables.put(name, table);
    }

    void requireNoView(String name) {
        if (views.containsKey(name)) {
            throw new InvalidCallException("There is a view called " + name + " already.");
        }
    }

    void define(Statement.CreateView create) {
        if (tables.containsKey(create.name())) {
            throw new InvalidCallException("There is a table called " + create.name() + " already.");
        }
        if (!create.replace()) {
            requireNoView(create.name());
        }
        views.put(create.name(), create.view());
    }

    /** Runs a DROP, which removes a name from the session or from a catalog. Silt deletes no file. */
    void drop(Statement.Drop drop) {
        TableName name = drop.name();
        if (name.format() != null) {
            throw new InvalidCallException(
                    "DROP only frees a name and deletes no file, so it has nothing to do for " + name + ".");
        }
        FullName full = inCatalog(name);
        if (full != null && !drop.view()) {
            byName.keySet().removeIf(key -> key.get(0).equalsIgnoreCase(full.toString()));
            if (!context.catalogs().drop(full.toString()) && !drop.ifExists()) {
                throw TableNotFoundException.ofName(full.toString());
            }
        } else if (views.remove(name.text()) == null && tables.remove(name.text()) == null && !drop.ifExists()) {
            throw unknown(name);
        }
    }

    private DeltaTable open(String location) {
        try {
            return DeltaTable.open(FullName.asFolder(location), context);
        } catch (TableNotFoundException e) {
            throw location.matches("(?s).*@([vV]\\d+|\\d{17})")
                    ? Errors.endWith(e, "Silt does not run time travel with @. Use VERSION AS OF or TIMESTAMP AS OF.")
                    : e;
        }
    }

    private SiltException unknown(TableName name) {
        Set<String> known = temporary();
        return new InvalidCallException("There is no table or view called " + name
                + (known.isEmpty() ? "" : ", only " + String.join(", ", known))
                + ". Name a table by its path, as in delta.`/lake/events`, or give it a name with CREATE TABLE " + name
                + " LOCATION '/lake/events'."
                + (context.catalogs().names().isEmpty()
                        ? ""
                        : " For a table in a catalog, write catalog.schema.table or run USE first."));
    }
}
