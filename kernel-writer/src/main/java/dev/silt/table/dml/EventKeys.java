package dev.silt.table.dml;

import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Call;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Conversion;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.deletedkeys.KeyEvent;
import dev.silt.table.deletedkeys.KeyHasher;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.ColumnMapping;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/**
 * Computes the key under which a sequenced merge remembers a delete. The key consists of the target columns that the ON
 * condition equates with the source or with a constant. They are identified and sorted by physical name, so neither a
 * renamed column nor a reordered condition changes the key.
 */
final class EventKeys {
    private final JoinCondition join;
    private final List<Evaluator> sequence;
    private final ColumnMapping mapping;
    private final Map<String, Evaluator> parts = new TreeMap<>();
    private final List<String> names;

    EventKeys(
            JoinCondition join,
            List<ColumnPath> sequenceColumns,
            List<Evaluator> sequence,
            TableMetadata metadata,
            StructType source) {
        this.join = join;
        this.sequence = sequence;
        mapping = new ColumnMapping(metadata);
        for (JoinCondition.Key key : join.keys) {
            // Leave out the cast to the two sides' common type, since it depends on the source's schema.
            Expression target = key.target() instanceof Conversion cast ? cast.value() : key.target();
            boolean isText = Evaluator.bind(target, metadata.schema()).type() instanceof StringType;
            parts.put(
                    storedName(target),
                    Evaluator.bind(isText ? key.source().cast(StringType.STRING) : key.source(), source));
        }
        for (Expression filter : ExpressionTrees.conjuncts(join.targetFilter)) {
            if (filter instanceof Call call && JoinCondition.isEquality(call)) {
                addConstant(call.arguments().get(0), call.arguments().get(1), metadata.schema());
                addConstant(call.arguments().get(1), call.arguments().get(0), metadata.schema());
            }
        }
        names = new ArrayList<>(parts.keySet());
        names.add(String.join(
                ",",
                sequenceColumns.stream()
                        .map(column -> storedName(Expressions.column(column)))
                        .toList()));
    }

    /**
     * Passes a {@link KeyEvent} for each row to {@code out}, except for rows whose null key can match nothing.
     *
     * @param numbers gives the number of each row in the whole source
     */
    void hash(Batch rows, IntUnaryOperator numbers, String salt, Consumer<KeyEvent> out) {
        KeyHasher hasher = new KeyHasher(salt, names);
        List<Vector> joined = join.sourceKeys(rows);
        List<Vector> key =
                parts.values().stream().map(part -> part.evaluate(rows)).toList();
        List<Vector> sequences =
                sequence.stream().map(column -> column.evaluate(rows)).toList();
        for (int row = 0; row < rows.size(); row++) {
            if (join.canMatch(joined, row)) {
                out.accept(hasher.event(key, sequences, row, numbers.applyAsInt(row)));
            }
        }
    }

    private void addConstant(Expression column, Expression value, StructType table) {
        if (column instanceof Column && ExpressionTrees.columns(value).isEmpty()) {
            DataType type = Evaluator.bind(column, table).type();
            if (!Kind.of(type).isNested()) {
                parts.putIfAbsent(
                        storedName(column), Evaluator.bind(new Conversion(value, type, true), new StructType()));
            }
        }
    }

    private String storedName(Expression target) {
        Expression stored = Relations.mapColumns(target, mapping::storedPath);
        return (stored instanceof Column column ? String.join(".", column.path().names()) : stored.toString())
                .toLowerCase(Locale.ROOT);
    }
}
