package dev.silt.compaction.erase;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.Errors;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Rewrite;
import dev.silt.columnar.expression.SqlText;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import dev.silt.compaction.Compaction;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.table.ChangeBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.commit.Control;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.log.CommitStores;
import dev.silt.table.log.TableLog;
import dev.silt.table.masks.MaskedConditions;
import dev.silt.table.masks.MaskedErrors;
import dev.silt.table.schema.MaskedColumns;
import dev.silt.table.schema.SchemaRules;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of an erasure: delete, purge, checkpoint, clean up the log, and vacuum. */
final class ErasureSteps {
    /** The note on the delete's commit, by which a later run finds it. */
    static final String NOTE = "erasure";

    private final DeltaTable table;
    private final TableLog log;
    private final Control control;

    /** The top-level columns by which the rows are found. */
    private final List<String> columns = new ArrayList<>();

    ErasureSteps(DeltaTable table, Control control) {
        this.table = table;
        this.log = Internals.log(table);
        this.control = control;
    }

    ErasureResult run(@Nullable Expression condition, @Nullable Input keys) {
        long rows = condition != null ? deleteWhere(condition) : keys != null ? deleteKeys(keys) : 0;
        try {
            return removeTraces(rows);
        } catch (SiltException e) {
            throw rows == 0 ? e : Errors.endWith(e, "The rows are deleted, though. Run the erasure again to go on.");
        }
    }

    private long deleteWhere(Expression condition) {
        ExpressionTrees.columns(condition)
                .forEach(path -> columns.add(path.names().get(0)));
        new MaskedConditions(log.latest().metadata()).requireFindsRawValues(condition);
        return delete(table.deleteWhere(Rewrite.literalsAsParameters(condition)));
    }

    private long deleteKeys(Input keys) {
        StructType schema = log.latest().schema();
        try (Resources resources = Internals.resources(table.context(), control::isStopped);
                BatchSource source = keys.open(schema, resources)) {
            columns.addAll(source.schema().fieldNames());
            // The message leaves out the unknown name, because in a CSV file without a header that name is the first
            // key to erase.
            if (columns.stream().anyMatch(name -> SchemaRules.indexOf(schema, name) < 0)) {
                throw new BadInputException("The keys have a column that the table lacks. Each must be named as one of "
                        + schema.fieldNames() + ", in CSV by the first line.");
            }
            Input opened = (target, context) -> BatchSource.of(
                    source.schema(),
                    () -> Stream.generate(source::next)
                            .takeWhile(Objects::nonNull)
                            .iterator());
            return columns.isEmpty()
                    ? 0
                    : delete(table.merge(opened)
                            .on(columns.stream()
                                    .map(name -> match(SchemaRules.column(schema, name)))
                                    .toArray(String[]::new))
                            .deleteWhen(Expressions.TRUE));
        } catch (SiltException e) {
            throw MaskedErrors.hide(e, log.recent(), List.of());
        }
    }

    /**
     * Returns the merge condition for one key column. Spark pads CHAR values with spaces, so those are compared
     * trimmed, as a WHERE condition would compare them.
     */
    private static String match(StructField key) {
        if (key.getDataType() instanceof VariantType) {
            throw new InvalidCallException("The key \"" + key.getName() + "\" is a variant, and those cannot be"
                    + " compared. Leave that column out of the keys, or erase by a condition on a part of it.");
        }
        String name = SqlText.name(key.getName());
        boolean isPadded = MaskedColumns.mask(key) == null
                && key.getMetadata().get(Sql.DECLARED_TYPE) instanceof String declared
                && declared.toLowerCase(Locale.ROOT).startsWith("char(");
        return isPadded ? "rtrim(t." + name + ") = rtrim(s." + name + ")" : name;
    }

    private <B extends ChangeBuilder<B>> long delete(B change) {
        return Internals.within(control, change).note(NOTE).run().rowsDeleted();
    }

    private ErasureResult removeTraces(long rows) {
        CommitStore store = CommitStores.of(log.storage());
        long rewritten = 0;
        if (store.allows(CommitStore.Maintenance.OPTIMIZE)
                && log.latest().hasFile(file -> file.deletionVector() != null)) {
            rewritten = Internals.within(control, Compaction.of(table).purge())
                    .run()
                    .filesRemoved();
        }
        // The log is read before its clean-up, which may delete the erasure's own commit.
        RemainingValues traces = new RemainingValues(table, control);
        int logFiles = log.checkpointAndCleanUp().filesDeleted();
        int dataFiles = store.allows(CommitStore.Maintenance.VACUUM)
                ? Internals.within(control, Vacuum.of(table)).run().files().size()
                : 0;
        return new ErasureResult(new ErasureResult.Counts(
                log.latest().version(),
                traces.version(),
                rows,
                rewritten,
                dataFiles,
                logFiles,
                traces.remaining(columns)));
    }
}
