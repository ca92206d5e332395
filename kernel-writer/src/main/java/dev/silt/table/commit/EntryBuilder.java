package dev.silt.table.commit;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.table.log.CheckpointProtection;
import dev.silt.table.log.CommitStores;
import dev.silt.table.log.Features;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.Protocols;
import dev.silt.table.log.TableState;
import dev.silt.table.model.Action;
import dev.silt.table.model.AppTransaction;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.FileKey;
import dev.silt.table.model.Json;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProperties;
import dev.silt.table.model.TableProtocol;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.schema.IdentityColumns;
import dev.silt.table.storage.FilePaths;
import dev.silt.table.storage.Storage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns a {@link Commit} into the actions of one version, and refuses it if it would violate a table feature. */
final class EntryBuilder {
    private static final String IN_COMMIT_TIMESTAMPS = "delta.enableInCommitTimestamps";
    private static final Set<String> AFFECT_DATA_FILES = Set.of("delta.columnMapping.mode", "delta.enableRowTracking");

    private final Commit commit;
    private final Storage storage;
    private final String location;
    private final String transactionId = UUID.randomUUID().toString();

    EntryBuilder(Commit commit, Storage storage) {
        this.commit = commit;
        this.storage = storage;
        this.location = storage.location();
        checkDistinct();
    }

    /**
     * Builds the log entry that follows {@code state}, which is null for a new table.
     *
     * @param requested the metadata to write, or null to keep the table's
     */
    LogEntry build(@Nullable TableState state, @Nullable TableMetadata requested, long now) {
        TableMetadata metadata =
                requested != null ? requested : Objects.requireNonNull(state).metadata();
        metadata = commit.withHighWaterMarks(metadata, state == null ? null : state.metadata());
        TableProtocol protocol = state == null ? TableProtocol.BASIC : state.protocol();
        Set<String> features = commit.features();
        if (state == null && CommitStores.isCatalog(storage)) {
            features.add(CommitStores.FEATURE);
            metadata = withRequiredProperties(metadata.withProperty(IN_COMMIT_TIMESTAMPS, "true"));
        }
        if (requested != null || !protocol.writerFeatures().containsAll(features)) {
            protocol = Protocols.raise(protocol, metadata, features);
        }
        checkFeatures(state, protocol, metadata, requested != null);
        checkCatalog(protocol, metadata);

        long version = state == null ? 0 : state.version() + 1;
        if (commit.droppedFeature != null) {
            protocol = Protocols.without(commit.droppedFeature, protocol);
            metadata = CheckpointProtection.before(version, metadata);
        }
        Long inCommitTimestamp = null;
        if (Features.hasInCommitTimestamps(protocol, metadata)) {
            inCommitTimestamp = state == null ? now : Math.max(now, state.recordedTime() + 1);
            if (state != null && !Features.hasInCommitTimestamps(state.protocol(), state.metadata())) {
                metadata = withFirstTimestamp(metadata, version, inCommitTimestamp);
            }
        }

        List<Action> actions = new ArrayList<>();
        actions.add(info(now, inCommitTimestamp, tags(state, metadata)));
        if (state == null || !protocol.equals(state.protocol())) {
            actions.add(protocol);
        }
        if (state == null || !metadata.equals(state.metadata())) {
            actions.add(Protocols.withoutRequests(metadata));
        }
        for (Map.Entry<String, Commit.Application> application : commit.applications.entrySet()) {
            actions.add(new AppTransaction(
                    application.getKey(), application.getValue().version(), now));
        }
        actions.addAll(commit.domains.values());
        for (DataFile file : commit.removes) {
            actions.add(RemovedFile.of(file, now, commit.dataChange));
        }
        for (String path : commit.tombstones) {
            actions.add(new RemovedFile(FilePaths.encode(path), now, false, null, null, Map.of(), null, null, null));
        }
        RowIds ids = RowIds.areAssigned(protocol, metadata) ? new RowIds(state) : null;
        for (DataFile file : commit.adds) {
            actions.add((ids == null ? file : ids.assign(file)).withDataChange(commit.dataChange));
        }
        if (ids != null) {
            if (state != null
                    && metadata.properties().rowTracking()
                    && !state.metadata().properties().rowTracking()) {
                actions.addAll(ids.backfill(state, commit.removes));
            }
            actions.addAll(ids.taken());
        }
        actions.addAll(commit.changeFiles);
        return new LogEntry(version, actions);
    }

    /**
     * Adds the properties that the catalog requires. The data files are already written, so a property that affects
     * their content, such as column mapping, is refused unless the user set it.
     */
    private TableMetadata withRequiredProperties(TableMetadata metadata) {
        Map<String, String> properties = new LinkedHashMap<>(metadata.configuration());
        CommitStores.of(storage).requiredProperties().forEach((key, value) -> {
            String given = properties.put(key, value);
            if (given == null ? AFFECT_DATA_FILES.contains(key) : !given.equals(value)) {
                throw new InvalidCallException("The catalog of " + location + " requires the property " + key + "="
                        + value + ". Create the table with that value.");
            }
        });
        return metadata.withConfiguration(properties);
    }

    private boolean copiesRows() {
        return !commit.removes.isEmpty() && !commit.adds.isEmpty() && !commit.copiesNoRows;
    }

    /**
     * A table that commits through a catalog needs {@code catalogManaged}, so that no engine bypasses the catalog. It
     * also needs in-commit timestamps, because a commit file's modification time only says when it was published.
     */
    private void checkCatalog(TableProtocol protocol, TableMetadata metadata) {
        CommitStores.requireCatalogIfManaged(storage, protocol, "write to");
        if (CommitStores.isCatalog(storage)
                && !(protocol.writerFeatures().contains(CommitStores.FEATURE)
                        && Features.hasInCommitTimestamps(protocol, metadata))) {
            throw new InvalidCallException(
                    location + " is opened with a catalog's CommitStore, so it needs the table feature "
                            + CommitStores.FEATURE + " and " + IN_COMMIT_TIMESTAMPS + "=true.");
        }
    }

    private void checkFeatures(
            @Nullable TableState state, TableProtocol protocol, TableMetadata metadata, boolean changesMetadata) {
        if (changesMetadata) {
            metadata.properties().validate();
            Features.checkChange(state == null ? null : state.metadata(), metadata, location);
            if (state != null) {
                Features.checkAlterable(state.protocol(), state.metadata(), location);
                if (!metadata.id().equals(state.metadata().id())) {
                    throw new IllegalArgumentException("A commit cannot change the id of a table.");
                }
            }
        }
        Features.checkWritable(protocol, metadata, location);
        if (state != null && commit.dataChange && !commit.removes.isEmpty() && !commit.keepsAllRows) {
            Features.checkRowsRemovable(state.metadata(), location);
            Features.checkRowsRemovable(metadata, location);
            if (metadata.properties().changeDataFeed() && commit.changeFiles.isEmpty() && copiesRows()) {
                throw new UnsupportedFeatureException("Silt cannot commit this " + commit.operation + " to " + location
                        + ": the table feature changeDataFeed needs change files for it.");
            }
        }
        Set<String> partitionColumns = new HashSet<>(new ColumnMapping(metadata)
                .forWriting(metadata.partitionSchema())
                .fieldNames());
        Set<String> asDeclared = new HashSet<>(new ColumnMapping(metadata).partitionKeys());
        for (DataFile file : commit.adds) {
            Set<String> given = file.partitionValues().keySet();
            if (!given.equals(partitionColumns) && !given.equals(asDeclared)) {
                // Silt's own files always match, so this one came from the log, as when it gets a deletion vector.
                throw new DamagedTableException(file.path() + " has values for " + given + ", but " + location
                        + " is partitioned by " + asDeclared + ".");
            }
        }
    }

    // Engines disagree on which of two actions for one file wins.
    private void checkDistinct() {
        if (commit.adds.size() + commit.removes.size() < 2) {
            return;
        }
        Set<FileKey> keys = new HashSet<>();
        for (List<DataFile> files : List.of(commit.adds, commit.removes)) {
            for (DataFile file : files) {
                if (!keys.add(file.key())) {
                    throw new IllegalArgumentException("A commit names " + file.path() + " twice.");
                }
            }
        }
    }

    private Map<String, String> tags(@Nullable TableState state, TableMetadata metadata) {
        Map<String, String> tags = new LinkedHashMap<>();
        if (metadata.properties().rowTracking()) {
            tags.put("delta.rowTracking.preserved", String.valueOf(commit.keepsRowIds || !copiesRows()));
        }
        // Without this tag, Spark would take a moved high-water mark for a change of schema and fail its own commit.
        if (state != null
                && !metadata.equals(state.metadata())
                && IdentityColumns.sameApartFromMarks(metadata, state.metadata())) {
            tags.put("delta.identity.schemaUpdate", "true");
        }
        return tags;
    }

    private CommitInfo info(long now, @Nullable Long inCommitTimestamp, Map<String, String> tags) {
        // spotless:off
        return new CommitInfo(Json.object(
                "inCommitTimestamp", inCommitTimestamp,
                "timestamp", now,
                "operation", commit.operation,
                "operationParameters", commit.parameters,
                "readVersion", commit.base == null ? null : commit.base.version(),
                "isolationLevel", commit.dataChange ? "Serializable" : "SnapshotIsolation",
                "isBlindAppend", commit.isBlindAppend(),
                "operationMetrics", commit.metrics,
                "tags", tags.isEmpty() ? null : tags,
                "engineInfo", "Silt",
                "txnId", transactionId));
        // spotless:on
    }

    private static TableMetadata withFirstTimestamp(TableMetadata metadata, long version, long timestamp) {
        Map<String, String> properties = new LinkedHashMap<>(metadata.configuration());
        properties.put(TableProperties.FIRST_IN_COMMIT_TIMESTAMP_VERSION, Long.toString(version));
        properties.put("delta.inCommitTimestampEnablementTimestamp", Long.toString(timestamp));
        return metadata.withConfiguration(properties);
    }
}
