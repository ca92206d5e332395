package dev.silt.table.operations.alter;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.Types;
import dev.silt.table.commit.Commit;
import dev.silt.table.log.Protocols;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.model.VoidColumns;
import dev.silt.table.operations.definition.PropertyRules;
import dev.silt.table.operations.definition.TableDefinition;
import dev.silt.table.schema.ColumnDefault;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.schema.Constraints;
import dev.silt.table.schema.GeneratedColumns;
import dev.silt.table.schema.IdentityColumn;
import dev.silt.table.schema.SchemaEdits;
import dev.silt.table.schema.SchemaEvolution;
import dev.silt.table.schema.SchemaRules;
import dev.silt.table.schema.TextLengths;
import dev.silt.table.schema.TypeWidening;
import dev.silt.table.sql.Sql;
import dev.silt.table.write.Clustering;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Applies the steps of an ALTER TABLE to a table's metadata, one by one. {@code AlterBuilder} documents each step. */
public final class Alteration {

    private final TableState base;
    private final List<Expression> newConstraints = new ArrayList<>();
    private TableMetadata metadata;

    /**
     * Whether a type change records this commit's version, as {@code typeWidening-preview} requires. If a concurrent
     * commit adds files, the change must then be planned again with the later version.
     */
    private boolean notesVersion;

    private @Nullable DomainMetadata clustering;

    Alteration(TableState base) {
        this.base = base;
        this.metadata = base.metadata();
        this.clustering = base.domains().get(Clustering.DOMAIN);
    }

    public List<String> path(String column) {
        return TableDefinition.path(column, metadata.schema()).names();
    }

    public void setProperties(Map<String, String> properties) {
        TableDefinition definition = new TableDefinition();
        properties.forEach(definition::property);
        metadata = definition.amend(metadata, metadata);
    }

    public void unsetProperty(String key) {
        Map<String, String> kept = new LinkedHashMap<>(metadata.configuration());
        kept.keySet().removeIf(name -> PropertyRules.isUnsetBy(name, key));
        change(metadata.withConfiguration(kept));
    }

    public void addFields(List<String> struct, StructType columns) {
        for (StructField field : columns.fields()) {
            if (!field.isNullable()
                    || GeneratedColumns.isGenerated(field)
                    || IdentityColumn.of(field) != null
                    || field.getMetadata().contains(Constraints.INVARIANT)) {
                throw new InvalidCallException("The new column \"" + field.getName()
                        + "\" is null in the rows so far, so it cannot be NOT NULL, generated or checked.");
            } else if (ColumnDefault.text(field) != null) {
                throw new InvalidCallException(
                        "The new column \"" + field.getName()
                                + "\" is null in the rows so far, so Delta lets it have no default yet. Add it first, and then set its default.");
            }
        }
        changeFields(
                struct, fields -> fields.addAll(ColumnMapping.stripped(columns).fields()));
    }

    public void rename(List<String> column, String newName) {
        requireNoLengthInside(column);
        requireMapping("renamed");
        ColumnUses.requireNoFormula(metadata, column, "renamed");
        List<String> partitions = metadata.partitionColumns().stream()
                .map(name -> column.size() == 1 && name.equalsIgnoreCase(column.get(0)) ? newName : name)
                .toList();
        changeField(
                column,
                field -> new StructField(newName, field.getDataType(), field.isNullable(), field.getMetadata()));
        metadata = ColumnUses.renamed(metadata.withPartitionColumns(partitions), column, newName);
    }

    public void drop(List<String> column) {
        requireMapping("dropped");
        ColumnUses.requireNoFormula(metadata, column, "dropped");
        if (column.size() == 1 && SchemaRules.indexOf(metadata.partitionSchema(), column.get(0)) >= 0) {
            throw new InvalidCallException(
                    "Column \"" + column.get(0) + "\" cannot be dropped, since the table is partitioned by it.");
        }
        requireNoLengthInside(column);
        changeFields(parent(column), fields -> fields.remove(SchemaEdits.position(fields, last(column))));
        metadata = ColumnUses.renamed(metadata, column, null);
    }

    public void changeType(List<String> column, DataType type) {
        String name = String.join(".", column);
        StructType before = metadata.schema();
        AtomicBoolean wasVoid = new AtomicBoolean();
        StructType after = SchemaEdits.changeType(before, column, old -> {
            wasVoid.set(VoidColumns.isVoid(old));
            if (type.isNested() && !wasVoid.get()) {
                throw new InvalidCallException("Change the types inside \"" + name
                        + "\" one at a time: name a field, or element, key or value.");
            }
            return type;
        });
        if (wasVoid.get()) {
            // No file holds the column, so it can take any type.
            change(metadata.withSchema(after));
            return;
        } else if (Types.equal(after, before)) {
            return;
        }
        TypeWidening widening =
                new TypeWidening(Protocols.raise(base.protocol(), metadata, Set.of()), base.version() + 1);
        after = widening.noted(before, after);
        notesVersion |= widening.notesVersion();
        if (!metadata.properties().flag("delta.enableTypeWidening", false)) {
            throw new InvalidCallException(
                    "Column \"" + name + "\" can be widened only once delta.enableTypeWidening is true.");
        }
        ColumnUses.requireNoFormula(metadata, column, "widened");
        requireNoLengthInside(column);
        change(metadata.withSchema(after));
    }

    public void move(List<String> column, @Nullable String after) {
        requireNoLengthInside(column);
        changeFields(parent(column), fields -> {
            StructField field = fields.remove(SchemaEdits.position(fields, last(column)));
            fields.add(after == null ? 0 : SchemaEdits.position(fields, after) + 1, field);
        });
    }

    public void changeField(List<String> column, UnaryOperator<StructField> change) {
        changeFields(parent(column), fields -> {
            int index = SchemaEdits.position(fields, last(column));
            fields.set(index, change.apply(fields.get(index)));
        });
    }

    /** Drops the default if {@code text} is null. */
    public void setDefault(List<String> column, @Nullable String text) {
        if (column.size() > 1 && text != null) {
            throw new InvalidCallException(
                    "Only a top-level column can have a default, and \"" + String.join(".", column) + "\" is a field.");
        }
        changeField(column, field -> ColumnDefault.set(field, text));
    }

    public void addConstraint(String name, Expression condition) {
        if (name.isBlank() || constraintKey(name) != null) {
            throw new InvalidCallException(
                    name.isBlank()
                            ? "A constraint needs a name."
                            : "The table has a constraint " + name + " already. Drop it first.");
        }
        Evaluator.bindCondition(condition, metadata.schema());
        newConstraints.add(condition);
        metadata = metadata.withProperty(
                Constraints.PREFIX + name.toLowerCase(Locale.ROOT), Sql.constraintText(condition));
    }

    public void dropConstraint(String name, boolean ifExists) {
        String key = constraintKey(name);
        if (key != null) {
            metadata = metadata.withProperty(key, null);
        } else if (!ifExists) {
            throw new InvalidCallException("The table has no constraint " + name + ".");
        }
    }

    public void clusterBy(List<String> columns) {
        if (clustering != null || !columns.isEmpty()) {
            clustering = TableDefinition.clustering(columns, metadata);
        }
    }

    /** The constraints that the existing rows must be checked against. */
    List<Expression> newConstraints() {
        return newConstraints;
    }

    TableMetadata metadata() {
        return metadata;
    }

    /** Adds the changes to a commit on the base. */
    Commit addTo(Commit commit, String location) {
        boolean reclusters = !Objects.equals(clustering, base.domains().get(Clustering.DOMAIN));
        if (!metadata.equals(base.metadata()) || reclusters) {
            TableDefinition.validate(metadata, clustering, base, location);
        }
        if (reclusters && clustering != null) {
            commit.domain(clustering).feature(Clustering.FEATURE);
        }
        if (!newConstraints.isEmpty() || notesVersion) {
            commit.conflictIfAdded(added -> true);
        }
        return commit.metadata(metadata).unlessEmpty();
    }

    private void changeFields(List<String> struct, Consumer<List<StructField>> change) {
        change(metadata.withSchema(SchemaEdits.changeFields(metadata.schema(), struct, change)));
    }

    private void change(TableMetadata changed) {
        metadata = SchemaEvolution.settle(metadata, changed);
    }

    private void requireMapping(String action) {
        if (!new ColumnMapping(metadata).isOn()) {
            throw new InvalidCallException("A column can be " + action
                    + " only with column mapping. Set delta.columnMapping.mode to name first.");
        }
    }

    // Spark takes the type of a column that contains CHAR or VARCHAR from a string in its metadata, which would be
    // stale after a change to a nested field.
    private void requireNoLengthInside(List<String> field) {
        if (field.size() > 1
                && SchemaRules.column(metadata.schema(), field.get(0))
                        .getMetadata()
                        .contains(TextLengths.DECLARED_TYPE)) {
            throw new UnsupportedFeatureException(
                    "Silt cannot alter the fields of \"" + field.get(0) + "\", which holds a CHAR or VARCHAR.");
        }
    }

    private @Nullable String constraintKey(String name) {
        return metadata.configuration().keySet().stream()
                .filter((Constraints.PREFIX + name)::equalsIgnoreCase)
                .findFirst()
                .orElse(null);
    }

    private static List<String> parent(List<String> path) {
        return path.subList(0, path.size() - 1);
    }

    private static String last(List<String> path) {
        return path.get(path.size() - 1);
    }
}
