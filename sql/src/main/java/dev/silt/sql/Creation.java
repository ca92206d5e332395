package dev.silt.sql;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.compaction.clone.Clone;
import dev.silt.compaction.clone.CloneResult;
import dev.silt.sql.parser.Query;
import dev.silt.sql.parser.Statement;
import dev.silt.sql.parser.TableName;
import dev.silt.sql.plan.Project;
import dev.silt.table.Catalogs;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.Snapshot;
import dev.silt.table.WriteBuilder;
import dev.silt.table.WriteResult;
import dev.silt.table.names.FullName;
import dev.silt.table.write.Clustering;
import io.delta.kernel.types.StructType;
import java.util.List;

/** Runs a CREATE TABLE. */
final class Creation {
    private final Statement.CreateTable statement;
    private final SessionNames catalog;
    private final TableName name;

    Creation(Statement.CreateTable statement, SessionNames catalog) {
        this.statement = statement;
        this.catalog = catalog;
        name = statement.table();
    }

    SqlResult run() {
        FullName full = catalog.inCatalog(name);
        return full == null ? runInSession() : runInCatalog(full);
    }

    private SqlResult runInCatalog(FullName full) {
        Catalogs catalogs = catalog.context().catalogs();
        catalog.current().requireSchema(full.catalog() + "." + full.schema());
        String given = statement.location();
        if (given != null && catalogs.location(full.toString()).isEmpty()) {
            SqlResult result = createOrAdopt(Internals.at(full, given, catalog.context()));
            catalogs.register(full.toString(), given);
            return result;
        }
        DeltaTable table = Internals.at(full, null, catalog.context());
        if (statement.ifPresent() == Statement.IfPresent.KEEP && table.exists()) {
            return SqlResult.metrics();
        } else if ((statement.ifPresent() == Statement.IfPresent.FAIL && table.exists())
                || (given != null && !at(given).location().equals(table.location()))) {
            throw taken(table);
        }
        return create(table);
    }

    private SqlResult createOrAdopt(DeltaTable table) {
        return table.exists() && statement.ifPresent() != Statement.IfPresent.REPLACE ? adopt(table) : create(table);
    }

    private DeltaTable at(String location) {
        return DeltaTable.at(FullName.asFolder(location), catalog.context());
    }

    private InvalidCallException taken(DeltaTable table) {
        return new InvalidCallException("There is a table called " + name + " already, at " + table.location() + ".");
    }

    private SqlResult runInSession() {
        DeltaTable named = catalog.named(name);
        if (named != null && statement.ifPresent() == Statement.IfPresent.KEEP) {
            return SqlResult.metrics();
        } else if (named != null && statement.ifPresent() == Statement.IfPresent.FAIL) {
            throw taken(named);
        }
        if (name.format() == null) {
            catalog.requireNoView(name.text());
        }
        // The name may be registered for a catalog table, which must be opened by its catalog name and not its path.
        String location =
                named != null && statement.location() == null ? named.toString() : FullName.asFolder(location());
        SqlResult result = createOrAdopt(DeltaTable.at(location, catalog.context()));
        if (name.format() == null) {
            catalog.name(name.text(), DeltaTable.open(location, catalog.context()));
        }
        return result;
    }

    private String location() {
        String given = statement.location();
        if (name.format() == null && given != null) {
            return given;

        } else if (TableName.DELTA.equals(name.format()) && (given == null || given.equals(name.text()))) {
            return name.text();
        }
        throw new InvalidCallException(
                "Say in one place where the table is: CREATE TABLE name ... LOCATION 'path', or CREATE TABLE delta.`path`."
                        + " A table in a catalog needs neither: write catalog.schema.table, or run USE first.");
    }

    /**
     * Handles a CREATE TABLE at the location of an existing table. As in Spark, it only gives the table a name,
     * provided that the statement's columns, partitioning, clustering and properties match the table's.
     */
    private SqlResult adopt(DeltaTable table) {
        if (statement.ifPresent() == Statement.IfPresent.KEEP) {
            return SqlResult.metrics();
        }
        Snapshot snapshot = table.snapshot();
        boolean agrees = (statement.columns().length() == 0
                        || TypeNames.sql(statement.columns()).equalsIgnoreCase(TypeNames.sql(snapshot.schema())))
                && ((statement.columns().length() == 0
                                && statement.partitionBy().isEmpty())
                        || statement
                                .partitionBy()
                                .toString()
                                .equalsIgnoreCase(snapshot.partitionColumns().toString()))
                && (statement.clusterBy().isEmpty()
                        || statement.clusterBy().equals(Clustering.columns(Internals.state(snapshot))))
                && snapshot.properties()
                        .entrySet()
                        .containsAll(statement.properties().entrySet());
        if (name.format() != null || statement.query() != null || statement.original() != null || !agrees) {
            throw new InvalidCallException(
                    table.location() + " is a table already" + (agrees ? "" : ", with another definition")
                            + ". Add IF NOT EXISTS to keep it, or OR REPLACE to replace it.");
        }
        return SqlResult.metrics();
    }

    private SqlResult copy(Statement.Original original, DeltaTable table) {
        Clone clone = Clone.of(catalog.table(original.table()), table);
        Query.AsOf asOf = original.asOf();
        if (asOf != null && asOf.isVersion()) {
            clone.version(Constants.version(asOf));
        } else if (asOf != null) {
            clone.timestamp(Constants.time(asOf));
        }
        if (statement.ifPresent() == Statement.IfPresent.REPLACE) {
            clone.replace();
        }
        statement.properties().forEach(clone::property);
        if (!original.withRows()) {
            return SqlResult.metrics("version", clone.definitionOnly().run().version());
        }
        CloneResult result = clone.run();
        return SqlResult.metrics(
                "version",
                result.version(),
                "source_table_size",
                result.bytes(),
                "source_num_of_files",
                result.files(),
                "num_removed_files",
                result.filesRemoved(),
                "num_copied_files",
                result.filesCopied(),
                "copied_files_size",
                result.bytesCopied());
    }

    private SqlResult create(DeltaTable table) {
        if (statement.original() != null) {
            return copy(statement.original(), table);
        }
        Query query = statement.query();
        StructType columns = statement.columns();
        WriteBuilder write;
        if (query != null) {
            Planner planner = new Planner(catalog);
            Project rows = planner.plan(Query.Relation.of(query));
            for (Query.Named output : rows.outputs()) {
                if (Project.isUntyped(output.value())) {
                    throw new InvalidCallException(
                            "Column \"" + output.name() + "\" is a bare NULL. Give it a type with CAST.");
                }
            }
            write = planner.write(rows, table);
        } else if (columns.length() > 0) {
            write = table.write((target, resources) -> BatchSource.of(columns, List.of()))
                    .schema(columns);
        } else {
            throw new InvalidCallException(
                    "There is no table at " + table + ". To create one, list its columns or add AS SELECT.");
        }
        write.partitionBy(statement.partitionBy().toArray(String[]::new));
        if (!statement.clusterBy().isEmpty()) {
            write.clusterBy(Alterations.texts(statement.clusterBy()));
        }
        statement.properties().forEach(write::property);
        boolean replace = statement.ifPresent() == Statement.IfPresent.REPLACE;
        WriteResult result = Internals.define(
                        write,
                        (replace ? "CREATE OR REPLACE TABLE" : "CREATE TABLE") + (query == null ? "" : " AS SELECT"),
                        replace,
                        statement.comment())
                .run();
        return query == null ? SqlResult.metrics("version", result.version()) : Insertion.metrics(result);
    }
}
