package dev.silt.table.log;

import dev.silt.table.model.Action;
import dev.silt.table.model.AppTransaction;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.Json;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProtocol;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The table state that {@link LogAudit} computes by applying actions oldest first. It keeps hashes and totals of the
 * live files, and no object for any file.
 */
final class AuditedState {
    private static final int SIZE = 0;
    private static final int HASH = 1;

    private final Summary.Builder counted = new Summary.Builder();
    private final FileDigest digest = new FileDigest();
    private final @Nullable LongHashTable live;
    private boolean idsMayHaveExpired;

    /**
     * With {@code acceptsCommits}, it stores each live file's key, size and hash, which applying a later remove needs.
     */
    AuditedState(boolean acceptsCommits) {
        live = acceptsCommits ? new LongHashTable(2) : null;
    }

    /** Applies an action of a commit. */
    void apply(Action action) {
        counted.apply(action);
        if (action instanceof DataFile file) {
            long hash = FileDigest.hash(file);
            digest.add(file.size(), hash);
            if (live != null) {
                long key = LongHashTable.hash(file.key());
                forget(live, key);
                int slot = live.add(key);
                live.set(slot, SIZE, file.size());
                live.set(slot, HASH, hash);
            }
        } else if (action instanceof RemovedFile file && live != null) {
            forget(live, LongHashTable.hash(file.key()));
        } else if (action instanceof TableMetadata metadata) {
            idsMayHaveExpired |= metadata.properties().transactionRetention() != null;
        }
    }

    /** Applies an action of a checkpoint or a replay. Those are already reconciled, so tombstones are ignored. */
    void include(Action action) {
        if (!(action instanceof RemovedFile)) {
            apply(action);
        }
    }

    FileDigest digest() {
        return digest;
    }

    /** Whether both a {@code protocol} and a {@code metaData} action have been applied. */
    boolean isTable() {
        return counted.protocol != null && counted.metadata != null;
    }

    Summary summary(String location) {
        Summary all = counted.build(location);
        return new Summary(
                all.protocol(),
                all.metadata(),
                new LinkedHashMap<>(all.transactions()),
                new LinkedHashMap<>(all.domains()),
                digest.totals());
    }

    /**
     * Whether these are the totals that result from counting every add and remove, even of a file that was added or
     * removed twice.
     */
    boolean isMiscountedAs(Summary.@Nullable Totals totals) {
        return new Summary.Totals(counted.files, counted.bytes).equals(totals);
    }

    /** Resets the running count to the true totals, after a checksum that agreed with them. */
    void restartCount() {
        counted.files = digest.totals().files();
        counted.bytes = digest.totals().bytes();
    }

    /**
     * What a checksum or checkpoint has that this version does not, files aside, or null if they agree.
     *
     * @param hasApplications whether it lists the application ids, which is optional for a checksum
     * @param hasDomains whether it lists the domain metadata, likewise
     */
    @Nullable
    String differenceOf(Summary other, boolean hasApplications, boolean hasDomains) {
        TableMetadata metadata = Objects.requireNonNull(counted.metadata);
        if (!comparable(Objects.requireNonNull(counted.protocol)).equals(comparable(other.protocol()))) {
            return "another protocol";
        } else if (!comparable(metadata).equals(comparable(other.metadata()))) {
            return "another schema, partitioning, id or set of properties";
        } else if (hasApplications && !hasSameApplications(other)) {
            return "other application versions";
        }
        return hasDomains && !counted.domains.equals(other.domains()) ? "other domain metadata" : null;
    }

    private boolean hasSameApplications(Summary other) {
        for (AppTransaction theirs : other.transactions().values()) {
            AppTransaction ours = counted.transactions.get(theirs.appId());
            if (ours == null || ours.version() != theirs.version()) {
                return false;
            }
        }
        return idsMayHaveExpired || other.transactions().size() == counted.transactions.size();
    }

    private void forget(LongHashTable files, long key) {
        int slot = files.find(key);
        if (slot != LongHashTable.ABSENT) {
            digest.remove(files.get(slot, SIZE), files.get(slot, HASH));
            files.remove(slot);
        }
    }

    private static List<Object> comparable(TableProtocol protocol) {
        return List.of(
                protocol.minReaderVersion(),
                protocol.minWriterVersion(),
                Set.copyOf(protocol.readerFeatures()),
                Set.copyOf(protocol.writerFeatures()));
    }

    // The schema is compared as parsed JSON, because some engines reorder its members when they write a checkpoint.
    private static List<Object> comparable(TableMetadata metadata) {
        Object schema;
        try {
            schema = Json.read(metadata.schemaJson().getBytes(StandardCharsets.UTF_8));
        } catch (IOException notJson) {
            schema = null;
        }
        return List.of(
                metadata.id(),
                Objects.requireNonNullElse(schema, metadata.schemaJson()),
                metadata.partitionColumns(),
                metadata.configuration());
    }
}
