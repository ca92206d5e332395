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

/** A version as {@link LogAudit} works it out from actions in the order of the log. It holds no object for any file. */
final class AuditedState {
    private static final int SIZE = 0;
    private static final int HASH = 1;

    private final Summary.Builder counted = new Summary.Builder();
    private final FileDigest digest = new FileDigest();
    private final @Nullable LongTable live;
    private boolean idsMayHaveExpired;

    /** With {@code goesOn}, it remembers three numbers for each live file, so that commits can be applied to it. */
    AuditedState(boolean goesOn) {
        live = goesOn ? new LongTable(2) : null;
    }

    /** Takes an action of a commit. */
    void apply(Action action) {
        counted.apply(action);
        if (action instanceof DataFile file) {
            long hash = FileDigest.hash(file);
            digest.add(file.size(), hash);
            if (live != null) {
                long key = LongTable.hash(file.key());
                forget(live, key);
                int place = live.add(key);
                live.set(place, SIZE, file.size());
                live.set(place, HASH, hash);
            }
        } else if (action instanceof RemovedFile file && live != null) {
            forget(live, LongTable.hash(file.key()));
        } else if (action instanceof TableMetadata metadata) {
            idsMayHaveExpired |= metadata.properties().transactionRetention() != null;
        }
    }

    /** Takes an action of a checkpoint or a replay, where a tombstone takes nothing away. */
    void include(Action action) {
        if (!(action instanceof RemovedFile)) {
            apply(action);
        }
    }

    FileDigest digest() {
        return digest;
    }

    /** Whether there have been a protocol and metadata. */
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

    /** Whether a writer gets these totals by counting a file that was added again, or removed twice, each time. */
    boolean isMiscountedAs(Summary.@Nullable Totals totals) {
        return new Summary.Totals(counted.files, counted.bytes).equals(totals);
    }

    /** Takes note that the writer of a checksum had the true totals here. */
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
        if (!essence(Objects.requireNonNull(counted.protocol)).equals(essence(other.protocol()))) {
            return "another protocol";
        } else if (!essence(metadata).equals(essence(other.metadata()))) {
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

    private void forget(LongTable files, long key) {
        int place = files.find(key);
        if (place != LongTable.ABSENT) {
            digest.remove(files.get(place, SIZE), files.get(place, HASH));
            files.remove(place);
        }
    }

    private static List<Object> essence(TableProtocol protocol) {
        return List.of(
                protocol.minReaderVersion(),
                protocol.minWriterVersion(),
                Set.copyOf(protocol.readerFeatures()),
                Set.copyOf(protocol.writerFeatures()));
    }

    // Some engines write the schema's JSON anew for a checkpoint, with its members in another order.
    private static List<Object> essence(TableMetadata metadata) {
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
