package dev.silt.table.dml;

import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.MissingKeysOrigin;
import dev.silt.columnar.vector.SparseOrigin;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.masks.RowMasks;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.ColumnDefault;
import dev.silt.table.schema.FittedSource;
import dev.silt.table.schema.GeneratedColumns;
import dev.silt.table.schema.IdentityColumns;
import dev.silt.table.schema.SchemaRules;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Makes the rows of one UPDATE or INSERT: evaluates its values, recomputes generated columns and checks the result. */
final class RowMaker {
    private final Relations relations;
    private final List<Evaluator> values = new ArrayList<>();
    private final Set<ColumnPath> columns = new LinkedHashSet<>();
    private final StructType schema;
    private final RowMasks masks;
    private final FittedSource fitter;
    private final boolean takesIds;
    private final boolean hasDefaults;
    private boolean passesMissingKeys;

    /**
     * @param given the {@link ColumnValues} of the columns that are set
     * @param updates whether the other columns keep their values, or else take their defaults
     * @param masks for those of the given values that are not masked yet
     */
    RowMaker(
            Map<String, Expression> given,
            boolean updates,
            Relations relations,
            TableMetadata metadata,
            RowMasks masks) {
        this.masks = masks;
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
        fitter = updates
                ? FittedSource.ofStoredRows(masks.schema(schema), metadata)
                : new FittedSource(BatchSource.of(masks.schema(schema), List.of()), metadata);
        takesIds = !updates && !IdentityColumns.of(metadata).isEmpty();
        hasDefaults = ColumnDefault.isIn(metadata.schema());
    }

    /** For an insert that copies the source's columns: a row that leaves out a key takes that column's default. */
    RowMaker withDefaultsForMissingKeys() {
        passesMissingKeys = hasDefaults;
        return this;
    }

    /** Whether computing a row again would give other values, as with {@code uuid()} or an identity column. */
    boolean isRandom() {
        return takesIds || values.stream().anyMatch(Evaluator::isRandom);
    }

    List<ColumnPath> targetColumns() {
        return Relations.columnsOf(relations.target(), columns);
    }

    /**
     * Computes a row for each pair. Call it through {@link Parts}, which splits the pairs if the rows would be too
     * large.
     */
    Batch make(Pairs pairs) {
        Batch joined = pairs.joined(relations, columns);
        List<Vector> vectors = Evaluator.evaluateAll(values, joined);
        Batch.Origin origin =
                passesMissingKeys ? new SparseOrigin(joined::describe, missingKeys(pairs)) : joined.origin();
        return fitter.fitPart(masks.apply(new Batch(new StructVector(schema, pairs.size(), vectors, null), origin)));
    }

    /** The columns that the source rows left out, by the table's names and the numbers of the pairs. */
    private Map<ColumnPath, BitSet> missingKeys(Pairs pairs) {
        Map<ColumnPath, BitSet> missing = new HashMap<>();
        MissingKeysOrigin.of(Objects.requireNonNull(pairs.source().origin())).forEach((key, rows) -> {
            int index = key.names().size() == 1 ? SchemaRules.indexOf(schema, key.last()) : -1;
            if (index >= 0) {
                BitSet lacking = new BitSet();
                for (int pair = 0; pair < pairs.size(); pair++) {
                    lacking.set(pair, rows.get(pairs.sourceRows()[pair]));
                }
                missing.put(ColumnPath.of(schema.at(index).getName()), lacking);
            }
        });
        return missing;
    }
}
