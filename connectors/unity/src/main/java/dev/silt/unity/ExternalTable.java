package dev.silt.unity;

import dev.silt.table.catalog.CatalogTable;
import dev.silt.table.commitstore.TableDescription;
import dev.silt.table.credentials.CredentialSource;
import dev.silt.table.model.Json;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table whose commits the file system decides. The catalog keeps a copy of its definition. */
final class ExternalTable implements CatalogTable {
    private final TableEndpoints endpoints;
    private final String location;

    /** The catalog's id of the table, or null until it is registered. */
    private volatile @Nullable String id;

    ExternalTable(TableEndpoints endpoints, String location, @Nullable String id) {
        this.endpoints = endpoints;
        this.location = location;
        this.id = id;
    }

    @Override
    public String location() {
        return location;
    }

    @Override
    public CredentialSource credentials() {
        return folder -> id == null
                ? VendedCredentials.ofNewTable(endpoints, folder)
                : VendedCredentials.ofTable(endpoints, endpoints.tablePath(), folder);
    }

    @Override
    public void register(TableDescription table) {
        if (id == null) {
            id = endpoints
                    .client()
                    .require(
                            "register " + endpoints,
                            "POST",
                            endpoints.schemaPath() + "/tables",
                            Requests.create(endpoints.table(), "EXTERNAL", location, table))
                    .object("metadata")
                    .required("table-uuid");
        }
    }

    @Override
    public void update(TableDescription before, TableDescription after) {
        List<Object> updates = Requests.definition(before, after);
        updates.addAll(Requests.domains(before, after));
        updates.add(Json.object(
                "action", "update-metadata-snapshot-version",
                "last-commit-version", after.version(),
                "last-commit-timestamp-ms", after.timestamp()));
        endpoints
                .client()
                .require(
                        "update " + endpoints,
                        "POST",
                        endpoints.tablePath(),
                        Requests.update(Objects.requireNonNull(id), updates));
    }
}
