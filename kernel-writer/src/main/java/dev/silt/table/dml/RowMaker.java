package dev.silt.table.dml;

import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.FittedSource;
import dev.silt.table.schema.GeneratedColumns;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes the rows of one UPDATE or INSERT: evaluates its values, recomputes generated columns and checks the result. */
final class RowMaker {
    private final Relations relations;
    private final List<Evaluator> values = new ArrayList<>();
    private final Set<ColumnPath> columns = new LinkedHashSet<>();
    private final StructType schema;
    private final FittedSource fitter;

    /**
     * @param given the {@link ColumnValues} of the columns that are set
     * @param updates whether the other columns keep their values, or else are null
     */
    RowMaker(Map<String, Expression> given, boolean updates, Relations relations, TableMetadata metadata) {
        this.relations = relations;
        List<StructField> fields = new ArrayList<>();
        for (StructField field : metadata.schema().fields()) {
            Expression value = given.get(field.getName());
            if (value == null && updates && !GeneratedColumns.isGenerated(field)) {
                value = Expressions.column(relations.target(), field.getName());
            }
            if (value != null) {
                Evaluator evaluator = relations.bind(value);
                values.add(evaluator);
                columns.addAll(evaluator.columns());
                fields.add(new StructField(field.getName(), evaluator.type(), true));
            }
        }
        schema = new StructType(fields);
        fitter = new FittedSource(BatchSource.of(schema, List.of()), metadata);
    }

    boolean isRandom() {
        return values.stream().anyMatch(Evaluator::isRandom);
    }

    List<ColumnPath> targetColumns() {
        return Relations.columnsOf(relations.target(), columns);
    }

    /** This is work for {@link Parts}: it has the pairs cut if their rows would be too large together. */
    Batch make(Pairs pairs) {
        Batch joined = pairs.joined(relations, columns);
        List<Vector> vectors = Evaluator.evaluateAll(values, joined);
        return fitter.fitPart(new Batch(new StructVector(schema, pairs.size(), vectors, null), joined.origin()));
    }
}
