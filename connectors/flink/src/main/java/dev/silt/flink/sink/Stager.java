package dev.silt.flink.sink;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.LongVector;
import dev.silt.flink.runtime.Step;
import dev.silt.table.log.TableLog;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.IdentityColumn;
import dev.silt.table.schema.IdentityColumns;
import dev.silt.table.write.TableWriter;
import dev.silt.table.write.WriteSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes the rows between two checkpoints into data files, and sends their {@code add} actions to the committer. */
final class Stager implements Step<FittedRows> {
    private final TableLog log;
    private final Resources resources;
    private final Outbox out;
    /** More than one only while the senders of a shuffle see different versions of the metadata. */
    private final Map<TableMetadata, TableWriter> writers = new LinkedHashMap<>();

    /** For each version of the metadata, its identity columns with the furthest ids seen as their high-water marks. */
    private final Map<TableMetadata, List<IdentityColumn>> furthestIds = new HashMap<>();

    private long since;

    Stager(TableLog log, Resources resources, Outbox out) {
        this.log = log;
        this.resources = resources;
        this.out = out;
    }

    @Override
    public void accept(FittedRows rows) {
        if (writers.isEmpty()) {
            since = log.clock().millis();
        }
        writers.computeIfAbsent(
                        rows.metadata(), metadata -> new TableWriter(WriteSpec.of(metadata), log.storage(), resources))
                .write(rows.batch());
        furthestIds
                .computeIfAbsent(rows.metadata(), metadata -> new ArrayList<>(IdentityColumns.of(metadata)))
                .replaceAll(column -> column.past((LongVector) rows.batch().column(column.name())));
    }

    @Override
    public void flush() {
        writers.forEach((metadata, writer) -> {
            TableMetadata withHighWaterMarks =
                    IdentityColumns.raised(metadata, Objects.requireNonNull(furthestIds.get(metadata)));
            out.send(0, new Staged(withHighWaterMarks, writer.finish(), since).toBytes());
        });
        close();
    }

    @Override
    public void close() {
        writers.values().forEach(TableWriter::close);
        writers.clear();
        furthestIds.clear();
    }
}
