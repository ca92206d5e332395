package dev.silt.bench.flink;

import dev.silt.bench.shape.Reading;
import dev.silt.bench.shape.Shape;
import dev.silt.flink.sink.DeltaSink;
import dev.silt.table.CreateBuilder;
import dev.silt.table.DeltaTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/** Appends one list of records. Flink's source hands them to the sink one at a time, and checkpoints every second. */
record Appends(int rows, boolean shuffled) implements Contest {
    private static final int ROWS_PER_POLL = 1000;
    private static final List<Reading> READINGS = new ArrayList<>();

    Appends {
        READINGS.addAll(Reading.list(rows));
    }

    @Override
    public DeltaTable table(Path folder) {
        CreateBuilder table = DeltaTable.create(folder.toString(), Shape.IOT.schema());
        return (shuffled ? table.partitionBy(Shape.IOT.partitionColumn()) : table).run();
    }

    @Override
    public void embedded(DeltaTable table) {
        table.append(READINGS);
    }

    @Override
    public void onFlink(DeltaTable table, StreamExecutionEnvironment flink) throws Exception {
        flink.enableCheckpointing(1000);
        DeltaSink sink = DeltaSink.of(table, "readings");
        (shuffled ? sink.shuffleByPartition() : sink)
                .append(flink.fromSequence(0, (rows - 1) / ROWS_PER_POLL)
                        .flatMap(Appends::poll, TypeInformation.of(Reading.class)));
        flink.execute();
    }

    private static void poll(long number, Collector<Reading> out) {
        int first = (int) number * ROWS_PER_POLL;
        READINGS.subList(first, Math.min(READINGS.size(), first + ROWS_PER_POLL))
                .forEach(out::collect);
    }
}
