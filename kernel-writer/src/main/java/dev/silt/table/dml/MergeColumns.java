package dev.silt.table.dml;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.rows.InputSchemas;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.dml.MergeSpec.Action;
import dev.silt.table.dml.MergeSpec.Clause;
import dev.silt.table.dml.MergeSpec.When;
import dev.silt.table.schema.SchemaEvolution;
import dev.silt.table.schema.SchemaRules;
import dev.silt.table.sql.Assignment;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which columns of a merge's source are stored, and how the table's schema grows for them. */
final class MergeColumns {
    private MergeColumns() {}

    /** The table's schema after the merge. */
    static StructType evolve(MergeSpec spec, StructType table, StructType source) {
        if (!spec.mergeSchema()) {
            return table;
        }
        Relations relations = spec.relations(table, source);
        StructType schema = table;
        for (Clause clause : spec.clauses()) {
            if (clause.action() == Action.SET_ALL) {
                Set<String> markers = read(relations, spec.deleteWhen(), Relations.Scope.SOURCE);
                schema = SchemaEvolution.merge(
                        schema,
                        new StructType(source.fields().stream()
                                .filter(field -> !markers.contains(field.getName())
                                        || SchemaRules.indexOf(table, field.getName()) >= 0)
                                .toList()));
            }
            if (clause.when() == When.NOT_MATCHED_BY_SOURCE) {
                continue;
            }
            for (Assignment assignment : clause.assignments()) {
                // As in Spark, an assignment can add only a column that the source has.
                StructType added = only(source, target(spec, assignment).names());
                schema = added == null ? schema : SchemaEvolution.merge(schema, added);
            }
        }
        return schema;
    }

    /**
     * The columns that update-all and insert-all copy. Throws for a source column that is neither in the table nor
     * used.
     */
    static List<String> copied(MergeSpec spec, Relations relations) {
        Set<String> used = read(relations, spec.condition(), Relations.Scope.BOTH);
        used.addAll(read(relations, spec.deleteWhen(), Relations.Scope.SOURCE));
        for (Clause clause : spec.clauses()) {
            used.addAll(read(relations, clause.condition(), scope(clause.when())));
            clause.assignments()
                    .forEach(assignment -> used.addAll(read(relations, assignment.value(), scope(clause.when()))));
        }
        List<String> copied = new ArrayList<>();
        for (String name : relations.sourceSchema().fieldNames()) {
            if (SchemaRules.indexOf(relations.targetSchema(), name) >= 0) {
                copied.add(name);
            } else if (!used.contains(name)
                    && !spec.ignoreExtraColumns()
                    && !InputSchemas.isUntyped(relations.sourceSchema().get(name))) {
                throw new BadInputException("The source has a column \"" + name + "\", but the table has only "
                        + relations.targetSchema().fieldNames()
                        + ". Leave it out, or add it to the table with mergeSchema().");
            }
        }
        return copied;
    }

    static ColumnPath target(MergeSpec spec, Assignment assignment) {
        return Relations.withoutAlias(assignment.column(), spec.targetAlias());
    }

    static Relations.Scope scope(When when) {
        return switch (when) {
            case MATCHED -> Relations.Scope.BOTH;
            case NOT_MATCHED -> Relations.Scope.SOURCE;
            case NOT_MATCHED_BY_SOURCE -> Relations.Scope.TARGET;
        };
    }

    /** The source's columns that an expression reads. */
    private static Set<String> read(Relations relations, @Nullable Expression expression, Relations.Scope scope) {
        Set<String> names = new HashSet<>();
        if (expression != null && !ColumnValues.isDefault(expression, relations)) {
            Set<ColumnPath> columns =
                    relations.bind(relations.qualify(expression, scope)).columns();
            Relations.columnsOf(relations.source(), columns)
                    .forEach(column -> names.add(column.names().get(0)));
        }
        return names;
    }

    /** A struct with only the field at a path, or null if it has none. */
    private static @Nullable StructType only(DataType type, List<String> names) {
        if (!(type instanceof StructType struct) || SchemaRules.indexOf(struct, names.get(0)) < 0) {
            return null;
        }
        StructField field = SchemaRules.column(struct, names.get(0));
        DataType inside =
                names.size() == 1 ? field.getDataType() : only(field.getDataType(), names.subList(1, names.size()));
        return inside == null ? null : new StructType().add(field.getName(), inside);
    }
}
