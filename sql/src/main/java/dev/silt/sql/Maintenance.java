package dev.silt.sql;

import dev.silt.compaction.Compaction;
import dev.silt.compaction.OptimizeBuilder;
import dev.silt.compaction.OptimizeResult;
import dev.silt.compaction.restore.Restore;
import dev.silt.compaction.restore.RestoreResult;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.compaction.vacuum.VacuumResult;
import dev.silt.sql.parser.Query;
import dev.silt.sql.parser.Statement;
import dev.silt.table.ConvertBuilder;
import dev.silt.table.ConvertResult;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.zorder.ZOrder;
import java.util.List;

/** Runs OPTIMIZE, REORG, VACUUM, RESTORE and CONVERT TO DELTA. */
final class Maintenance {
    private Maintenance() {}

    static SqlResult optimize(DeltaTable table, Statement.Optimize statement) {
        OptimizeBuilder<?> optimize;
        if (statement.zOrderBy().isEmpty()) {
            optimize = statement.full() ? Compaction.of(table).full() : Compaction.of(table);
        } else {
            ZOrder order = ZOrder.of(table, Alterations.texts(statement.zOrderBy()));
            optimize = statement.full() ? order.full() : order;
        }
        if (statement.where() != null) {
            optimize.where(statement.where());
        }
        if (statement.purge()) {
            optimize.purge();
        }
        OptimizeResult result = optimize.run();
        return SqlResult.metrics(
                "version", result.version(),
                "num_removed_files", result.filesRemoved(),
                "num_added_files", result.filesAdded(),
                "removed_files_size", result.bytesRemoved(),
                "added_files_size", result.bytesAdded());
    }

    static SqlResult vacuum(DeltaTable table, Statement.Vacuum statement) {
        Vacuum vacuum = Vacuum.of(table);
        if (statement.retention() != null) {
            vacuum.retain(statement.retention());
        }
        if (statement.dryRun()) {
            List<String> files = vacuum.dryRun().run().files();
            return SqlResult.ofTexts(
                    "path",
                    files.size(),
                    index -> Internals.log(table).storage().location(files.get(index)));
        }
        VacuumResult result = vacuum.run();
        return SqlResult.metricsRow(
                "num_deleted_files BIGINT, deleted_files_size BIGINT, other_files ARRAY<STRING>",
                List.of((long) result.files().size(), result.bytes(), result.otherFiles()));
    }

    static SqlResult convert(Statement.Convert statement, SiltContext context) {
        ConvertBuilder convert = DeltaTable.convert(statement.location()).context(context);
        if (statement.partitionColumns().length() > 0) {
            convert.partitionedBy(statement.partitionColumns());
        }
        ConvertResult result = convert.run();
        return SqlResult.metrics("version", result.version(), "num_converted_files", result.files());
    }

    static SqlResult restore(DeltaTable table, Query.AsOf asOf) {
        Restore restore = Restore.of(table);
        RestoreResult result = (asOf.isVersion()
                        ? restore.toVersion(Constants.version(asOf))
                        : restore.toTimestamp(Constants.time(asOf)))
                .run();
        return SqlResult.metrics(
                "version", result.version(),
                "num_removed_files", result.filesRemoved(),
                "num_restored_files", result.filesRestored(),
                "num_of_files_after_restore", result.files(),
                "table_size_after_restore", result.bytes());
    }
}
