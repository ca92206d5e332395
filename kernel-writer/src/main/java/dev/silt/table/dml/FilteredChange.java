package dev.silt.table.dml;

import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.eval.Pruner;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.commit.Commit;
import dev.silt.table.deletedkeys.DeletedKeys;
import dev.silt.table.log.TableState;
import dev.silt.table.masks.AssignedValues;
import dev.silt.table.masks.Masking;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.scan.ColumnBounds;
import dev.silt.table.scan.TableScan;
import dev.silt.table.sql.Assignment;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A DELETE or an UPDATE: it changes the rows that meet a condition. */
public final class FilteredChange extends RowChange {
    private final TableScan scan;
    private final TableScan everything;
    private final ColumnBounds bounds;
    private final Pruner pruner;
    private final boolean onPartitionsOnly;
    private final boolean emptiesTable;
    private final @Nullable RowMaker maker;

    private FilteredChange(Expression condition, @Nullable RowMaker maker, TableMetadata metadata, Storage storage) {
        this.maker = maker;
        emptiesTable = maker == null && condition.equals(Expressions.TRUE);
        scan = new TableScan(metadata, storage, List.of(), condition);
        everything = new TableScan(metadata, storage, List.of(), Expressions.TRUE);
        bounds = new ColumnBounds(metadata);
        pruner = Pruner.bind(condition, metadata.schema());
        onPartitionsOnly = pruner.columns().stream().allMatch(bounds::isPartition);
    }

    public static FilteredChange delete(Expression condition, TableMetadata metadata, Storage storage) {
        return new FilteredChange(condition, null, metadata, storage);
    }

    public static FilteredChange update(
            List<Assignment> assignments,
            Expression condition,
            Masking masking,
            TableMetadata metadata,
            Storage storage) {
        Relations relations = new Relations("t", metadata.schema(), "s", new StructType());
        List<Assignment> qualified = new ArrayList<>();
        for (Assignment assignment : ColumnValues.withDefaults(assignments, "", relations)) {
            Expression value = ColumnValues.value(assignment);
            // Bound as written first, so that an error quotes the user's own text.
            Evaluator.bind(value, metadata.schema());
            qualified.add(new Assignment(assignment.column(), Relations.mapColumns(value, relations::inTarget)));
        }
        Map<String, Expression> values = new ColumnValues(relations, true).assigned(qualified, false);
        return new FilteredChange(
                condition,
                new RowMaker(values, true, relations, metadata, AssignedValues.masks(masking, metadata, values)),
                metadata,
                storage);
    }

    @Override
    @Nullable
    Predicate<Map<String, @Nullable String>> partitions() {
        return scan.partitions();
    }

    @Override
    List<DataFile> candidates(List<DataFile> files) {
        return scan.plan(files).files();
    }

    @Override
    List<FileChanges> find(List<DataFile> files, ParallelFiles parallel) {
        List<FileChanges> all = files.stream().map(FileChanges::new).toList();
        parallel.forEach(all, (changes, resources) -> {
            if (maker == null && (onPartitionsOnly || pruner.mustMatch(bounds.of(changes.file)))) {
                changes.wholeFileRows = everything.count(List.of(changes.file), resources);
                return;
            }
            ParallelFiles.read(scan, changes.file, resources, changes::deleteAll);
            if (maker != null && changes.changesRows()) {
                changes.updated.put(0, changes.changed);
            }
        });
        return all;
    }

    @Override
    RoaringBitmap completePlan(TableState state, List<FileChanges> changes, Commit commit) {
        if (emptiesTable) {
            DeletedKeys.forget(commit, state);
        }
        return new RoaringBitmap();
    }

    @Override
    boolean isRandom() {
        return maker != null && maker.isRandom();
    }

    @Override
    List<ColumnPath> updateColumns() {
        return Objects.requireNonNull(maker).targetColumns();
    }

    @Override
    UnaryOperator<Batch> updater(int part) {
        RowMaker values = Objects.requireNonNull(maker);
        return rows -> values.make(Pairs.ofTarget(rows, RowNumbers.all(rows.size())));
    }
}
