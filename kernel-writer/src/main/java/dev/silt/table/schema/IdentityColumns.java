package dev.silt.table.schema;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A table's identity columns. Their high-water marks are kept in the schema, but moving one is no change of the schema.
 */
public final class IdentityColumns {
    private IdentityColumns() {}

    /** The table's identity columns, in the order of its schema. */
    public static List<IdentityColumn> of(TableMetadata table) {
        List<IdentityColumn> columns = new ArrayList<>();
        if (table.schemaJson().contains(Sql.IDENTITY_START)) {
            for (StructField field : table.schema().fields()) {
                IdentityColumn column = IdentityColumn.of(field);
                if (column != null) {
                    columns.add(column);
                }
            }
        }
        return columns;
    }

    /**
     * Finds the same identity column in another version: it has the same start and step, and the same physical or else
     * logical name. Returns null if there is none.
     */
    public static @Nullable IdentityColumn find(IdentityColumn wanted, Collection<IdentityColumn> columns) {
        IdentityColumn byName = null;
        for (IdentityColumn column : columns) {
            if (column.start() == wanted.start() && column.step() == wanted.step()) {
                if (column.storedName().equals(wanted.storedName())) {
                    return column;
                }
                byName = column.name().equalsIgnoreCase(wanted.name()) ? column : byName;
            }
        }
        return byName;
    }

    /** Whether each of the table's high-water marks is at or past that of the matching column in {@code marks}. */
    public static boolean haveReached(TableMetadata table, Collection<IdentityColumn> marks) {
        return raised(table, marks).equals(table);
    }

    /**
     * Raises each of the table's high-water marks to that of the matching column in {@code marks}. It returns
     * {@code table} itself if none is lower.
     */
    public static TableMetadata raised(TableMetadata table, Collection<IdentityColumn> marks) {
        if (marks.isEmpty()) {
            return table;
        }
        UnaryOperator<IdentityColumn> raise = column -> {
            IdentityColumn other = find(column, marks);
            return other == null ? column : column.raisedTo(other);
        };
        return of(table).stream().allMatch(column -> column.equals(raise.apply(column)))
                ? table
                : table.withSchema(changeMarks(table.schema(), raise));
    }

    /** Whether two versions of a table's metadata differ in nothing but their marks. */
    public static boolean sameApartFromMarks(TableMetadata one, TableMetadata other) {
        return one.equals(other) || withoutMarks(one).equals(withoutMarks(other));
    }

    /** Whether two versions of a table's schema differ in nothing but their marks. */
    public static boolean sameSchemaApartFromMarks(TableMetadata one, TableMetadata other) {
        return one.schemaJson().equals(other.schemaJson())
                || withoutMarks(one).schemaJson().equals(withoutMarks(other).schemaJson());
    }

    /**
     * The metadata without high-water marks. If it has identity columns, its schema is serialized again, so that it
     * compares equal whichever engine wrote the JSON.
     */
    public static TableMetadata withoutMarks(TableMetadata table) {
        return of(table).isEmpty() ? table : table.withSchema(withoutMarks(table.schema()));
    }

    /** The schema without high-water marks. */
    public static StructType withoutMarks(StructType schema) {
        return changeMarks(schema, column -> column.withMark(null));
    }

    /** The columns that files were written with, apart from those whose ids are to be generated again. */
    public static List<ColumnPath> otherColumns(TableMetadata written, Collection<IdentityColumn> renumbered) {
        Predicate<String> isRenumbered =
                name -> renumbered.stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
        return written.schema().fieldNames().stream()
                .filter(isRenumbered.negate())
                .map(ColumnPath::of)
                .toList();
    }

    static void validate(StructType schema, List<String> partitionColumns) {
        for (StructField field : schema.fields()) {
            if (IdentityColumn.of(field) == null) {
                continue;
            }
            String column = "The identity column \"" + field.getName() + "\" ";
            if (!(field.getDataType() instanceof LongType)) {
                throw new InvalidCallException(column + "must be a BIGINT.");
            } else if (GeneratedColumns.isGenerated(field)) {
                throw new InvalidCallException(column + "cannot have a formula too.");
            } else if (partitionColumns.stream().anyMatch(field.getName()::equalsIgnoreCase)) {
                throw new InvalidCallException(column + "cannot be a partition column.");
            }
        }
    }

    private static StructType changeMarks(StructType schema, UnaryOperator<IdentityColumn> change) {
        List<StructField> fields = new ArrayList<>(schema.fields());
        fields.replaceAll(field -> {
            IdentityColumn column = IdentityColumn.of(field);
            if (column == null) {
                return field;
            }
            Long mark = change.apply(column).mark();
            FieldMetadata.Builder metadata = FieldMetadata.builder().fromMetadata(field.getMetadata());
            return field.withNewMetadata(
                    (mark == null ? metadata.remove(IdentityColumn.MARK) : metadata.putLong(IdentityColumn.MARK, mark))
                            .build());
        });
        return new StructType(fields);
    }
}
