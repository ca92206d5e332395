package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PruningTest {
    @Test
    void skippingPartitionsAndFilesNeverChangesAResult(@TempDir Path folder) {
        long filesSkipped = 0;
        long partitionsSkipped = 0;
        for (int seed = 0; seed < 40; seed++) {
            RandomData data = new RandomData(seed);
            DataType partition = data.primitiveType();
            StructType schema = new StructType()
                    .add("p", partition instanceof BinaryType ? StringType.STRING : partition)
                    .add("a", data.primitiveType())
                    .add("s", new StructType().add("b", data.primitiveType()));
            DeltaTable table = DeltaTable.create(folder.resolve("t" + seed).toString(), schema)
                    .partitionBy(seed % 2 == 0 ? new String[] {"p"} : new String[0])
                    .run();
            for (int commit = 0; commit < 4; commit++) {
                table.append(data.batch(schema, 1 + data.random().nextInt(4)));
            }
            if (seed % 3 == 0) {
                table.checkpoint();
            }
            Scan everything = DeltaTable.open(table.location()).snapshot().scan();
            Batch all = Concat.batches(schema, everything.toBatches());
            for (int round = 0; round < 50; round++) {
                Expression filter = condition(data, all, 2);
                int[] matches = Evaluator.bindCondition(filter, schema).matches(all);
                ScanResult result = everything.where(filter).batches();

                assertThat(Rows.of(result))
                        .as("seed %d, %s", seed, filter)
                        .isEqualTo(Rows.of(Gather.rows(all, matches, 0, matches.length)));
                filesSkipped += result.metrics().filesSkipped();
                partitionsSkipped += result.metrics().partitionsSkipped();
            }
        }
        assertThat(filesSkipped).isGreaterThan(1000);
        assertThat(partitionsSkipped).isGreaterThan(1000);
    }

    private static Expression condition(RandomData data, Batch all, int depth) {
        Random random = data.random();
        ColumnPath path = List.of(ColumnPath.of("p"), ColumnPath.of("a"), ColumnPath.of("s", "b"))
                .get(random.nextInt(3));
        Expression column = Expressions.column(path);
        Vector values = path.in(all);
        return switch (random.nextInt(depth == 0 ? 5 : 9)) {
            case 0 -> column.isNull();
            case 1 -> column.in(List.of(constant(data, values), constant(data, values)));
            case 2, 3, 4 ->
                Expressions.call(
                        List.of("=", "<", "<=", ">", ">=", "<=>").get(random.nextInt(6)),
                        column,
                        constant(data, values));
            case 5, 6 -> Expressions.not(condition(data, all, depth - 1));
            case 7 -> condition(data, all, depth - 1).and(condition(data, all, depth - 1));
            default -> condition(data, all, depth - 1).or(condition(data, all, depth - 1));
        };
    }

    /** Mostly a value of the table, since bounds go wrong at their edges. */
    private static Expression constant(RandomData data, Vector values) {
        Object value = data.random().nextInt(4) == 0
                ? data.value(values.type())
                : values.get(data.random().nextInt(values.size()));
        return Expressions.literal(value).cast(values.type());
    }
}
