package dev.silt.compaction.clone;

import dev.silt.table.commit.Commit;
import dev.silt.table.log.CheckpointProtection;
import dev.silt.table.log.CommitStores;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.operations.definition.TableDefinition;
import dev.silt.table.schema.IdentityColumns;
import dev.silt.table.write.Clustering;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a clone takes over from its source besides files: metadata, table features and domains. */
final class ClonedDefinition {
    /** Prefixes of the properties that describe one table's own log, row ids or catalog, and so are not copied. */
    private static final List<String> OWN_PROPERTIES = List.of(
            "delta.inCommitTimestampEnablement",
            CheckpointProtection.BOUNDARY,
            "delta.rowTracking.",
            "io.unitycatalog.");

    private static final Set<String> OWN_FEATURES = Set.of(CommitStores.FEATURE, CheckpointProtection.FEATURE);
    private static final String ROW_ID_DOMAIN = "delta.rowTracking";
    private static final String SYNC_PROPERTIES = "silt.sync.";

    private ClonedDefinition() {}

    /**
     * Returns the metadata without the state that depends on the rows: identity columns' high-water marks, and a sync's
     * properties.
     */
    static TableMetadata withoutProgress(TableMetadata source) {
        Map<String, String> properties = new LinkedHashMap<>(source.configuration());
        properties.keySet().removeIf(key -> key.startsWith(SYNC_PROPERTIES));
        return IdentityColumns.withoutMarks(source).withConfiguration(properties);
    }

    /** Returns the source's metadata with the target's id and name. {@code target} is null if it does not exist yet. */
    static TableMetadata metadata(
            TableMetadata source, @Nullable TableMetadata target, Map<String, String> overrides, long now) {
        Map<String, String> properties = new LinkedHashMap<>(source.configuration());
        properties.keySet().removeIf(ClonedDefinition::isOwn);
        TableMetadata identity =
                target != null ? target : TableMetadata.create(source.schema(), List.of(), Map.of(), now);
        identity.configuration().forEach((key, value) -> {
            if (isOwn(key)) {
                properties.put(key, value);
            }
        });
        TableMetadata copy = new TableMetadata(
                identity.id(),
                identity.name(),
                source.description(),
                source.schemaJson(),
                source.partitionColumns(),
                properties,
                identity.createdTime());
        TableDefinition definition = new TableDefinition();
        overrides.forEach(definition::property);
        return definition.amend(copy, copy);
    }

    /** Adds the source's table features and domains to a commit, and clears the domains that only the target has. */
    static void addFeatures(Commit commit, TableState source, @Nullable TableState target) {
        source.protocol().writerFeatures().stream()
                .filter(feature -> !OWN_FEATURES.contains(feature))
                .forEach(commit::feature);
        Map<String, DomainMetadata> had = target == null ? Map.of() : target.domains();
        Stream.concat(source.domains().keySet().stream(), had.keySet().stream())
                .filter(name -> !name.equals(ROW_ID_DOMAIN))
                .map(name -> source.domains().getOrDefault(name, cleared(name, source)))
                .filter(domain -> !domain.equals(had.get(domain.domain())))
                .forEach(commit::domain);
    }

    private static DomainMetadata cleared(String name, TableState source) {
        return name.equals(Clustering.DOMAIN)
                ? Clustering.domain(List.of(), source.metadata())
                : new DomainMetadata(name, "", true);
    }

    private static boolean isOwn(String property) {
        return OWN_PROPERTIES.stream().anyMatch(property::startsWith);
    }
}
