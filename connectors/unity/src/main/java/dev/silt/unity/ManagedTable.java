package dev.silt.unity;

import dev.silt.columnar.StorageException;
import dev.silt.table.catalog.CatalogTable;
import dev.silt.table.commitstore.CommitRefusedException;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.commitstore.LatestCommits;
import dev.silt.table.commitstore.ProposedCommit;
import dev.silt.table.commitstore.StagedCommit;
import dev.silt.table.commitstore.TableDescription;
import dev.silt.table.credentials.CredentialSource;
import dev.silt.table.model.Json;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A catalog-managed table, whose commits Unity Catalog ratifies.
 *
 * <p>A new table is first a staging table, which has an id and a location but no name. Its version 0 is written
 * straight into the log, and takes effect once the catalog has registered the table. Each later commit is a staged
 * commit that the catalog ratifies.
 */
final class ManagedTable implements CatalogTable, CommitStore {
    private final TableEndpoints endpoints;
    private final UnityClient client;
    private final String id;
    private final String location;
    private final Map<String, String> requiredProperties;
    private final AtomicLong commitsWon = new AtomicLong();

    /** The highest version that this object has seen published. */
    private final AtomicLong published = new AtomicLong();

    private volatile boolean created;
    private volatile List<String> allowed = List.of();

    private ManagedTable(TableEndpoints endpoints, String id, String location, Map<String, String> requiredProperties) {
        this.endpoints = endpoints;
        this.client = endpoints.client();
        this.id = id;
        this.location = location;
        this.requiredProperties = requiredProperties;
    }

    static ManagedTable existing(TableEndpoints endpoints, JsonObject loaded) {
        JsonObject metadata = loaded.object("metadata");
        ManagedTable table =
                new ManagedTable(endpoints, metadata.required("table-uuid"), metadata.required("location"), Map.of());
        table.accept(loaded);
        return table;
    }

    static ManagedTable stage(TableEndpoints endpoints) {
        JsonObject staged = endpoints
                .client()
                .require(
                        "create " + endpoints,
                        "POST",
                        endpoints.schemaPath() + "/staging-tables",
                        Json.object("name", endpoints.table()));
        Map<String, String> required = staged.object("required-properties").texts();
        staged.object("required-protocol")
                .texts("writer-features")
                .forEach(feature -> required.put("delta.feature." + feature, "supported"));
        return new ManagedTable(endpoints, staged.required("table-id"), staged.required("location"), required);
    }

    @Override
    public String location() {
        return location;
    }

    @Override
    public CredentialSource credentials() {
        return folder -> VendedCredentials.ofTable(
                endpoints,
                created ? endpoints.tablePath() : TableEndpoints.API + "/staging-tables/" + UnityClient.encode(id),
                folder);
    }

    @Override
    public CommitStore commitStore() {
        return this;
    }

    @Override
    public void register(TableDescription table) {
        throw new IllegalStateException("A managed table gets its name from its first commit.");
    }

    @Override
    public Map<String, String> requiredProperties() {
        return requiredProperties;
    }

    @Override
    public boolean allows(Maintenance maintenance) {
        return allowed.contains(
                switch (maintenance) {
                    case OPTIMIZE -> "DATA_REORGANIZATION";
                    case VACUUM -> "DATA_CLEANUP";
                    case LOG_CLEANUP -> "METADATA_CLEANUP";
                });
    }

    @Override
    public LatestCommits latest() {
        JsonObject loaded = endpoints.load();
        if (loaded == null) {
            return new LatestCommits(-1, List.of());
        }
        accept(loaded);
        long inLog = published.get();
        return new LatestCommits(
                loaded.number("latest-table-version", 0),
                loaded.objects("commits").stream()
                        .map(commit -> new StagedCommit(
                                commit.number("version", -1),
                                commit.required("file-name"),
                                commit.number("file-size", 0),
                                commit.number("file-modification-timestamp", 0)))
                        .filter(commit -> commit.version() > inLog)
                        .toList());
    }

    @Override
    public Outcome commit(ProposedCommit commit) throws IOException {
        TableDescription before = commit.before();
        if (before == null) {
            return create(commit);
        }
        TableDescription after = commit.after();
        List<Object> updates = commit.changesMetadata() ? Requests.definition(before, after) : new ArrayList<>();
        updates.addAll(Requests.domains(before, after));
        updates.add(Requests.addCommit(commit.stage(), commit.timestamp()));
        long inLog = Math.min(published.get(), before.version());
        if (inLog > 0) {
            updates.add(Requests.published(inLog));
        }
        Reply reply = post(endpoints.tablePath(), Requests.update(id, updates));
        if (reply.isOk()) {
            commitsWon.incrementAndGet();
            return Outcome.WON;
        } else if (reply.errorType().equals("CommitVersionConflictException")) {
            return Outcome.TAKEN;
        } else if (reply.errorType().equals("UpdateRequirementConflictException")) {
            // Either another commit holds the table's lock, or the name now belongs to another table. In the second
            // case latest() throws.
            latest();
            return Outcome.BUSY;
        } else if (reply.status() == 429 && !UnityClient.isThrottled(reply)) {
            return Outcome.BUSY;
        }
        throw refusal("commit to " + endpoints, reply);
    }

    /**
     * Tells the catalog that a version is published. A writer that has committed more than once will probably commit
     * again, so it saves the request and sends the version with its next commit.
     */
    @Override
    public void published(long version) throws IOException {
        published.accumulateAndGet(version, Math::max);
        if (commitsWon.get() <= 1) {
            // The reply is ignored. If the request is refused, the next writer finds the commits published and reports
            // them.
            client.send("POST", endpoints.tablePath(), Requests.update(id, List.of(Requests.published(version))));
        }
    }

    private Outcome create(ProposedCommit commit) throws IOException {
        if (!commit.putInLog()) {
            if (latest().version() >= 0) {
                return Outcome.TAKEN;
            }
            throw new CommitRefusedException(
                    endpoints + " was dropped, or an earlier try to create it failed. Open it again by its name.",
                    null,
                    false);
        }
        // Kernel cannot commit on local disk until _staged_commits exists. Storage makes folders only by writing files,
        // so version 0 is staged too.
        commit.stage();
        Reply reply = post(
                endpoints.schemaPath() + "/tables",
                Requests.create(endpoints.table(), "MANAGED", location, commit.after()));
        if (reply.isOk()) {
            accept(reply.body());
        } else if (latest().version() < 0) {
            // If the table does exist, an earlier request whose reply was lost has created it, which counts as a win.
            throw refusal("create " + endpoints, reply);
        }
        return Outcome.WON;
    }

    private Reply post(String path, Object body) throws IOException {
        try {
            return client.send("POST", path, body);
        } catch (ConnectException | HttpConnectTimeoutException neverSent) {
            throw new CommitRefusedException(
                    "Could not commit to " + endpoints + ": Unity Catalog cannot be reached.", neverSent, true);
        } catch (StorageException noToken) {
            throw new CommitRefusedException(String.valueOf(noToken.getMessage()), noToken, noToken.isRetryable());
        }
    }

    /**
     * Returns the exception for a rejected commit. Only a 4xx reply other than a timeout proves that the commit had no
     * effect. For any other, this throws {@link IOException}, which means that the outcome is unknown.
     */
    private CommitRefusedException refusal(String action, Reply reply) throws IOException {
        if (reply.status() / 100 != 4 || reply.status() == 408) {
            throw new IOException(client.describe(action, reply));
        }
        return new CommitRefusedException(client.describe(action, reply), null, reply.isRetryable());
    }

    private void accept(JsonObject loaded) {
        if (!loaded.object("metadata").required("table-uuid").equals(id)) {
            throw new CommitRefusedException(
                    "Another writer has " + (created ? "replaced " : "created ") + endpoints
                            + " since it was opened. Open it again by its name.",
                    null,
                    false);
        }
        allowed = loaded.texts("allowed-maintenance-operations");
        created = true;
    }
}
