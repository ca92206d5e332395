package dev.silt.table.log;

import dev.silt.table.commitstore.TableDescription;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProtocol;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Describes versions of a table for its catalog. */
public final class TableDescriptions {
    private TableDescriptions() {}

    public static TableDescription of(TableState state) {
        return describe(state.version(), state.recordedTime(), state.summary());
    }

    /** The version that a commit will make. {@code base} is null for version 0. */
    public static TableDescription after(@Nullable TableState base, LogEntry commit) {
        Summary.Builder next =
                base == null ? new Summary.Builder() : base.summary().next();
        commit.actions().forEach(next::apply);
        Summary summary = next.build("a new table");
        return describe(commit.version(), Objects.requireNonNull(commit.info().timestamp()), summary);
    }

    /** Whether a commit has a {@code metaData} or {@code protocol} action. */
    public static boolean changesDefinition(LogEntry commit) {
        return !commit.actions(TableMetadata.class).isEmpty()
                || !commit.actions(TableProtocol.class).isEmpty();
    }

    private static TableDescription describe(long version, long time, Summary summary) {
        TableMetadata metadata = summary.metadata();
        TableProtocol protocol = summary.protocol();
        Map<String, String> domains = new TreeMap<>();
        summary.domains().forEach((name, domain) -> domains.put(name, domain.configuration()));
        return new TableDescription(
                version,
                time,
                metadata.schemaJson(),
                metadata.partitionColumns(),
                metadata.description(),
                metadata.configuration(),
                new TableDescription.Protocol(
                        protocol.minReaderVersion(),
                        protocol.minWriterVersion(),
                        protocol.readerFeatures(),
                        protocol.writerFeatures()),
                domains);
    }
}
