package dev.silt.peer.kernel;

import dev.silt.peer.Server;
import io.delta.kernel.Meta;
import io.delta.kernel.Snapshot;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.internal.types.DataTypeJsonSerDe;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Kernel's side of the benchmarks. */
public final class KernelWorker {
    private final Tables tables = new Tables();
    private final Map<String, Snapshot> snapshots = new HashMap<>();
    private StructType schema;
    private List<ColumnarBatch> batches;
    private List<Readings.Reading> readings;

    private KernelWorker() {}

    public static void main(String[] arguments) throws IOException {
        Server.serve(new KernelWorker()::handle);
    }

    private Object handle(List<String> request) throws IOException {
        switch (request.get(0)) {
            case "version" -> {
                return Meta.KERNEL_VERSION;
            }
            case "load" -> load(request.get(1), request.get(2));
            case "load-records" -> {
                load(request.get(1), request.get(2));
                readings = Readings.of(batches);
                batches = null;
            }
            case "append" -> append(request.get(1), batches);
            case "append-records" -> append(request.get(1), Readings.batches(schema, readings));
            default -> throw new IllegalArgumentException("Unknown request " + request);
        }
        return true;
    }

    private void load(String file, String schemaJson) throws IOException {
        schema = DataTypeJsonSerDe.deserializeStructType(schemaJson);
        batches = tables.readParquet(FileStatus.of(file, Files.size(Path.of(file)), 0), schema)
                .toInMemoryList();
    }

    private void append(String table, List<ColumnarBatch> data) throws IOException {
        Snapshot before = snapshots.get(table);
        snapshots.put(
                table, tables.append(before == null ? tables.create(table, schema) : tables.update(before), data));
    }
}
