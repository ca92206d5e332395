package dev.silt.aws.glue;

import static dev.silt.aws.glue.GlueCatalog.MISSING;
import static dev.silt.aws.glue.GlueCatalog.call;
import static dev.silt.aws.glue.GlueCatalog.glueName;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.SiltContext;
import dev.silt.table.catalog.Catalog;
import dev.silt.table.catalog.CatalogTable;
import dev.silt.table.commitstore.TableDescription;
import dev.silt.table.model.TableMetadata;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.Database;
import software.amazon.awssdk.services.glue.model.Table;

/** Implements Silt's {@link Catalog} on Glue, whose databases are the schemas. */
final class GlueNames implements Catalog {
    private final GlueCatalog catalog;
    private final GlueClient glue;

    private GlueNames(GlueCatalog catalog) {
        this.catalog = catalog;
        glue = catalog.client();
    }

    static Catalog open(Map<String, String> storageOptions) {
        return new GlueNames(GlueCatalog.open(SiltContext.defaults().withStorageOptions(storageOptions)));
    }

    @Override
    public List<String> schemas() {
        return call(
                        "GetDatabases",
                        null,
                        () -> glue.getDatabasesPaginator(all -> {}).stream()
                                .flatMap(page -> page.databaseList().stream())
                                .map(Database::name)
                                .toList())
                .orElseThrow();
    }

    @Override
    public boolean hasSchema(String schema) {
        return catalog.database(glueName(schema)).isPresent();
    }

    @Override
    public boolean createSchema(String schema) {
        return catalog.createDatabase(glueName(schema));
    }

    @Override
    public List<String> tables(String schema) {
        return call(
                        "GetTables",
                        MISSING,
                        () -> glue.getTablesPaginator(get -> get.databaseName(glueName(schema))).stream()
                                .flatMap(page -> page.tableList().stream())
                                .filter(CatalogEntry::isDelta)
                                .map(Table::name)
                                .toList())
                .orElseThrow(() -> noDatabase(schema));
    }

    @Override
    public @Nullable CatalogTable load(String schema, String table) {
        Table entry = catalog.entry(glueName(schema), glueName(table)).orElse(null);
        if (entry == null) {
            return null;
        }
        List<String> locations = CatalogEntry.locations(entry);
        if (!CatalogEntry.isDelta(entry)) {
            throw new InvalidCallException(schema + "." + table + " is in Glue, but is not a Delta table.");
        } else if (locations.size() != 1) {
            throw new InvalidCallException(
                    "Glue's entry for " + schema + "." + table + " must have one location, but has " + locations
                            + ". Correct its location or its SerDe parameter path.");
        }
        return new Entry(glueName(schema), glueName(table), GlueCatalog.onS3(locations.get(0)));
    }

    @Override
    public CatalogTable create(String schema, String table, @Nullable String location) {
        Database database = catalog.database(glueName(schema)).orElseThrow(() -> noDatabase(schema));
        if (location != null) {
            return new Entry(glueName(schema), glueName(table), GlueCatalog.onS3(location));
        }
        String parent = Objects.requireNonNullElse(database.locationUri(), "").replaceFirst("/+$", "");
        if (parent.isEmpty()) {
            throw new InvalidCallException(
                    "The Glue database " + schema + " has no location for new tables. Give it one in Glue,"
                            + " or create the table with SQL's LOCATION.");
        }
        // The folder gets a random suffix, since one with the plain name may still hold a dropped table's files.
        return new Entry(
                glueName(schema),
                glueName(table),
                GlueCatalog.onS3(parent + "/" + glueName(table) + "-" + UUID.randomUUID()));
    }

    @Override
    public boolean drop(String schema, String table) {
        // Load first, which throws for a view or a table of another format, so that only Delta tables are dropped.
        return load(schema, table) != null
                && call(
                                "DeleteTable",
                                MISSING,
                                () -> glue.deleteTable(delete ->
                                        delete.databaseName(glueName(schema)).name(glueName(table))))
                        .isPresent();
    }

    private static InvalidCallException noDatabase(String name) {
        return new InvalidCallException("Glue has no database called " + name + ". Make it with CREATE SCHEMA.");
    }

    /** A table's name and location, whether or not it is registered yet. */
    private final class Entry implements CatalogTable {
        private final String database;
        private final String name;
        private final String location;

        Entry(String database, String name, String location) {
            this.database = database;
            this.name = name;
            this.location = location;
        }

        @Override
        public String location() {
            return location;
        }

        @Override
        public void register(TableDescription table) {
            catalog.put(database, name, location, () -> metadata(table), true);
        }

        @Override
        public void update(TableDescription before, TableDescription after) {
            // If the name was dropped meanwhile, it is not created again.
            catalog.put(database, name, location, () -> metadata(after), false);
        }

        private static TableMetadata metadata(TableDescription table) {
            return new TableMetadata(
                    "", null, table.comment(), table.schemaJson(), table.partitionColumns(), table.properties(), null);
        }
    }
}
