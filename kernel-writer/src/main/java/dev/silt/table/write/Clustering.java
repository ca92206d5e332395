package dev.silt.table.write;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.Json;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.ColumnMapping;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads and builds the {@code delta.clustering} domain metadata, which lists clustering columns by physical name. */
public final class Clustering {
    public static final String DOMAIN = "delta.clustering";
    public static final String FEATURE = "clustering";

    private static final int MOST_COLUMNS = 4;

    private Clustering() {}

    /** The table's clustering columns, or an empty list if it is not clustered. */
    public static List<ColumnPath> columns(TableState state) {
        return columns(state.domains().get(DOMAIN), state.metadata());
    }

    /**
     * The logical names of a domain's clustering columns. Throws {@link InvalidCallException} if the table lacks one.
     */
    public static List<ColumnPath> columns(@Nullable DomainMetadata domain, TableMetadata table) {
        List<ColumnPath> columns = new ArrayList<>();
        for (Object stored : domain == null ? List.of() : storedColumns(domain)) {
            List<String> names = stored instanceof List<?> path
                    ? path.stream().map(String::valueOf).toList()
                    : List.of(String.valueOf(stored));
            ColumnPath column = new ColumnMapping(table).columnAt(names);
            if (column == null) {
                throw new InvalidCallException("The table is clustered by \"" + String.join(".", names)
                        + "\", so it must keep that column. Change the clustering first.");
            }
            columns.add(column);
        }
        return columns;
    }

    /** The domain metadata for clustering by these columns, whose names may be in any letter case. */
    public static DomainMetadata domain(List<ColumnPath> columns, TableMetadata table) {
        ColumnMapping mapping = new ColumnMapping(table);
        List<List<String>> stored = columns.stream()
                .map(column -> mapping.storedPath(WriteSpec.resolve(column, table.schema(), "be clustered by"))
                        .names())
                .toList();
        if (stored.size() > MOST_COLUMNS || Set.copyOf(stored).size() < stored.size()) {
            throw new InvalidCallException("A table can be clustered by up to " + MOST_COLUMNS
                    + " different columns, not by " + columns + ".");
        }
        return new DomainMetadata(
                DOMAIN, Json.write(Json.object("clusteringColumns", stored, "domainName", DOMAIN)), false);
    }

    /**
     * Throws {@link InvalidCallException} if the table is partitioned, or a clustering column has no min/max
     * statistics.
     */
    public static void validate(DomainMetadata domain, TableMetadata table) {
        if (!table.partitionColumns().isEmpty()) {
            throw new InvalidCallException("A table cannot be both partitioned and clustered.");
        }
        // Ignore the statistics that Silt adds for sort keys, since Spark writes only those that the table properties
        // ask for.
        Set<ColumnPath> indexed = new FileStatistics(table, Set.of()).boundedColumns(table.schema());
        for (ColumnPath column : columns(domain, table)) {
            if (!indexed.contains(column)) {
                throw new InvalidCallException(
                        "The table cannot be clustered by \"" + column
                                + "\", which has no minimum and maximum in its statistics."
                                + " BOOLEAN and BINARY never have them; list any other column in delta.dataSkippingStatsColumns.");
            }
        }
    }

    private static List<?> storedColumns(DomainMetadata domain) {
        try {
            return Json.read(domain.configuration().getBytes(StandardCharsets.UTF_8)) instanceof Map<?, ?> json
                            && json.get("clusteringColumns") instanceof List<?> columns
                    ? columns
                    : List.of();
        } catch (IOException e) {
            throw new DamagedTableException("The table's domain " + DOMAIN + " is not valid JSON.", e);
        }
    }
}
