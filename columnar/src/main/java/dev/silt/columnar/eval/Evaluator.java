package dev.silt.columnar.eval;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.expression.Column;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An expression bound to a schema. It is immutable, so threads may share it. */
public final class Evaluator {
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

    /** The columns that it reads, spelled as in the schema. A batch need hold no others. */
    public Set<ColumnPath> columns() {
        return root.columns;
    }

    /** The value for each row. Throws {@link EvaluationException} for a row that has none. */
    public Vector evaluate(Batch batch) {
        try {
            Frame frame = Frame.of(batch);
            return root.evaluate(frame, frame.allRows());
        } catch (EvaluationException e) {
            throw placed(e, batch);
        }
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
        try {
            Frame frame = Frame.of(batch);
            long[] all = frame.allRows();
            long[] yes = Coercion.condition(root).test(frame, all).yes();
            return Masks.rows(matching ? Masks.and(yes, all) : Masks.andNot(all, yes));
        } catch (EvaluationException e) {
            throw placed(e, batch);
        }
    }

    private static EvaluationException placed(EvaluationException failure, Batch batch) {
        return batch.origin() == null ? failure : failure.at(batch.describe(failure.row()));
    }
}
