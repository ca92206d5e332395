package dev.silt.table.commit;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.FileKey;
import dev.silt.table.model.Json;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.TableProtocol;
import dev.silt.table.scan.LogStatistics;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives the rows of one commit's new files their ids, in a table that supports row tracking. */
final class RowIds {
    private static final String DOMAIN = "delta.rowTracking";
    private static final String HIGHEST = "rowIdHighWaterMark";

    private final long version;
    private final long highestBefore;
    private long highest;

    /** For the version after {@code state}, which is null for a new table. */
    RowIds(@Nullable TableState state) {
        version = state == null ? 0 : state.version() + 1;
        DomainMetadata domain = state == null ? null : state.domains().get(DOMAIN);
        highestBefore = domain == null ? -1 : highest(domain);
        highest = highestBefore;
    }

    static boolean areAssigned(TableProtocol protocol, TableMetadata metadata) {
        boolean suspended = metadata.properties().flag("delta.rowTrackingSuspended", false);
        if (suspended && metadata.properties().rowTracking()) {
            throw new InvalidCallException(
                    "delta.enableRowTracking cannot be true while delta.rowTrackingSuspended is.");
        }
        return protocol.writerFeatures().contains("rowTracking") && !suspended;
    }

    /**
     * Gives a file its base row id. One that is added again, with a new deletion vector or by a restore, keeps its own.
     */
    DataFile assign(DataFile file) {
        Long base = file.baseRowId();
        if (base == null) {
            long rows = new LogStatistics(file).rows();
            if (rows < 0) {
                throw new UnsupportedFeatureException(
                        "The table feature rowTracking needs the number of rows of each file, but " + file.storagePath()
                                + " has no statistics. Rewrite it first, as a Z-order does.");
            }
            base = highest + 1;
            highest += rows;
        }
        return file.withRowIds(base, Objects.requireNonNullElse(file.defaultRowCommitVersion(), version));
    }

    /** The live files that have no ids and that the commit leaves alone, added again with ids. */
    List<DataFile> backfill(TableState state, List<DataFile> removed) {
        Set<FileKey> gone = removed.stream().map(DataFile::key).collect(Collectors.toSet());
        List<DataFile> files = new ArrayList<>();
        Predicate<DataFile> lacksIds = file -> file.baseRowId() == null || file.defaultRowCommitVersion() == null;
        for (DataFile file : state.filesWhere(null, lacksIds)) {
            if (!gone.contains(file.key())) {
                files.add(assign(file).withDataChange(false));
            }
        }
        return files;
    }

    /** The domain action with the new row id high-water mark, or none if no id was assigned. */
    List<DomainMetadata> taken() {
        return highest == highestBefore
                ? List.of()
                : List.of(new DomainMetadata(
                        DOMAIN, Json.write(Json.object(HIGHEST, highest, "domainName", DOMAIN)), false));
    }

    private static long highest(DomainMetadata domain) {
        String damaged = "The table's domain " + DOMAIN + " does not say which row ids are taken.";
        try {
            if (Json.read(domain.configuration().getBytes(StandardCharsets.UTF_8)) instanceof Map<?, ?> json
                    && json.get(HIGHEST) instanceof Long id) {
                return id;
            }
        } catch (IOException e) {
            throw new DamagedTableException(damaged, e);
        }
        throw new DamagedTableException(damaged);
    }
}
