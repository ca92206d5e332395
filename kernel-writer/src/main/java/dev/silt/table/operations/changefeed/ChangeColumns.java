package dev.silt.table.operations.changefeed;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.operations.definition.TableDefinition;
import dev.silt.table.schema.HiddenColumns;
import dev.silt.table.schema.SchemaRules;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The filter and projection of a change feed read. Conditions on table columns are pushed into the scan of each
 * commit's files, and those on change columns are applied afterwards.
 */
final class ChangeColumns {
    private static final List<StructField> OF_THE_CHANGE = List.of(
            new StructField(HiddenColumns.CHANGE_TYPE, StringType.STRING, true),
            new StructField(HiddenColumns.COMMIT_VERSION, LongType.LONG, true),
            new StructField(HiddenColumns.COMMIT_TIMESTAMP, TimestampType.TIMESTAMP, true));

    private final boolean takesAll;
    private final Set<String> used = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Expression scanFilter;
    private final StructType scanned;
    private final StructType labelled;
    private final @Nullable Evaluator rest;
    private final List<Evaluator> outputs;
    private final StructType schema;

    /** {@code select} is null for all columns. */
    ChangeColumns(StructType table, @Nullable List<String> select, Expression filter) {
        for (StructField column : OF_THE_CHANGE) {
            if (SchemaRules.indexOf(table, column.getName()) >= 0) {
                throw new InvalidCallException("The table has a column \"" + column.getName()
                        + "\", but its changes need that name. Rename the column.");
            }
        }
        StructType all = withChangeColumns(table);
        takesAll = select == null;
        Map<String, Evaluator> byName = new LinkedHashMap<>();
        for (String name : select == null ? all.fieldNames() : select) {
            Evaluator column = Evaluator.bind(Expressions.column(TableDefinition.path(name, all)), all);
            ColumnPath path = column.columns().iterator().next();
            byName.put(path.names().size() == 1 ? path.last() : path.toString(), column);
            use(column.columns());
        }
        List<Expression> onTable = new ArrayList<>();
        List<Expression> onChange = new ArrayList<>();
        for (Expression part : ExpressionTrees.conjuncts(filter)) {
            Set<ColumnPath> columns = Evaluator.bindCondition(part, all).columns();
            boolean scans =
                    columns.stream().allMatch(path -> table.indexOf(path.names().get(0)) >= 0);
            (scans ? onTable : onChange).add(part);
            use(columns);
        }
        scanFilter = Expressions.and(onTable);
        scanned = new StructType(table.fields().stream()
                .filter(column -> used.contains(column.getName()))
                .toList());
        labelled = withChangeColumns(scanned);
        rest = onChange.isEmpty() ? null : Evaluator.bindCondition(Expressions.and(onChange), labelled);
        outputs = byName.values().stream()
                .map(column -> Evaluator.bind(
                        Expressions.column(column.columns().iterator().next()), labelled))
                .toList();
        schema = new StructType(byName.entrySet().stream()
                .map(column -> all.indexOf(column.getKey()) >= 0
                        ? all.get(column.getKey())
                        : column.getValue().asField(column.getKey()))
                .toList());
    }

    /** The columns that are returned. */
    StructType schema() {
        return schema;
    }

    /** The table's columns that the scan must give. */
    StructType scanned() {
        return scanned;
    }

    Expression scanFilter() {
        return scanFilter;
    }

    /** Whether a top-level column of this name, in any version of the table, is read. */
    boolean reads(String column) {
        return takesAll || used.contains(column);
    }

    /**
     * Adds the commit's version and timestamp to scanned rows, whose last column is the change type, and then filters
     * and projects them. The result may be empty.
     */
    Batch finish(Batch rows, long version, Instant time) {
        List<Vector> columns = new ArrayList<>(rows.columns());
        columns.add(Vector.repeat(LongType.LONG, version, rows.size()));
        columns.add(Vector.repeat(TimestampType.TIMESTAMP, time, rows.size()));
        Batch all = new Batch(labelled, rows.size(), columns);
        int[] matches = rest == null ? null : rest.matches(all);
        Batch kept = matches == null ? all : Gather.rows(all, matches, 0, matches.length);
        return new Batch(
                schema,
                kept.size(),
                outputs.stream().map(column -> column.evaluate(kept)).toList());
    }

    private void use(Collection<ColumnPath> columns) {
        columns.forEach(path -> used.add(path.names().get(0)));
    }

    static StructType withChangeColumns(StructType columns) {
        List<StructField> fields = new ArrayList<>(columns.fields());
        fields.addAll(OF_THE_CHANGE);
        return new StructType(fields);
    }
}
