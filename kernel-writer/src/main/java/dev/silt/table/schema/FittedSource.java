package dev.silt.table.schema;

import dev.silt.columnar.compute.Order;
import dev.silt.columnar.compute.Parts;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Types;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.TableMetadata;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Fits an input's batches to a table: converts them to exactly its schema, fills in defaults and generated columns, and
 * checks constraints. An identity value that a new row omits stays null, for {@code IdentityValues} to fill and check.
 */
public final class FittedSource implements BatchSource {
    private final BatchSource input;
    private final StructType schema;
    private final List<Integer> textPartitions = new ArrayList<>();
    private final List<Generated> generated = new ArrayList<>();
    private final Set<String> generatedNames = new HashSet<>();
    private final Constraints constraints;
    private final @Nullable OmittedColumns omitted;
    private final Instant started = Instant.now();
    private StructType inputSchema;
    private StructFitter fitter;
    private long rows;
    private Iterator<Batch> parts = Collections.emptyIterator();

    private record Generated(int index, Evaluator formula, Fitter fitter) {}

    /**
     * Fails at once if the input has a column that the table lacks, or lacks a NOT NULL one. Closing this closes the
     * input.
     */
    public FittedSource(BatchSource input, TableMetadata table) {
        this(input, table, true);
    }

    private FittedSource(BatchSource input, TableMetadata table, boolean newRows) {
        this.input = input;
        schema = table.schema();
        constraints = newRows ? Constraints.withoutIds(table) : new Constraints(table);
        for (String name : table.partitionColumns()) {
            int index = SchemaRules.indexOf(schema, name);
            DataType type = schema.at(index).getDataType();
            if (type instanceof StringType || type instanceof BinaryType) {
                textPartitions.add(index);
            }
        }
        for (int i = 0; i < schema.length(); i++) {
            StructField field = schema.at(i);
            if (GeneratedColumns.isGenerated(field)) {
                Evaluator formula = GeneratedColumns.bind(field, schema);
                generated.add(new Generated(i, formula, Fitter.of(formula.type(), field, field.getName())));
                generatedNames.add(field.getName());
            }
        }
        omitted = newRows ? OmittedColumns.of(schema, textPartitions) : null;
        inputSchema = input.schema();
        fitter = fitterOf(inputSchema);
    }

    /**
     * For rows with these columns that are in the table already, or replace such rows. They take no default and keep
     * their ids.
     */
    public static FittedSource ofStoredRows(StructType columns, TableMetadata table) {
        return new FittedSource(BatchSource.of(columns, List.of()), table, false);
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        if (!parts.hasNext()) {
            Batch batch = input.next();
            if (batch == null || generated.isEmpty()) {
                return batch == null ? null : complete(fitColumns(batch, started), false);
            }
            parts = Parts.of(fitColumns(batch, started), part -> complete(part, true));
        }
        Batch part = parts.next();
        parts = parts.hasNext() ? parts : Collections.emptyIterator();
        return part;
    }

    /**
     * Fits one batch that does not come from the input. Here {@code now()} in a default is the time of this call,
     * whereas {@link #next} uses the time of construction. Several threads may call it if all batches have the input's
     * schema and an origin.
     */
    public Batch fit(Batch batch) {
        return complete(fitColumns(batch, omitted == null ? started : Instant.now()), false);
    }

    /**
     * As {@link #fit}, for use inside {@link Parts}, which splits the batch if its generated columns would be too
     * large.
     */
    public Batch fitPart(Batch batch) {
        return complete(fitColumns(batch, started), true);
    }

    private StructFitter fitterOf(StructType columns) {
        return new StructFitter(columns, omitted == null ? schema : omitted.accepted(), "", generatedNames);
    }

    private Batch fitColumns(Batch batch, Instant time) {
        if (!Types.equal(batch.schema(), inputSchema)) {
            inputSchema = batch.schema();
            fitter = fitterOf(inputSchema);
        }
        long first = rows + 1;
        rows += batch.size();
        Batch.Origin origin = Objects.requireNonNullElse(batch.origin(), row -> "row " + (first + row));
        try {
            StructVector fitted = fitter.fit(withoutEmptyPartitionValues(batch), null);
            return new Batch(omitted == null ? fitted : omitted.fill(fitted, batch, time), origin);
        } catch (BadValueException e) {
            throw e.at(origin);
        }
    }

    private Batch complete(Batch fitted, boolean mayCut) {
        try {
            Batch complete = generated.isEmpty() ? fitted : generate(fitted, mayCut);
            RowSizes.check(complete.asStruct());
            constraints.check(complete);
            return complete;
        } catch (BadValueException e) {
            throw e.at(Objects.requireNonNull(fitted.origin()));
        }
    }

    @Override
    public double progress() {
        return input.progress();
    }

    @Override
    public void close() {
        input.close();
    }

    private StructVector withoutEmptyPartitionValues(Batch batch) {
        List<Vector> columns = new ArrayList<>(batch.columns());
        for (int partition : textPartitions) {
            int index = SchemaRules.indexOf(inputSchema, schema.at(partition).getName());
            if (index >= 0) {
                columns.set(index, emptyAsNull(columns.get(index)));
            }
        }
        return textPartitions.isEmpty() ? batch.asStruct() : new StructVector(inputSchema, batch.size(), columns, null);
    }

    /** Text and bytes with null for each empty value. */
    public static Vector emptyAsNull(Vector vector) {
        if (!(vector instanceof BytesVector text)) {
            return vector;
        }
        long[] filled = Bits.allSet(text.size());
        for (int row = 0; row < text.size(); row++) {
            if (text.start(row) == text.end(row)) {
                Bits.clear(filled, row);
            }
        }
        return text.masked(filled);
    }

    private Batch generate(Batch batch, boolean mayCut) {
        List<Evaluator> formulas = generated.stream().map(Generated::formula).toList();
        Iterator<Vector> values = (mayCut
                        ? Evaluator.evaluateAll(formulas, batch)
                        : formulas.stream()
                                .map(formula -> formula.evaluate(batch))
                                .toList())
                .iterator();
        List<Vector> columns = new ArrayList<>(batch.columns());
        for (Generated column : generated) {
            StructField field = schema.at(column.index);
            try {
                Vector computed = values.next();
                computed = column.fitter.fit(
                        textPartitions.contains(column.index) ? emptyAsNull(computed) : computed, null);
                if (fitter.isSupplied(column.index)) {
                    requireSame(field, batch.column(column.index), computed);
                }
                columns.set(column.index, computed);
            } catch (BadValueException e) {
                throw e.inField(field.getName());
            }
        }
        return new Batch(new StructVector(schema, batch.size(), columns, null), batch.origin());
    }

    private static void requireSame(StructField field, Vector given, Vector computed) {
        for (int row = 0; row < given.size(); row++) {
            if (given.isNull(row) != computed.isNull(row) || (!given.isNull(row) && !isSame(given, computed, row))) {
                DataType type = field.getDataType();
                throw new BadValueException(
                        row,
                        "the input has " + ValueText.quote(type, given.get(row)) + ", but "
                                + GeneratedColumns.formula(field) + " gives " + ValueText.quote(type, computed.get(row))
                                + ". Leave the column out to have it computed");
            }
        }
    }

    private static boolean isSame(Vector given, Vector computed, int row) {
        return given.kind().isNested()
                ? ValueText.format(given.type(), given.get(row))
                        .equals(ValueText.format(given.type(), computed.get(row)))
                : Order.compare(given, row, computed, row) == 0;
    }
}
