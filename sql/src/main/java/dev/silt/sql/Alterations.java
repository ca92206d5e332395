package dev.silt.sql;

import dev.silt.columnar.expression.SqlText;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.compaction.DropFeature;
import dev.silt.sql.parser.TableChange;
import dev.silt.table.AlterBuilder;
import dev.silt.table.DeltaTable;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.stream.Stream;

/** Runs an ALTER TABLE. */
final class Alterations {
    private Alterations() {}

    static SqlResult run(DeltaTable table, TableChange change) {
        if (change instanceof TableChange.DropFeature drop) {
            return SqlResult.metrics(
                    "version", DropFeature.of(table, drop.name()).run());
        }
        AlterBuilder alter = table.alter();
        if (change instanceof TableChange.SetProperties set) {
            alter.setProperties(set.properties());
        } else if (change instanceof TableChange.UnsetProperties unset) {
            alter.unsetProperties(unset.keys().toArray(String[]::new));
        } else if (change instanceof TableChange.AddConstraint add) {
            alter.addConstraint(add.name(), add.condition());
        } else if (change instanceof TableChange.DropConstraint drop) {
            alter = drop.ifExists() ? alter.dropConstraintIfExists(drop.name()) : alter.dropConstraint(drop.name());
        } else if (change instanceof TableChange.AddColumns add) {
            for (TableChange.NewColumn column : add.columns()) {
                add(alter, column);
            }
        } else if (change instanceof TableChange.DropColumns drop) {
            Stream.of(texts(drop.columns())).forEach(alter::dropColumn);
        } else if (change instanceof TableChange.RenameColumn rename) {
            alter.renameColumn(SqlText.path(rename.column()), rename.name());
        } else if (change instanceof TableChange.ChangeType widen) {
            alter.changeType(SqlText.path(widen.column()), widen.type());
        } else if (change instanceof TableChange.ChangeComment comment) {
            alter.setComment(SqlText.path(comment.column()), comment.comment());
        } else if (change instanceof TableChange.ChangeDefault set) {
            String column = SqlText.path(set.column());
            alter = set.value() == null ? alter.dropDefault(column) : alter.setDefault(column, set.value());
        } else if (change instanceof TableChange.DropNotNull drop) {
            alter.dropNotNull(SqlText.path(drop.column()));
        } else if (change instanceof TableChange.MoveColumn move) {
            alter.moveColumn(SqlText.path(move.column()), move.after());
        } else {
            alter.clusterBy(texts(((TableChange.ClusterBy) change).columns()));
        }
        return SqlResult.metrics("version", alter.run());
    }

    static String[] texts(List<ColumnPath> columns) {
        return columns.stream().map(SqlText::path).toArray(String[]::new);
    }

    private static void add(AlterBuilder alter, TableChange.NewColumn column) {
        StructType fields = new StructType().add(column.field());
        if (column.parent().names().isEmpty()) {
            alter.addColumns(fields);
        } else {
            alter.addFields(SqlText.path(column.parent()), fields);
        }
        if (column.move() != null) {
            alter.moveColumn(SqlText.path(column.move().column()), column.move().after());
        }
    }
}
