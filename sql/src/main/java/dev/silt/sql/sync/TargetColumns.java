package dev.silt.sql.sync;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.VectorBuilder;
import dev.silt.sql.SelectList;
import dev.silt.sql.operator.MappedRows;
import dev.silt.sql.parser.Query;
import io.delta.kernel.types.StructType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Decides which columns the target gets, and converts source rows to target rows. Both the full copy and later changes
 * go through it, and the keys are columns of its result.
 */
final class TargetColumns {
    private final @Nullable RowFunction<?, ?> function;
    private final @Nullable StructType target;
    private final @Nullable KnownColumns known;
    private final Resources resources;
    private final StructType scanned;
    private final List<Evaluator> values;
    private final StructType selected;
    private final StructType schema;

    /**
     * The target rows for a batch of source rows.
     *
     * @param sourceRows for each target row, the index of its source row, or null if no row was left out
     */
    record Made(Batch rows, int @Nullable [] sourceRows) {}

    /** {@code target} is the schema of the target, or null if the sync is to define it. */
    TargetColumns(
            Definition definition,
            @Nullable RowFunction<?, ?> function,
            StructType source,
            @Nullable StructType target,
            Resources resources) {
        this.function = function;
        this.target = target;
        this.resources = resources;
        known = definition.known();
        List<Query.Named> outputs = outputs(definition, source).stream()
                .filter(output -> known == null || known.has(ColumnPath.of(output.name())))
                .toList();
        if (function != null) {
            List<String> read = function.reads(schemaOf(outputs, source), source);
            outputs = outputs.stream()
                    .filter(output -> read.contains(output.name()))
                    .toList();
        }
        Set<String> used = new HashSet<>();
        for (Query.Named output : outputs) {
            Evaluator value = Evaluator.bind(output.value(), source);
            if (value.isRandom() && definition.keys().stream().anyMatch(output.name()::equalsIgnoreCase)) {
                throw new InvalidCallException(
                        "The key \"" + output.name() + "\" calls uuid(), so no update or delete would"
                                + " find its row again. Compute the key from the source's columns alone.");
            }
            value.columns().forEach(path -> used.add(path.names().get(0)));
        }
        scanned = new StructType(source.fields().stream()
                .filter(column -> used.contains(column.getName()))
                .toList());
        values = outputs.stream()
                .map(output -> Evaluator.bind(output.value(), scanned))
                .toList();
        selected = schemaOf(outputs, scanned);
        schema = function != null
                ? function.makes(target, resources)
                : known == null
                        ? selected
                        : known.keep((StructVector)
                                        VectorBuilder.of(selected, 0).build())
                                .structType();
    }

    /**
     * Returns the expression for each column, before any Java function. A {@code *} includes the source's new columns.
     */
    private static List<Query.Named> outputs(Definition definition, StructType source) {
        return definition.select().equals(Definition.ALL_COLUMNS)
                ? source.fieldNames().stream()
                        .map(name -> new Query.Named(Expressions.column(name), name))
                        .toList()
                : SelectList.of(definition.select(), source);
    }

    /** The source's columns that must be read. */
    StructType scanned() {
        return scanned;
    }

    /** The columns that the target is given. */
    StructType schema() {
        return schema;
    }

    /** The target's rows for a source whose first columns are the {@link #scanned} ones. */
    BatchSource rowsOf(BatchSource source) {
        return map(source, schema, batch -> make(batch).rows());
    }

    /** Applies a step that calls {@link #make}. A user's function is called on the reading thread only. */
    BatchSource map(BatchSource source, StructType result, UnaryOperator<Batch> step) {
        return new MappedRows(source, result, step, function == null, resources);
    }

    /** The target's rows for a batch whose first columns are the {@link #scanned} ones. */
    Made make(Batch source) {
        Batch read = new Batch(scanned, source.size(), source.columns().subList(0, scanned.length()))
                .withOrigin(source.origin());
        Batch rows = new Batch(selected, read.size(), Evaluator.evaluateAll(values, read)).withOrigin(source.origin());
        if (known != null) {
            rows = new Batch(known.keep(rows.asStruct()), rows.origin());
        }
        return function == null ? new Made(rows, null) : function.apply(rows, target, resources);
    }

    private static StructType schemaOf(List<Query.Named> outputs, StructType input) {
        return new StructType(outputs.stream()
                .map(output -> Evaluator.bind(output.value(), input).asField(output.name()))
                .toList());
    }
}
