package dev.silt.table.log;

import dev.silt.columnar.vector.Values;
import dev.silt.table.model.Action;
import dev.silt.table.model.AppTransaction;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.SchemaJson;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProtocol;
import io.delta.kernel.types.StructType;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes actions from the lines of a commit and the rows of a checkpoint. Unknown actions and fields are ignored. */
final class ActionParser {
    private ActionParser() {}

    static @Nullable Action parse(String kind, @Nullable Object body) {
        if (body == null) {
            return null;
        }
        return switch (kind) {
            case "add" -> add(Fields.of(body));
            case "remove" -> remove(Fields.of(body));
            case "cdc" -> change(Fields.of(body));
            case "metaData" -> metadata(Fields.of(body));
            case "protocol" -> protocol(Fields.of(body));
            case "txn" -> transaction(Fields.of(body));
            case "domainMetadata" -> domain(Fields.of(body));
            case "commitInfo" -> commitInfo(body);
            default -> null;
        };
    }

    static TableMetadata metadata(Fields fields) {
        Map<String, String> configuration = new LinkedHashMap<>();
        fields.textMap("configuration").forEach((key, value) -> {
            if (value != null) {
                configuration.put(key, value);
            }
        });
        return new TableMetadata(
                fields.text("id"),
                fields.optionalText("name"),
                fields.optionalText("description"),
                // Spark can create a table whose schema comes only with a later commit.
                fields.has("schemaString") ? fields.text("schemaString") : SchemaJson.write(new StructType()),
                fields.texts("partitionColumns"),
                configuration,
                fields.optionalNumber("createdTime"));
    }

    static TableProtocol protocol(Fields fields) {
        return new TableProtocol(
                fields.integer("minReaderVersion"),
                fields.integer("minWriterVersion"),
                fields.texts("readerFeatures"),
                fields.texts("writerFeatures"));
    }

    static AppTransaction transaction(Fields fields) {
        return new AppTransaction(fields.text("appId"), fields.number("version"), fields.optionalNumber("lastUpdated"));
    }

    static DomainMetadata domain(Fields fields) {
        return new DomainMetadata(fields.text("domain"), fields.text("configuration"), fields.flag("removed", false));
    }

    private static DataFile add(Fields fields) {
        return new DataFile(
                fields.text("path"),
                fields.textMap("partitionValues"),
                fields.number("size"),
                fields.number("modificationTime"),
                fields.flag("dataChange", true),
                fields.has(ParsedStatistics.FIELD)
                        ? ParsedStatistics.toJson(
                                fields.object(ParsedStatistics.FIELD).values())
                        : encodable(fields.optionalText("stats")),
                fields.textMap("tags"),
                deletionVector(fields),
                fields.optionalNumber("baseRowId"),
                fields.optionalNumber("defaultRowCommitVersion"),
                fields.optionalText("clusteringProvider"));
    }

    /**
     * Escapes unpaired surrogates in statistics. Some writers truncate a string's minimum or maximum inside a surrogate
     * pair, and encoding that as UTF-8 would turn the remaining half into a question mark.
     */
    private static @Nullable String encodable(@Nullable String statistics) {
        if (statistics == null || Values.isWhole(statistics)) {
            return statistics;
        }
        StringBuilder escaped = new StringBuilder();
        statistics
                .chars()
                .forEach(unit -> escaped.append(
                        Character.isSurrogate((char) unit)
                                ? "\\u" + Integer.toHexString(unit)
                                : Character.toString(unit)));
        return escaped.toString();
    }

    private static RemovedFile remove(Fields fields) {
        return new RemovedFile(
                fields.text("path"),
                fields.optionalNumber("deletionTimestamp"),
                fields.flag("dataChange", true),
                fields.has("partitionValues") ? fields.textMap("partitionValues") : null,
                fields.optionalNumber("size"),
                fields.textMap("tags"),
                deletionVector(fields),
                fields.optionalNumber("baseRowId"),
                fields.optionalNumber("defaultRowCommitVersion"));
    }

    private static ChangeFile change(Fields fields) {
        return new ChangeFile(
                fields.text("path"), fields.textMap("partitionValues"), fields.number("size"), fields.textMap("tags"));
    }

    private static CommitInfo commitInfo(Object body) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        if (body instanceof Map<?, ?> object) {
            object.forEach((key, value) -> fields.put((String) key, value));
            fields.remove(CommitStamp.FIELD);
        }
        return new CommitInfo(fields);
    }

    private static @Nullable DeletionVector deletionVector(Fields file) {
        if (!file.has("deletionVector")) {
            return null;
        }
        Fields fields = file.object("deletionVector");
        return new DeletionVector(
                fields.text("storageType"),
                fields.text("pathOrInlineDv"),
                fields.has("offset") ? fields.integer("offset") : null,
                fields.integer("sizeInBytes"),
                fields.number("cardinality"));
    }
}
