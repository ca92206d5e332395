package dev.silt.table.ingest;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Rewrite;
import dev.silt.columnar.rows.InputSchemas;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.dml.Relations;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.Constraints;
import dev.silt.table.schema.FittedSource;
import dev.silt.table.schema.SchemaRules;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Evaluates an upsert's {@code deleteWhen} condition as rows are appended, and stores the result in an extra flag
 * column. So the condition may read marker columns that the table lacks, and a delete need not satisfy the table's
 * constraints.
 */
final class DeleteMarker {
    private static final StructField FLAG = new StructField(UpsertRevision.IS_DELETE, BooleanType.BOOLEAN, false);

    /** True for the deletes in a batch that has been fitted. */
    static final Expression IS_DELETE = Expressions.column(FLAG.getName());

    private final Expression condition;

    DeleteMarker(Expression condition, StructType table) {
        this.condition = SchemaRules.indexOf(table, "s") < 0 ? Relations.withoutAlias(condition, "s") : condition;
        bind(this.condition, table, table);
    }

    /** The input's columns without the marker columns, which only the delete condition reads. */
    StructType storedColumns(StructType input, StructType table) {
        return CachingFitter.columns(input, column -> !isMarker(column, input, table));
    }

    /** Fits batches to the table's columns and then the flag. It also takes batches that it has fitted before. */
    UnaryOperator<Batch> fitter(StructType input, TableMetadata table) {
        StructType stored = storedColumns(input, table.schema());
        StructType markers = CachingFitter.columns(input, column -> !CachingFitter.has(stored, column));
        TableMetadata lenient = withoutRules(table);
        FittedSource ofAll = new FittedSource(BatchSource.of(stored, List.of()), lenient);
        FittedSource ofUpserts = new FittedSource(BatchSource.of(lenient.schema(), List.of()), table);
        List<StructField> visible = new ArrayList<>(lenient.schema().fields());
        visible.addAll(markers.fields());
        StructType both = new StructType(visible);
        Evaluator isDelete = bind(conditionFor(input), both, table.schema());
        StructType flagged = lenient.schema().add(FLAG);
        return batch -> {
            Batch fitted = ofAll.fit(batch.select(stored));
            int[] upserts =
                    isDelete.mismatches(with(fitted, batch.select(markers).columns(), both));
            if (upserts.length > 0) {
                ofUpserts.fit(
                        upserts.length == batch.size() ? fitted : Gather.rows(fitted, upserts, 0, upserts.length));
            }
            long[] flags = new long[batch.size()];
            Arrays.fill(flags, 1);
            for (int row : upserts) {
                flags[row] = 0;
            }
            return with(fitted, List.of(LongVector.of(BooleanType.BOOLEAN, flags)), flagged);
        };
    }

    private Expression conditionFor(StructType input) {
        return CachingFitter.has(input, FLAG) ? IS_DELETE : condition;
    }

    private boolean isMarker(StructField column, StructType input, StructType table) {
        return !CachingFitter.has(table, column)
                && ExpressionTrees.columns(conditionFor(input)).stream()
                        .anyMatch(path -> path.names().get(0).equalsIgnoreCase(column.getName()));
    }

    /** A marker that the rows leave out is null, as a column of the table would be. */
    private static Evaluator bind(Expression condition, StructType columns, StructType table) {
        return Evaluator.bindCondition(
                Rewrite.columns(
                        condition,
                        path -> SchemaRules.indexOf(table, path.names().get(0)) < 0 && isLeftOut(path, columns)
                                ? Expressions.literal(null)
                                : Expressions.column(path)),
                columns);
    }

    private static boolean isLeftOut(ColumnPath path, StructType columns) {
        DataType type = columns;
        for (String name : path.names()) {
            if (type instanceof StructType struct) {
                int index = SchemaRules.indexOf(struct, name);
                if (index < 0 || InputSchemas.isUntyped(struct.at(index))) {
                    return true;
                }
                type = struct.at(index).getDataType();
            }
        }
        return false;
    }

    /** The table without the NOT NULL, invariants and CHECK constraints of its columns. */
    private static TableMetadata withoutRules(TableMetadata table) {
        Map<String, String> properties = new HashMap<>(table.configuration());
        properties.keySet().removeIf(Constraints::isConstraint);
        List<StructField> columns = new ArrayList<>();
        for (StructField column : table.schema().fields()) {
            FieldMetadata.Builder metadata = FieldMetadata.builder().fromMetadata(column.getMetadata());
            columns.add(new StructField(
                    column.getName(),
                    column.getDataType(),
                    true,
                    metadata.remove(Constraints.INVARIANT).build()));
        }
        return table.withSchema(new StructType(columns)).withConfiguration(properties);
    }

    private static Batch with(Batch batch, List<Vector> more, StructType schema) {
        List<Vector> columns = new ArrayList<>(batch.columns());
        columns.addAll(more);
        return new Batch(new StructVector(schema, batch.size(), columns, null), batch.origin());
    }
}
