package dev.silt.sql.sync;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.ChangeResult;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.MergeBuilder;
import dev.silt.table.WriteBuilder;
import dev.silt.table.WriteResult;
import dev.silt.table.commit.Control;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.scan.TableScan;
import dev.silt.table.schema.ColumnDefault;
import dev.silt.table.schema.GeneratedColumns;
import dev.silt.table.schema.IdentityColumn;
import dev.silt.table.schema.SchemaRules;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes one commit of a sync. Each advances the target's {@link Position} by compare-and-set, so that a competing run's
 * commit fails.
 */
record SyncCommit(
        TableLog sourceLog,
        DeltaTable target,
        Position position,
        Definition definition,
        @Nullable RowFunction<?, ?> function,
        Resources resources,
        Control control) {

    /** Makes a full copy: replaces the target's rows with those of this version of the source. */
    SyncResult copy(TableState source) {
        TableState existing = position.target();
        TargetColumns columns = columns(source, targetSchema());
        boolean replacesSchema =
                position.isStarted() && !fillsAllColumns(Objects.requireNonNull(targetSchema()), columns.schema());
        TargetColumns given = replacesSchema ? columns(source, null) : columns;
        KeyColumns keys = new KeyColumns(definition.keys(), given.schema());
        WriteBuilder write = write(() -> {
            BatchSource rows = given.rowsOf(scan(source, sourceLog, given.scanned(), definition.filter()));
            return definition.keys().isEmpty() ? rows : new UniqueKeys(rows, keys, resources);
        });
        if (existing != null && (existing.fileCount() > 0 || replacesSchema)) {
            write.overwrite();
        }
        if (replacesSchema) {
            write.overwriteSchema()
                    .partitionBy(Objects.requireNonNull(existing).metadata().partitionColumns().stream()
                            .filter(name -> SchemaRules.indexOf(given.schema(), name) >= 0)
                            .toArray(String[]::new));
        }
        definition.properties().forEach(write::property);
        definition.masks().forEach(write::mask);
        position.startAt(source, sourceLog.storage().location(), write);
        return result(write.run(), source.version());
    }

    /** Stores new key columns, after checking that they are unique among the target's rows. */
    SyncResult changeKeys(TableState source) {
        TableState existing = Objects.requireNonNull(position.target());
        KeyColumns given = new KeyColumns(
                definition.keys(), columns(source, existing.schema()).schema());
        KeyColumns keys = new KeyColumns(given.schema().fieldNames(), existing.schema());
        try (BatchSource rows = new UniqueKeys(
                scan(existing, Internals.log(target), keys.schema(), Expressions.TRUE), keys, resources)) {
            Batch batch = rows.next();
            while (batch != null) {
                control.check();
                batch = rows.next();
            }
        }
        WriteBuilder write = write(() -> BatchSource.of(existing.schema(), List.of()));
        definition.properties().forEach(write::property);
        return result(write.offsets(position.oneMoreCommit()).run(), position.next() - 1);
    }

    /** Throws if the changes of these commits cannot be applied to the rows that the target has. */
    void requireApplicable(SourceCommits commits) {
        commits.requireColumnsKept(columns(commits.before(), targetSchema()).scanned(), definition.filter());
        if (definition.keys().isEmpty()) {
            commits.requireOnlyInserts(definition.filter(), resources);
        }
    }

    /** Applies what some commits of the source changed. */
    SyncResult apply(SourceCommits commits) {
        long last = commits.after().version();
        TargetColumns columns = columns(commits.after(), targetSchema());
        Expression filter = definition.filter();
        if (definition.keys().isEmpty()) {
            return result(
                    write(() -> columns.rowsOf(commits.rows(columns.scanned(), filter, resources)))
                            .offsets(position.oneMoreCommit())
                            .offsets(position.upTo(last))
                            .run(),
                    last);
        }
        KeyColumns keys = new KeyColumns(definition.keys(), columns.schema());
        Expression change = Expressions.column("s", NetChanges.CHANGE);
        MergeBuilder merge = target.merge((schema, context) -> new NetChanges(
                commits.rowsWithFewCopies(columns.scanned(), filter, resources), columns, keys, resources));
        ChangeResult merged = Internals.within(control, merge)
                .on(keys.match())
                .deleteWhen(change.lessThan(0))
                // The source inserted a key that the target already has, so the source now has it twice. Raise an
                // error.
                .whenMatched(change.greaterThan(0).and(keys.refuseRepeated()))
                .delete()
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .mergeSchema()
                .offsets(position.oneMoreCommit())
                .offsets(position.upTo(last))
                .run();
        return new SyncResult(new SyncResult.Counts(
                merged.version(), last, 1, merged.rowsInserted(), merged.rowsUpdated(), merged.rowsDeleted()));
    }

    /** Whether a new copy would fill every column of the target that the table does not fill itself, with values of its type. */
    private static boolean fillsAllColumns(StructType target, StructType given) {
        return target.fields().stream()
                .filter(column -> !GeneratedColumns.isGenerated(column))
                .filter(column -> SchemaRules.indexOf(given, column.getName()) >= 0
                        || (IdentityColumn.of(column) == null && ColumnDefault.text(column) == null))
                .allMatch(column -> SchemaRules.indexOf(given, column.getName()) >= 0
                        && column.getDataType()
                                .equivalent(SchemaRules.column(given, column.getName())
                                        .getDataType()));
    }

    private TargetColumns columns(TableState source, @Nullable StructType targetSchema) {
        return new TargetColumns(definition, function, source.schema(), targetSchema, resources);
    }

    private @Nullable StructType targetSchema() {
        TableState existing = position.target();
        return existing == null ? null : existing.schema();
    }

    private BatchSource scan(TableState table, TableLog log, StructType columns, Expression filter) {
        List<ColumnPath> paths =
                columns.fieldNames().stream().map(ColumnPath::of).toList();
        return new TableScan(table.metadata(), log.storage(), paths, filter).batches(table, resources);
    }

    private WriteBuilder write(Supplier<BatchSource> rows) {
        return Internals.within(control, target.write((schema, context) -> rows.get()))
                .mergeSchema();
    }

    private static SyncResult result(WriteResult written, long sourceVersion) {
        return new SyncResult(new SyncResult.Counts(written.version(), sourceVersion, 1, written.rows(), 0, 0));
    }
}
