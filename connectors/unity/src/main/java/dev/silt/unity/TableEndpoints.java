package dev.silt.unity;

import org.jspecify.annotations.Nullable;

/** One table's name, and its paths in Unity Catalog's Delta API. */
record TableEndpoints(UnityClient client, String catalog, String schema, String table) {
    static final String API = "/delta/v1";

    String schemaPath() {
        return API + "/catalogs/" + UnityClient.encode(catalog) + "/schemas/" + UnityClient.encode(schema);
    }

    String tablePath() {
        return schemaPath() + "/tables/" + UnityClient.encode(table);
    }

    /** Returns the table's metadata and unpublished commits, or null if there is no such table. */
    @Nullable
    JsonObject load() {
        return client.find("load " + this, tablePath());
    }

    @Override
    public String toString() {
        return catalog + "." + schema + "." + table;
    }
}
