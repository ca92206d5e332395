package dev.silt.sql;

import dev.silt.columnar.InvalidCallException;
import dev.silt.sql.parser.Statement;
import dev.silt.sql.parser.TableName;
import dev.silt.table.Catalogs;
import dev.silt.table.names.FullName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the current catalog and schema, which complete a session's short names, and runs USE, CREATE SCHEMA and SHOW.
 */
final class CurrentSchema {
    private final Catalogs catalogs;
    private @Nullable String catalog;
    private @Nullable String schema;

    /** If there is exactly one catalog, it starts as the current one. */
    CurrentSchema(Catalogs catalogs) {
        this.catalogs = catalogs;
        catalog = catalogs.names().size() == 1 ? catalogs.names().get(0) : null;
    }

    /** Completes a name with the current catalog and schema, or returns null if those are not set. */
    @Nullable
    FullName complete(TableName name) {
        List<String> parts = name.parts();
        if (parts.size() == 3 && !catalogs.names().isEmpty()) {
            return new FullName(parts.get(0), parts.get(1), parts.get(2));
        } else if (parts.size() == 2 && catalog != null) {
            return new FullName(catalog, parts.get(0), parts.get(1));
        }
        return parts.size() == 1 && catalog != null && schema != null
                ? new FullName(catalog, schema, parts.get(0))
                : null;
    }

    /** Runs a USE. As in Spark, a single name is a catalog if one has that name, and otherwise a schema. */
    SqlResult use(Statement.Use statement) {
        List<String> name = statement.name();
        String first = String.join(".", name).toLowerCase(Locale.ROOT);
        if (statement.level() != Statement.Level.SCHEMA && catalogs.names().contains(first)) {
            catalog = first;
            schema = null;
        } else if (statement.level() == Statement.Level.CATALOG) {
            throw new InvalidCallException("There is no catalog called " + first + ". SHOW CATALOGS lists them.");
        } else {
            String full = requireSchema(schemaName(name));
            catalog = full.substring(0, full.indexOf('.'));
            schema = full.substring(full.indexOf('.') + 1);
        }
        return SqlResult.metrics();
    }

    SqlResult create(Statement.CreateSchema statement) {
        String name = schemaName(statement.name());
        if (!catalogs.createSchema(name) && !statement.ifNotExists()) {
            throw new InvalidCallException(
                    "There is a schema called " + name + " already. Add IF NOT EXISTS to keep it.");
        }
        return SqlResult.metrics();
    }

    /**
     * Runs SHOW CATALOGS, SCHEMAS or TABLES, with Spark's column names. {@code temporary} holds the session's own
     * tables and views.
     */
    SqlResult show(Statement.ShowNames statement, Collection<String> temporary) {
        Predicate<String> wanted = matcher(statement.pattern());
        List<String> parent = statement.parent();
        return switch (statement.level()) {
            case CATALOG -> column("catalog", catalogs.names().stream().filter(wanted));
            case SCHEMA ->
                column(
                        "namespace",
                        catalogs.schemas(parent.isEmpty() ? requireCatalog() : String.join(".", parent)).stream()
                                .filter(wanted));
            case TABLE -> {
                List<List<Object>> rows = new ArrayList<>();
                if (!parent.isEmpty() || schema != null) {
                    String full = requireSchema(
                            schemaName(parent.isEmpty() ? List.of(Objects.requireNonNull(schema)) : parent));
                    String namespace = full.substring(full.indexOf('.') + 1);
                    catalogs.tables(full).stream()
                            .filter(wanted)
                            .forEach(table -> rows.add(List.of(namespace, table, false)));
                } else if (temporary.isEmpty() && !catalogs.names().isEmpty()) {
                    throw new InvalidCallException(
                            "No schema is in use. Write SHOW TABLES IN catalog.schema, or run USE first.");
                }
                temporary.stream().filter(wanted).forEach(table -> rows.add(List.of("", table, true)));
                yield SqlResult.of("namespace STRING, tableName STRING, isTemporary BOOLEAN", rows);
            }
        };
    }

    /** Returns the schema's full name, or throws if there is no such schema. */
    String requireSchema(String name) {
        if (!catalogs.hasSchema(name)) {
            throw new InvalidCallException(
                    "There is no schema called " + name + ". Make it with CREATE SCHEMA, or see SHOW SCHEMAS.");
        }
        return name;
    }

    private String schemaName(List<String> parts) {
        parts.forEach(FullName::requirePart);
        return parts.size() == 1 ? requireCatalog() + "." + parts.get(0) : String.join(".", parts);
    }

    private String requireCatalog() {
        if (catalog == null) {
            throw new InvalidCallException(
                    catalogs.names().isEmpty()
                            ? "There is no catalog. Set one up as docs/catalogs/catalogs.md describes, or name a table by its path, as in delta.`/lake/events`."
                            : "No catalog is in use. Name one of " + String.join(", ", catalogs.names())
                                    + ", or run USE with it first.");
        }
        return catalog;
    }

    private static SqlResult column(String name, Stream<String> values) {
        return SqlResult.of(name + " STRING", values.map(List::of).toList());
    }

    /** Compiles the pattern of a SHOW, in which {@code *} matches any text and {@code |} separates alternatives. */
    private static Predicate<String> matcher(@Nullable String pattern) {
        if (pattern == null) {
            return name -> true;
        }
        String regex = Stream.of(pattern.strip().split("\\|"))
                .map(choice ->
                        Stream.of(choice.split("\\*+", -1)).map(Pattern::quote).collect(Collectors.joining(".*")))
                .collect(Collectors.joining("|"));
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE).asMatchPredicate();
    }
}
