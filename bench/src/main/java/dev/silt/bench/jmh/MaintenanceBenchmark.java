package dev.silt.bench.jmh;

import dev.silt.bench.shape.Shape;
import dev.silt.compaction.rewrite.Bin;
import dev.silt.compaction.rewrite.BinPacking;
import dev.silt.compaction.rewrite.Plan;
import dev.silt.compaction.rewrite.RewriteSettings;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.write.WriteSpec;
import dev.silt.zorder.Morton;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Morton coding by the row, and planning a compaction by the file. */
public class MaintenanceBenchmark extends InnerLoop {
    private static final int FILES = 100_000;

    private final Morton morton = new Morton(2);
    private final int[] coordinates =
            new Random(1).ints(ROWS, 0, 1 << morton.bits()).toArray();
    private final TableMetadata metadata = TableMetadata.create(Shape.IOT.schema(), List.of("dt"), Map.of(), 0);
    private final List<DataFile> files = IntStream.range(0, FILES)
            .mapToObj(i -> DataFile.of(
                    i + ".parquet",
                    Map.of("dt", LocalDate.ofEpochDay(i % 365).toString()),
                    1_000L * (i + 1),
                    0,
                    "{\"numRecords\":1000}"))
            .toList();

    @Benchmark
    public long[] mortonCodes() {
        long[] codes = new long[ROWS];
        morton.add(0, coordinates, codes);
        morton.add(1, coordinates, codes);
        return codes;
    }

    @Benchmark
    @OperationsPerInvocation(FILES)
    public List<Bin> planBinPacking() {
        return Plan.bins(new BinPacking(new RewriteSettings(WriteSpec.of(metadata), false, null)), files);
    }
}
