package dev.silt.table.schema;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.table.model.TableMetadata;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The columns that data files and change files have beyond the table's schema: row ids, row commit versions and the
 * change type. They are appended to a copy of the metadata, so that scans and writers treat them like any other column.
 * That copy is never committed.
 */
public final class HiddenColumns {
    public static final String CHANGE_TYPE = "_change_type";
    public static final String COMMIT_VERSION = "_commit_version";
    public static final String COMMIT_TIMESTAMP = "_commit_timestamp";

    private static final String ROW_ID_NAME = "delta.rowTracking.materializedRowIdColumnName";
    private static final String ROW_VERSION_NAME = "delta.rowTracking.materializedRowCommitVersionColumnName";
    private static final String MARK = "silt.hidden";

    /** What a hidden column holds. */
    public enum Role {
        ROW_ID,
        ROW_VERSION,
        CHANGE_TYPE
    }

    private HiddenColumns() {}

    /** Null for a column of the table's own. */
    public static @Nullable Role role(StructField field) {
        return field.getMetadata().get(MARK) instanceof String role ? Role.valueOf(role) : null;
    }

    public static boolean has(StructType schema, Role role) {
        for (StructField field : schema.fields()) {
            if (role(field) == role) {
                return true;
            }
        }
        return false;
    }

    /** The metadata with each row's id and commit version, if the table tracks rows. */
    public static TableMetadata withRowIds(TableMetadata table) {
        if (!table.properties().rowTracking() || has(table.schema(), Role.ROW_ID)) {
            return table;
        }
        String id = table.configuration().get(ROW_ID_NAME);
        String version = table.configuration().get(ROW_VERSION_NAME);
        if (id == null || version == null) {
            throw new DamagedTableException(
                    "The table tracks rows, but lacks " + ROW_ID_NAME + " or " + ROW_VERSION_NAME + ".");
        }
        return table.withSchema(table.schema()
                .add(field(id, LongType.LONG, Role.ROW_ID))
                .add(field(version, LongType.LONG, Role.ROW_VERSION)));
    }

    /** The metadata of the table's change files. */
    public static TableMetadata withChangeType(TableMetadata table) {
        return table.withSchema(table.schema().add(field(CHANGE_TYPE, StringType.STRING, Role.CHANGE_TYPE)));
    }

    /**
     * Chooses names for the materialized row tracking columns if they have none. It refuses a schema that uses a name
     * which row tracking or the change data feed needs.
     */
    public static TableMetadata named(TableMetadata table) {
        TableMetadata named = table;
        if (table.properties().rowTracking()) {
            Map<String, String> properties = new LinkedHashMap<>(table.configuration());
            properties.putIfAbsent(ROW_ID_NAME, "_row-id-col-" + UUID.randomUUID());
            properties.putIfAbsent(ROW_VERSION_NAME, "_row-commit-version-col-" + UUID.randomUUID());
            named = table.withConfiguration(properties);
        }
        for (String key : List.of(ROW_ID_NAME, ROW_VERSION_NAME)) {
            requireFree(named, named.configuration().get(key), "row tracking");
        }
        if (table.properties().changeDataFeed()) {
            for (String name : List.of(CHANGE_TYPE, COMMIT_VERSION, COMMIT_TIMESTAMP)) {
                requireFree(table, name, "the change data feed");
            }
        }
        return named;
    }

    private static void requireFree(TableMetadata table, @Nullable String name, String user) {
        if (name != null
                && (SchemaRules.indexOf(table.schema(), name) >= 0
                        || new ColumnMapping(table).columnAt(List.of(name)) != null)) {
            throw new InvalidCallException(
                    "The table cannot have a column \"" + name + "\", since " + user + " needs that name.");
        }
    }

    private static StructField field(String name, DataType type, Role role) {
        return new StructField(
                name,
                type,
                true,
                FieldMetadata.builder().putString(MARK, role.name()).build());
    }
}
