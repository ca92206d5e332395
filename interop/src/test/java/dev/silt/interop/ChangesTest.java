package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.testing.Rows;
import dev.silt.table.CreateBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangesTest {
    @TempDir
    Path folder;

    @Test
    void randomChangesGiveTheModelsRowsAtEveryVersion() {
        for (int seed = 0; seed < 16; seed++) {
            // In the small budget, most sources spill.
            SiltContext context = (seed & 8) == 0
                    ? SiltContext.defaults()
                    : SiltContext.defaults().withMemoryBudget(48 << 10);
            CreateBuilder create = create("t" + seed, (seed & 1) != 0).context(context);
            create = (seed & 2) == 0 ? create : create.partitionBy("part");
            DeltaTable table = ((seed & 4) == 0 ? create : create.sortBy("n")).run();
            Random random = new Random(seed);
            ChangeModel model = new ChangeModel(table, random, 900);
            List<Runnable> steps = List.of(
                    model::append,
                    model::merge,
                    model::merge,
                    model::applyEvents,
                    model::update,
                    model::delete,
                    model::compact,
                    model::restore);
            model.append();
            random.ints(14, 0, steps.size()).forEach(step -> steps.get(step).run());
            for (Map.Entry<Long, List<ChangeModel.Row>> version :
                    model.versions().entrySet()) {
                assertThat(counted(ChangeModel.read(table.snapshotAt(version.getKey()))))
                        .as("seed %d, version %d", seed, version.getKey())
                        .isEqualTo(counted(version.getValue()));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sparkMakesTheSameOfTheSameStatements(boolean vectors) {
        DeltaTable table = create("silt", vectors).run();
        DeltaTable sparks = create("spark", vectors).run();
        ChangeModel model = new ChangeModel(table, new Random(vectors ? 3 : 4), 60);
        for (Supplier<String> step :
                List.<Supplier<String>>of(model::append, model::merge, model::update, model::merge, model::delete)) {
            String statement = step.get();
            Spark.sql(statement.formatted(Spark.table(folder.resolve("spark"))));
            assertThat(counted(ChangeModel.read(table.snapshot())))
                    .as(statement)
                    .isEqualTo(counted(ChangeModel.read(sparks.snapshot())));
        }
        // This adds to the vectors and statistics that Spark wrote.
        for (DeltaTable changed : List.of(table, sparks)) {
            changed.delete("mod(id, 3) = 0");
            assertThat(Spark.read(
                            Path.of(changed.location()), changed.snapshot().version()))
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(
                            Rows.of(table.snapshot().scan().batches()));
        }
    }

    private CreateBuilder create(String name, boolean vectors) {
        return DeltaTable.create(folder.resolve(name).toString(), ChangeModel.COLUMNS)
                .property("delta.enableDeletionVectors", "" + vectors);
    }

    private static Map<ChangeModel.Row, Long> counted(List<ChangeModel.Row> rows) {
        return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }
}
