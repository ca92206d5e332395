package dev.silt.bench.worker;

import dev.silt.bench.shape.Reading;
import dev.silt.bench.shape.Shape;
import dev.silt.columnar.parquet.read.ParquetInput;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import dev.silt.compaction.Compaction;
import dev.silt.peer.Server;
import dev.silt.sql.SqlSession;
import dev.silt.table.DeltaTable;
import dev.silt.table.WriteBuilder;
import dev.silt.table.model.SchemaJson;
import dev.silt.text.TextInput;
import dev.silt.zorder.ZOrder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Silt's side of the benchmarks, through its public API and with its defaults. */
public final class SiltWorker {
    private final Map<String, DeltaTable> tables = new HashMap<>();
    private @Nullable SqlSession session;
    private @Nullable Input input;
    private List<Reading> readings = List.of();

    private SiltWorker() {}

    public static void main(String[] arguments) throws IOException {
        Server.serve(new SiltWorker()::handle);
    }

    private Object handle(List<String> request) {
        switch (request.get(0)) {
            case "version" -> {
                return String.valueOf(SiltWorker.class.getPackage().getImplementationVersion());
            }
            case "load" -> hold(Shape.named(request.get(3)).batches(Long.parseLong(request.get(4))));
            case "load-records" -> readings = Reading.list(Long.parseLong(request.get(4)));
            case "stream" ->
                input = (target, resources) -> Shape.named(request.get(1)).stream(Long.parseLong(request.get(2)));
            case "scan" -> {
                return scan(request.get(1));
            }
            case "append" ->
                tables.computeIfAbsent(request.get(1), DeltaTable::at).append(input());
            case "append-with" -> {
                WriteBuilder write = DeltaTable.at(request.get(1)).write(input());
                for (String property : request.get(2).split(";", -1)) {
                    write.property(
                            property.substring(0, property.indexOf('=')),
                            property.substring(property.indexOf('=') + 1));
                }
                write.run();
            }
            case "append-records" ->
                DeltaTable.at(request.get(1))
                        .write(readings)
                        .schema(Shape.IOT.schema())
                        .run();
            case "sorted-write" ->
                DeltaTable.at(request.get(1))
                        .write(input())
                        .partitionBy(request.get(2))
                        .sortBy(request.get(3).split(","))
                        .run();
            case "write-text" ->
                DeltaTable.at(request.get(1))
                        .write(TextInput.of(Path.of(request.get(2))))
                        .schema(SchemaJson.read(request.get(3)))
                        .run();
            case "load-parquet" -> loadParquet(Path.of(request.get(1)));
            case "upsert" -> {
                return DeltaTable.open(request.get(1))
                        .merge(input())
                        .on(request.get(2))
                        .whenMatchedUpdateAll()
                        .whenNotMatchedInsertAll()
                        .run()
                        .rowsUpdated();
            }
            case "delete" -> DeltaTable.open(request.get(1)).delete(request.get(2));
            case "sql" -> {
                if (session == null) {
                    session = new SqlSession();
                }
                return session.execute(request.get(1)).rows();
            }
            case "optimize" -> {
                DeltaTable table = DeltaTable.open(request.get(1));
                (request.get(3).isEmpty() ? Compaction.of(table) : ZOrder.of(table, request.get(3)))
                        .targetFileSize(Long.parseLong(request.get(2)))
                        .run();
            }
            default -> throw new IllegalArgumentException("Unknown request " + request);
        }
        return true;
    }

    private Input input() {
        return Objects.requireNonNull(input, "No rows are loaded.");
    }

    private void hold(List<Batch> batches) {
        input = (target, resources) -> BatchSource.of(batches.get(0).schema(), batches);
    }

    private void loadParquet(Path file) {
        List<Batch> batches = new ArrayList<>();
        try (Resources resources = Resources.defaults();
                BatchSource source = ParquetInput.of(List.of(file)).open(null, resources)) {
            for (Batch batch = source.next(); batch != null; batch = source.next()) {
                batches.add(batch);
            }
        }
        hold(batches);
    }

    private long scan(String table) {
        input = null;
        List<Batch> batches = DeltaTable.open(table).snapshot().scan().toBatches();
        hold(batches);
        return batches.stream().mapToLong(Batch::size).sum();
    }
}
