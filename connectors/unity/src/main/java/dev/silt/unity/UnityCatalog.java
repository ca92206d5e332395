package dev.silt.unity;

import dev.silt.table.catalog.Catalog;
import dev.silt.table.catalog.CatalogTable;
import dev.silt.table.model.Json;
import dev.silt.table.storage.FilePaths;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One catalog of a Unity Catalog server. Tables go through its Delta API, and schemas and listings through its general one. */
final class UnityCatalog implements Catalog {
    private final UnityClient client;
    private final String name;

    /** {@code name} is what the server calls the catalog. */
    UnityCatalog(UnityClient client, String name) {
        this.client = client;
        this.name = name;
    }

    @Override
    public List<String> schemas() {
        return list("schemas", name, "").stream()
                .map(schema -> schema.required("name"))
                .toList();
    }

    @Override
    public boolean hasSchema(String schema) {
        String full = name + "." + schema;
        return client.find("look up " + full, "/schemas/" + UnityClient.encode(full)) != null;
    }

    @Override
    public boolean createSchema(String schema) {
        String action = "create the schema " + name + "." + schema;
        Reply reply = client.call(action, "POST", "/schemas", Json.object("name", schema, "catalog_name", name));
        if (!reply.isOk() && !reply.errorType().contains("ALREADY_EXISTS")) {
            throw client.failure(action, reply);
        }
        return reply.isOk();
    }

    @Override
    public List<String> tables(String schema) {
        return list("tables", name + "." + schema, "&schema_name=" + UnityClient.encode(schema)).stream()
                .filter(table -> table.text("data_source_format").equals("DELTA"))
                .map(table -> table.required("name"))
                .toList();
    }

    @Override
    public @Nullable CatalogTable load(String schema, String table) {
        TableEndpoints endpoints = new TableEndpoints(client, name, schema, table);
        JsonObject loaded = endpoints.load();
        if (loaded == null) {
            return null;
        }
        JsonObject metadata = loaded.object("metadata");
        return metadata.object("properties")
                        .text("delta.feature.catalogManaged")
                        .isEmpty()
                ? new ExternalTable(endpoints, metadata.required("location"), metadata.required("table-uuid"))
                : ManagedTable.existing(endpoints, loaded);
    }

    @Override
    public CatalogTable create(String schema, String table, @Nullable String location) {
        TableEndpoints endpoints = new TableEndpoints(client, name, schema, table);
        if (location == null) {
            return ManagedTable.stage(endpoints);
        }
        return new ExternalTable(
                endpoints, location.startsWith("/") ? "file://" + FilePaths.encode(location) : location, null);
    }

    @Override
    public boolean drop(String schema, String table) {
        TableEndpoints endpoints = new TableEndpoints(client, name, schema, table);
        // Load first, which throws for a view or a table of another format, so that only Delta tables are dropped.
        if (endpoints.load() == null) {
            return false;
        }
        client.require("drop " + endpoints, "DELETE", endpoints.tablePath(), null);
        return true;
    }

    private List<JsonObject> list(String kind, String parent, String query) {
        List<JsonObject> all = new ArrayList<>();
        String first = "/" + kind + "?catalog_name=" + UnityClient.encode(name) + query;
        String token = "";
        do {
            JsonObject page = client.require(
                    "list the " + kind + " of " + parent,
                    "GET",
                    token.isEmpty() ? first : first + "&page_token=" + UnityClient.encode(token),
                    null);
            all.addAll(page.objects(kind));
            token = page.text("next_page_token");
        } while (!token.isEmpty());
        return all;
    }
}
