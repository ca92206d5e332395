package dev.silt.bench.scale;

import dev.silt.columnar.vector.BatchSource;
import dev.silt.compaction.Compaction;
import dev.silt.compaction.health.Inspection;
import dev.silt.compaction.restore.Restore;
import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.table.DeltaTable;
import dev.silt.table.MergeBuilder;
import dev.silt.zorder.ZOrder;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is timed, in the order in which it runs on one table: as a call, as SQL and as a command, where there is one. In the
 * texts TABLE, ROWS, CHANGES and LOADED stand for the folder, two inputs and the version that has all the rows.
 */
@SuppressWarnings("ImmutableEnumChecker")
enum Feature {
    APPEND(
            (table, sample) ->
                    IntStream.range(0, sample.commits()).forEach(commit -> table.append(sample.rows(commit))),
            "INSERT INTO delta.`TABLE` SELECT * FROM parquet.`ROWS`",
            "write TABLE ROWS"),
    SCAN(
            (table, sample) -> drain(table.snapshot().scan().batches()),
            "SELECT * FROM delta.`TABLE`",
            "read TABLE --explain"),
    FILTERED_SCAN(
            (table, sample) ->
                    drain(table.snapshot().scan().where("device = 'dev_7'").batches()),
            "SELECT * FROM delta.`TABLE` WHERE device = 'dev_7'",
            "read TABLE --where device='dev_7' --format jsonl"),
    MERGE(
            (table, sample) -> upsert(table.merge(sample.changes())),
            "MERGE INTO delta.`TABLE` t USING parquet.`CHANGES` s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
            "merge TABLE CHANGES --on id"),
    UPDATE(
            (table, sample) ->
                    table.update().set("value = value + 1").where("value < 1").run(),
            "UPDATE delta.`TABLE` SET value = value + 1 WHERE value < 1",
            "update TABLE --set value=value+1 --where value<1"),
    DELETE(
            (table, sample) -> table.delete("value >= 98"),
            "DELETE FROM delta.`TABLE` WHERE value >= 98",
            "delete TABLE --where value>=98"),
    TIME_TRAVEL(
            (table, sample) -> drain(
                    table.snapshotAt(sample.loaded()).scan().where("id = 7").batches()),
            "SELECT * FROM delta.`TABLE` VERSION AS OF LOADED WHERE id = 7",
            "read TABLE --version LOADED --where id=7"),
    HISTORY((table, sample) -> table.history(Integer.MAX_VALUE), "DESCRIBE HISTORY delta.`TABLE`", "history TABLE"),
    CHANGE_FEED((table, sample) -> drain(table.changesFrom(0).batches()), null, "changes TABLE --from 2"),
    ALTER(
            (table, sample) ->
                    table.alter().addConstraint("known", "length(device) > 4").run(),
            "ALTER TABLE delta.`TABLE` ADD CONSTRAINT known CHECK (length(device) > 4)",
            null),
    CHECKPOINT((table, sample) -> table.checkpoint(), null, "checkpoint TABLE"),
    INSPECT((table, sample) -> Inspection.of(table).run(), "DESCRIBE DETAIL delta.`TABLE`", "inspect TABLE"),
    COMPACTION((table, sample) -> Compaction.of(table).run(), "OPTIMIZE delta.`TABLE`", "optimize TABLE"),
    Z_ORDER(
            (table, sample) -> ZOrder.of(table, "device", "value").run(),
            "OPTIMIZE delta.`TABLE` ZORDER BY (device, value)",
            "optimize TABLE --zorder-by device,value"),
    OVERWRITE(
            (table, sample) -> table.write(sample.rows(0)).overwrite().run(),
            "INSERT OVERWRITE delta.`TABLE` SELECT * FROM parquet.`ROWS`",
            "write TABLE ROWS --mode overwrite"),
    RESTORE(
            (table, sample) -> Restore.of(table).toVersion(sample.loaded()).run(),
            "RESTORE delta.`TABLE` TO VERSION AS OF LOADED",
            "restore TABLE --version LOADED"),
    VACUUM(
            (table, sample) -> Vacuum.of(table).retain(Duration.ZERO).force().run(),
            "VACUUM delta.`TABLE`",
            "vacuum TABLE --retain 0h --force"),
    /** The table's log is deleted first. */
    CONVERT(
            (table, sample) -> DeltaTable.convert(sample.location())
                    .context(table.context())
                    .run(),
            "CONVERT TO DELTA parquet.`TABLE`",
            "convert TABLE");

    final BiConsumer<DeltaTable, Sample> call;
    final @Nullable String sql;
    final @Nullable String command;

    Feature(BiConsumer<DeltaTable, Sample> call, @Nullable String sql, @Nullable String command) {
        this.call = call;
        this.sql = sql;
        this.command = command;
    }

    static void upsert(MergeBuilder merge) {
        merge.on("id").whenMatchedUpdateAll().whenNotMatchedInsertAll().run();
    }

    static void drain(BatchSource source) {
        try (source) {
            Stream.generate(source::next).takeWhile(Objects::nonNull).forEach(batch -> {});
        }
    }
}
