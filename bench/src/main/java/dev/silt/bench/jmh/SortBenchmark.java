package dev.silt.bench.jmh;

import dev.silt.bench.shape.Shape;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.sort.Sorter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** Puts whole rows in the order of a shape's sorted write, in memory. */
public class SortBenchmark extends InnerLoop {
    @Param({"iot", "lineitem", "logs"})
    public String shape = "";

    private List<Batch> batches = List.of();
    private List<String> sortColumns = List.of();

    @Setup
    public void setUp() {
        batches = Shape.named(shape).batches(ROWS);
        sortColumns = Shape.named(shape).sortColumns();
    }

    @Benchmark
    public void sort(Blackhole blackhole) {
        List<SortKey> keys = sortColumns.stream()
                .map(name -> SortKey.ascending(ColumnPath.of(name)))
                .toList();
        try (Resources resources = Resources.defaults();
                Sorter sorter = new Sorter(batches.get(0).schema(), keys, 1L << 30, resources)) {
            batches.forEach(batch -> sorter.add(Slice.of(batch.asStruct())));
            sorter.drain(blackhole::consume);
        }
    }
}
