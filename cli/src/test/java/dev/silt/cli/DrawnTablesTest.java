package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.compaction.Compaction;
import dev.silt.table.CreateBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.ScanResult;
import dev.silt.zorder.ZOrder;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Objects;
import java.util.Random;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tables of any shape are written, merged into, compacted and Z-ordered in a small heap. {@code -Dsilt.seeds=100-200} tries
 * other seeds.
 */
class DrawnTablesTest {
    /** Near the eighth of the heap that a row may take. */
    private static final int MOST_VALUE_BYTES = 12 << 20;

    @Test
    @SmallHeap("128m")
    void everyShapeKeepsItsRows(@TempDir Path folder) {
        String[] seeds = System.getProperty("silt.seeds", "13-16").split("-", 2);
        for (long seed = Long.parseLong(seeds[0]); seed <= Long.parseLong(seeds[1]); seed++) {
            DrawnTable drawn = new DrawnTable(seed, MOST_VALUE_BYTES);
            System.out.println(drawn);
            run(drawn, new Random(seed * 7919), folder.resolve("t" + seed));
        }
    }

    private static void run(DrawnTable drawn, Random random, Path path) {
        CreateBuilder create = DeltaTable.create(path.toString(), drawn.schema)
                .partitionBy("part")
                .property("delta.enableDeletionVectors", "" + (random.nextInt(3) == 0));
        DeltaTable table = (random.nextInt(3) == 0 ? create.sortBy("spread") : create).run();
        for (long[] ids : new long[][] {
            LongStream.range(0, drawn.rows / 4).toArray(),
            LongStream.range(drawn.rows / 4, drawn.rows).toArray()
        }) {
            table.append((target, resources) -> drawn.source(ids, 0));
        }

        // The merge gives its rows a value in every column. The last of them are new.
        int step = drawn.rows / Math.min(drawn.rows, 1 + random.nextInt(1 + 100_000 / drawn.schema.length()));
        int rows = drawn.rows + 2;
        LongPredicate isMerged = id -> id % step == step / 2 || id >= drawn.rows;
        table.merge((target, resources) ->
                        drawn.source(LongStream.range(0, rows).filter(isMerged).toArray(), 1))
                .on("id")
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .run();
        Compaction.of(table).run();
        ZOrder.of(table, "id", "spread").run();

        BitSet ids = new BitSet();
        long read = 0;
        try (ScanResult scan = table.snapshot().scan().batches()) {
            for (Batch batch = scan.next(); batch != null; batch = scan.next()) {
                check(batch, drawn, isMerged);
                for (int row = 0; row < batch.size(); row++, read++) {
                    ids.set((int) ((LongVector) batch.column(0)).getLong(row));
                }
            }
        }
        assertThat(read).isEqualTo(rows);
        assertThat(ids.nextClearBit(0)).isEqualTo(rows);
    }

    private static void check(Batch batch, DrawnTable drawn, LongPredicate isMerged) {
        long[] ids = ((LongVector) batch.column(0)).values();
        int[] versions = IntStream.range(0, batch.size())
                .map(row -> isMerged.test(ids[row]) ? 1 : 0)
                .toArray();
        for (int column = 1; column < drawn.schema.length(); column++) {
            Vector values = batch.column(column);
            boolean isConstant = drawn.isConstant(column);
            Object constant = isConstant ? drawn.cell(column, 0, 0) : null;
            for (int row = 0; row < batch.size(); row++) {
                Object expected =
                        isConstant && versions[row] == 0 ? constant : drawn.cell(column, ids[row], versions[row]);
                if (!Objects.equals(values.get(row), expected)) {
                    assertThat(values.get(row))
                            .as("id %d, column %d", ids[row], column)
                            .isEqualTo(expected);
                }
            }
        }
    }
}
