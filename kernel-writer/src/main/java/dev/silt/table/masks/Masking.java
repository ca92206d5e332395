package dev.silt.table.masks;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Input;
import dev.silt.columnar.vector.Types;
import dev.silt.table.commit.Commit;
import dev.silt.table.log.TableState;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.MaskedColumns;
import dev.silt.table.schema.SchemaEvolution;
import dev.silt.table.schema.SchemaRules;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The masks that one operation asks for, and the key for hashing. It declares those masks in the schema, and applies
 * them and the table's existing masks to rows. Immutable.
 */
public final class Masking {
    /** For rows that have been masked already, and are only copied. */
    public static final Masking DONE = new Masking(null);

    private final @Nullable String key;
    private final Map<String, String> asked;

    /** {@code key} is the context's, or null for the one in the environment. */
    public Masking(@Nullable String key) {
        this(key, Map.of());
    }

    private Masking(@Nullable String key, Map<String, String> asked) {
        this.key = key;
        this.asked = asked;
    }

    /** A copy that also masks this column. */
    public Masking with(String column, String mask) {
        Map<String, String> more = new LinkedHashMap<>(asked);
        if (!more.computeIfAbsent(column, unused -> mask).equals(mask)) {
            throw new InvalidCallException("Column \"" + column + "\" is given two masks.");
        }
        return new Masking(key, more);
    }

    /** The masks that were asked for, by column. */
    public Map<String, String> asked() {
        return asked;
    }

    /** The path of a column that is named as it is, or as in SQL. */
    public static ColumnPath path(String column, StructType schema) {
        return SchemaRules.indexOf(schema, column) >= 0 || !(column.contains(".") || column.contains("`"))
                ? ColumnPath.of(column)
                : Sql.column(column);
    }

    /** The schema with the masks that were asked for. */
    public StructType declare(StructType schema) {
        StructType masked = schema;
        for (Map.Entry<String, String> mask : asked.entrySet()) {
            masked = MaskDeclaration.add(masked, path(mask.getKey(), schema), mask.getValue(), key);
        }
        return masked;
    }

    /**
     * The metadata with the masks that were asked for, and with those that its columns had {@code before}. So a column
     * keeps its mask when the schema is overwritten.
     */
    public TableMetadata declare(@Nullable TableMetadata before, TableMetadata table) {
        boolean wasMasked = before != null && MaskedColumns.any(before);
        if (!wasMasked && asked.isEmpty()) {
            return table;
        }
        StructType schema = table.schema();
        if (before != null) {
            Set<ColumnPath> paths = MaskedColumns.allFields(schema).keySet();
            for (Map.Entry<ColumnPath, StructField> old :
                    MaskedColumns.of(before.schema()).entrySet()) {
                FieldMask.of(old.getKey(), old.getValue(), key);
                if (!paths.contains(old.getKey())) {
                    throw new InvalidCallException(
                            "The new schema lacks the masked column \"" + old.getKey()
                                    + "\", whose values could then be stored raw under another name. Keep the column, or write to a new table.");
                }
                String mask = Objects.requireNonNull(MaskedColumns.mask(old.getValue()));
                schema = MaskDeclaration.add(schema, old.getKey(), mask, key);
            }
        }
        schema = declare(schema);
        return Types.equal(schema, table.schema()) ? table : table.withSchema(schema);
    }

    /** The masks to apply to an input for this table. Throws if a hashed column's key is missing or wrong. */
    public RowMasks rows(TableMetadata table) {
        return MaskedColumns.any(table) ? RowMasks.of(table.schema(), key, path -> true) : RowMasks.NONE;
    }

    /** The source of a merge, masked before any condition or clause sees it. */
    public Input source(Input input, TableMetadata table) {
        if (asked.isEmpty() && !MaskedColumns.any(table)) {
            return input;
        }
        return (target, context) -> {
            BatchSource source = input.open(target, context);
            try {
                StructType schema = asked.isEmpty()
                        ? table.schema()
                        : declare(SchemaEvolution.merge(table.schema(), source.schema()));
                return RowMasks.of(schema, key, path -> true).apply(source);
            } catch (RuntimeException | Error e) {
                source.close();
                throw e;
            }
        };
    }

    /**
     * Refuses to add a mask to an existing column of a table that has rows, since those hold unmasked values. If the
     * table is empty, the commit is made to conflict with concurrent appends.
     */
    public void requireNoRawRows(Commit commit, TableState base, TableMetadata wanted) {
        if (asked.isEmpty()) {
            return;
        }
        Map<ColumnPath, StructField> before = MaskedColumns.allFields(base.schema());
        for (ColumnPath path : MaskedColumns.of(wanted.schema()).keySet()) {
            StructField old = before.get(path);
            if (old == null || MaskedColumns.mask(old) != null) {
                continue;
            } else if (base.fileCount() > 0) {
                throw new InvalidCallException("Column \"" + path + "\" cannot get a mask, since the table has rows"
                        + " that were stored without it. Write or sync them to a new table, or replace them all.");
            }
            commit.conflictIfAdded(added -> true, added -> true);
        }
    }

    /** Refuses rows that come from the table itself, if an expression would mask them a second time. */
    public static void refuseOwnRows(TableMetadata table) {
        if (!MaskedColumns.any(table)) {
            return;
        }
        MaskedColumns.of(table.schema()).forEach((path, field) -> {
            if (MaskKind.of(field) == MaskKind.EXPRESSION) {
                throw new InvalidCallException("Rows that were read from this table cannot be written back, since the"
                        + " expression of column \"" + path + "\" would mask them twice. Use an update instead.");
            }
        });
    }

    @Nullable
    String key() {
        return key;
    }
}
