package dev.silt.table.log;

import dev.silt.table.model.Action;
import dev.silt.table.model.AppTransaction;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.Json;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProtocol;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts an action to the maps and lists that are written as a line of a commit or a row of a checkpoint. */
final class ActionFormatter {
    private ActionFormatter() {}

    /** An object with one member, which is named for the kind of action. */
    static Map<String, @Nullable Object> row(Action action) {
        if (action instanceof DataFile file) {
            return Json.object("add", add(file));
        } else if (action instanceof RemovedFile file) {
            return Json.object("remove", remove(file));
        } else if (action instanceof ChangeFile file) {
            return Json.object("cdc", change(file));
        } else if (action instanceof TableMetadata metadata) {
            return Json.object("metaData", metadata(metadata));
        } else if (action instanceof TableProtocol protocol) {
            return Json.object("protocol", protocol(protocol));
        } else if (action instanceof AppTransaction transaction) {
            return Json.object("txn", transaction(transaction));
        } else if (action instanceof DomainMetadata domain) {
            return Json.object("domainMetadata", domain(domain));
        }
        return Json.object("commitInfo", ((CommitInfo) action).fields());
    }

    // spotless:off
    static Object metadata(TableMetadata metadata) {
        return Json.object(
                "id", metadata.id(),
                "name", metadata.name(),
                "description", metadata.description(),
                "format", Json.object("provider", "parquet", "options", Map.of()),
                "schemaString", metadata.schemaJson(),
                "partitionColumns", metadata.partitionColumns(),
                "configuration", metadata.configuration(),
                "createdTime", metadata.createdTime());
    }

    static Object protocol(TableProtocol protocol) {
        return Json.object(
                "minReaderVersion", protocol.minReaderVersion(),
                "minWriterVersion", protocol.minWriterVersion(),
                "readerFeatures", protocol.listsReaderFeatures() ? protocol.readerFeatures() : null,
                "writerFeatures", protocol.listsWriterFeatures() ? protocol.writerFeatures() : null);
    }

    static Object transaction(AppTransaction transaction) {
        return Json.object(
                "appId", transaction.appId(),
                "version", transaction.version(),
                "lastUpdated", transaction.lastUpdated());
    }

    static Object domain(DomainMetadata domain) {
        return Json.object(
                "domain", domain.domain(),
                "configuration", domain.configuration(),
                "removed", domain.removed());
    }

    static Map<String, @Nullable Object> add(DataFile file) {
        return Json.object(
                "path", file.path(),
                "partitionValues", file.partitionValues(),
                "size", file.size(),
                "modificationTime", file.modificationTime(),
                "dataChange", file.dataChange(),
                "stats", file.statistics(),
                "tags", file.tags().isEmpty() ? null : file.tags(),
                "deletionVector", deletionVector(file.deletionVector()),
                "baseRowId", file.baseRowId(),
                "defaultRowCommitVersion", file.defaultRowCommitVersion(),
                "clusteringProvider", file.clusteringProvider());
    }

    private static Object remove(RemovedFile file) {
        return Json.object(
                "path", file.path(),
                "deletionTimestamp", file.deletionTimestamp(),
                "dataChange", file.dataChange(),
                "extendedFileMetadata", file.partitionValues() != null && file.size() != null,
                "partitionValues", file.partitionValues(),
                "size", file.size(),
                "tags", file.tags().isEmpty() ? null : file.tags(),
                "deletionVector", deletionVector(file.deletionVector()),
                "baseRowId", file.baseRowId(),
                "defaultRowCommitVersion", file.defaultRowCommitVersion());
    }

    private static Object change(ChangeFile file) {
        return Json.object(
                "path", file.path(),
                "partitionValues", file.partitionValues(),
                "size", file.size(),
                "dataChange", false,
                "tags", file.tags().isEmpty() ? null : file.tags());
    }

    private static @Nullable Object deletionVector(@Nullable DeletionVector vector) {
        return vector == null
                ? null
                : Json.object(
                        "storageType", vector.storageType(),
                        "pathOrInlineDv", vector.pathOrInlineDv(),
                        "offset", vector.offset(),
                        "sizeInBytes", vector.sizeInBytes(),
                        "cardinality", vector.cardinality());
    }
    // spotless:on
}
