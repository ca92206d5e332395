package dev.silt.unity;

import org.jspecify.annotations.Nullable;

/** Where the Delta API has one table's name. */
record Endpoints(UnityClient client, String catalog, String schema, String table) {
    static final String API = "/delta/v1";

    String schemaPath() {
        return API + "/catalogs/" + UnityClient.encode(catalog) + "/schemas/" + UnityClient.encode(schema);
    }

    String tablePath() {
        return schemaPath() + "/tables/" + UnityClient.encode(table);
    }

    /** The table's metadata and unpublished commits, or null if the name is free. */
    @Nullable
    JsonObject load() {
        return client.find("load " + this, tablePath());
    }

    @Override
    public String toString() {
        return catalog + "." + schema + "." + table;
    }
}
