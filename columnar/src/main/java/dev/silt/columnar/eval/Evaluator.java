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

/** An expression bound to a schema. It is immutable, so threads may share it. */
public final class Evaluator {
    /**
     * The name of a condition for Silt's own use, which fails for any row that it is evaluated on. Its argument is the
     * problem, as a sentence without its full stop.
     */
    public static final String REFUSE = "silt_refuse";

    private final Node root;

    /** The root, if the expression is a column with no cast around it. */
    private final @Nullable ColumnNode column;

    private Evaluator(Expression expression, Node root) {
        this.root = root;
        this.column = expression instanceof Column && root instanceof ColumnNode node ? node : null;
    }

    /** Resolves names and types and folds constants. Throws {@link SiltException} if the expression makes no sense. */
    public static Evaluator bind(Expression expression, StructType schema) {
        return new Evaluator(expression, new Binder(new Names(schema, false)).value(expression));
    }

    /** As {@link #bind}, for an expression that must be a BOOLEAN. */
    public static Evaluator bindCondition(Expression condition, StructType schema) {
        return new Evaluator(condition, new Binder(new Names(schema, false)).condition(condition));
    }

    /** Binds to a schema with a struct for each relation, as {@code t} and {@code s}. A name in only one needs no qualifier. */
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
                name, root.type, true, column == null ? FieldMetadata.empty() : DeclaredStrings.metadata(column.field));
    }

    /** Throws {@code UnsupportedFeatureException} if the result has a collation, by which Silt cannot order or group. */
    public void refuseCollation() {
        if (column != null) {
            DeclaredStrings.refuseCollation(column);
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
     * The value for each row. Throws {@link EvaluationException} for a row that has none, or if the values together are more
     * than a row may take. A caller that can cut its batch uses {@link #evaluateAll}, which has no such limit.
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
     * The values of several expressions for each row, as the work of {@link Parts}: it throws {@code BatchTooLargeException}
     * to have the batch cut, and {@link EvaluationException} for a row that has no value or is too large by itself.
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

    /** The numbers, ascending, of the rows for which the condition is true: not false and not null. */
    public int[] matches(Batch batch) {
        return rows(batch, true);
    }

    /** The numbers, ascending, of the rows for which the condition is false or null. */
    public int[] mismatches(Batch batch) {
        return rows(batch, false);
    }

    private int[] rows(Batch batch, boolean matching) {
        Node condition = Coercion.condition(root);
        Parts<int[]> parts = parts(batch, (frame, from) -> {
            long[] all = frame.allRows();
            long[] yes = condition.test(frame, all).yes();
            int[] rows = Masks.rows(matching ? Masks.and(yes, all) : Masks.andNot(all, yes));
            return from == 0 ? rows : Arrays.stream(rows).map(row -> from + row).toArray();
        });
        return Parts.joined(parts);
    }

    /** {@code work} is given the rows of a part, and the number of the first. */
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
