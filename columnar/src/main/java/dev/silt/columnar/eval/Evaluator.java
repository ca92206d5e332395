package dev.silt.columnar.eval;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.compute.Parts;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * An expression that is bound to a schema and can be evaluated on batches. It is immutable, so threads may share it.
 */
public final class Evaluator {
    /**
     * The name of an internal function that raises an error for any row that it is evaluated on, like Spark's
     * {@code raise_error}. Its argument is the message, without a final full stop.
     */
    public static final String REFUSE = "silt_refuse";

    private final Node root;

    /** The root, if the expression is a column with no cast around it. */
    private final @Nullable ColumnNode column;

    private Evaluator(Expression expression, Node root) {
        this.root = root;
        this.column = expression instanceof Column && root instanceof ColumnNode node ? node : null;
    }

    /** Resolves names and types and folds constants. Throws {@link SiltException} if the expression is invalid. */
    public static Evaluator bind(Expression expression, StructType schema) {
        return new Evaluator(expression, new Binder(new Names(schema, false)).value(expression));
    }

    /** As {@link #bind}, for an expression that must be a BOOLEAN. */
    public static Evaluator bindCondition(Expression condition, StructType schema) {
        return new Evaluator(condition, new Binder(new Names(schema, false)).condition(condition));
    }

    /**
     * Binds to a schema that has one struct for each relation, such as a merge's {@code t} and {@code s}. A column name
     * that occurs in only one relation needs no qualifier.
     */
    public static Evaluator bindQualified(Expression expression, StructType relations) {
        return new Evaluator(expression, new Binder(new Names(relations, true)).value(expression));
    }

    /** The result's type. A bare NULL counts as a STRING; cast it to have another. */
    public DataType type() {
        return root.type;
    }

    /** The result as a nullable field, which keeps the CHAR length or the collation of a bare column. */
    public StructField asField(String name) {
        return new StructField(
                name,
                root.type,
                true,
                column == null ? FieldMetadata.empty() : CharAndCollation.metadata(column.field));
    }

    /** Throws {@code UnsupportedFeatureException} if the result has a collation, by which Silt cannot order or group. */
    public void refuseCollation() {
        if (column != null) {
            CharAndCollation.refuseCollation(column);
        }
    }

    /** Whether it calls {@code uuid()}, so that evaluating the same rows again gives other values. */
    public boolean isRandom() {
        return root.isRandom();
    }

    /** The columns that it reads, spelled as in the schema. A batch need hold no others. */
    public Set<ColumnPath> columns() {
        return root.columns;
    }

    /**
     * Returns the value for each row. Throws if the expression fails for a row ({@link EvaluationException}), or if the
     * values together exceed the row size limit. A caller that can split its batch should use {@link #evaluateAll},
     * which has no limit on the total.
     */
    public Vector evaluate(Batch batch) {
        Parts<Vector> parts = parts(batch, (frame, from) -> root.evaluate(frame, frame.allRows()));
        Vector first = parts.next();
        if (!parts.hasNext()) {
            return first;
        }
        List<Slice> slices = new ArrayList<>(List.of(Slice.of(first)));
        for (long bytes = slices.get(0).bytes(); parts.hasNext(); ) {
            slices.add(Slice.of(parts.next()));
            bytes += slices.get(slices.size() - 1).bytes();
            HeapLimit.require("the values of an expression for one batch take at least", bytes);
        }
        return Concat.of(type(), slices);
    }

    /**
     * Evaluates several expressions on a batch, and is meant to be called from within {@link Parts}. It throws
     * {@code BatchTooLargeException} to make {@code Parts} split the batch, and {@link EvaluationException} if an
     * expression fails for a row or one row's results are too large.
     */
    public static List<Vector> evaluateAll(List<Evaluator> evaluators, Batch batch) {
        Frame frame = Frame.of(batch);
        long[] all = frame.allRows();
        List<Vector> values = new ArrayList<>(evaluators.size());
        long bytes = 0;
        try {
            for (Evaluator evaluator : evaluators) {
                Vector value = evaluator.root.evaluate(frame, all);
                values.add(value);
                bytes += evaluator.root instanceof ColumnNode ? 0 : value.bytes(0, value.size());
                Parts.requireRoom(bytes, batch.size());
                if (batch.size() == 1) {
                    Apply.requireRow("the computed values of one row take at least", bytes);
                }
            }
        } catch (EvaluationException e) {
            throw placed(e, batch);
        }
        return values;
    }

    /** Returns the ascending indexes of the rows for which the condition is true. */
    public int[] matches(Batch batch) {
        return rows(batch, true);
    }

    /** Returns the ascending indexes of the rows for which the condition is false or null. */
    public int[] mismatches(Batch batch) {
        return rows(batch, false);
    }

    private int[] rows(Batch batch, boolean matching) {
        Node condition = Coercion.condition(root);
        Parts<int[]> parts = parts(batch, (frame, from) -> {
            long[] all = frame.allRows();
            long[] yes = condition.test(frame, all).yes();
            int[] rows = RowBitmaps.rows(matching ? RowBitmaps.and(yes, all) : RowBitmaps.andNot(all, yes));
            return from == 0 ? rows : Arrays.stream(rows).map(row -> from + row).toArray();
        });
        return Parts.joined(parts);
    }

    /** Runs {@code work} on the batch, in parts if it is too large. It is given each part and its first row's index. */
    private static <T> Parts<T> parts(Batch batch, BiFunction<Frame, Integer, T> work) {
        Frame whole = Frame.of(batch);
        return new Parts<>(batch.size(), (from, to) -> {
            try {
                return work.apply(whole.range(from, to), from);
            } catch (EvaluationException e) {
                throw placed(new EvaluationException(from + e.row(), e.problem()), batch);
            }
        });
    }

    private static EvaluationException placed(EvaluationException failure, Batch batch) {
        return batch.origin() == null ? failure : failure.at(batch.describe(failure.row()));
    }
}
