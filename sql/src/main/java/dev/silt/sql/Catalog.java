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

/** What a session's names stand for. Its own tables and views ignore case, and come before those of a catalog. */
final class Catalog {
    private final SiltContext context;
    private final Map<String, DeltaTable> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Function<Instant, Query.Relation>> views = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Kept open, since a table that is opened anew reads its log anew. */
    private final Map<String, DeltaTable> byPath = new HashMap<>();

    /** The same for tables of a catalog, by their name and location, since another session may drop and create them. */
    private final Map<List<String>, DeltaTable> byName = new HashMap<>();

    private final CurrentSchema current;

    Catalog(SiltContext context) {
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

    /** What a name means in a catalog, or null if it is a path, the session's own, or too short. */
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

    /** The table that a name was given to, if it was. */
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

    /** Frees a name. No file is deleted. */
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
