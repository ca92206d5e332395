package dev.silt.bench.flink;

import dev.silt.bench.shape.Shape;
import dev.silt.columnar.vector.Batch;
import dev.silt.flink.optimize.DistributedOptimize;
import dev.silt.table.DeltaTable;
import dev.silt.zorder.ZOrder;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Z-orders one partition into files of 4 MiB. */
final class ZOrders implements Contest {
    private final List<Batch> batches;

    ZOrders(int rows) {
        batches = Shape.IOT.batches(rows);
    }

    @Override
    public DeltaTable table(Path folder) {
        DeltaTable table = DeltaTable.at(folder.toString());
        table.write(batches).targetFileSize(1 << 20).run();
        return table;
    }

    @Override
    public void embedded(DeltaTable table) {
        zOrder(table).run();
    }

    @Override
    public void onFlink(DeltaTable table, StreamExecutionEnvironment flink) throws Exception {
        DistributedOptimize.run(zOrder(table), flink);
    }

    private static ZOrder zOrder(DeltaTable table) {
        return ZOrder.of(table, "device_id", "temperature").targetFileSize(4 << 20);
    }
}
