package dev.silt.columnar.parquet.read;

import static dev.silt.columnar.expression.Expressions.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.parquet.write.ParquetOptions;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.Corpus;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PruningTest {
    private final Resources resources = Resources.defaults();
    private final ReadMetrics metrics = new ReadMetrics();

    @TempDir
    Path folder;

    @Test
    void skippingLosesNoMatchAndKeepsPositions() throws IOException {
        for (int seed = 0; seed < 120; seed++) {
            RandomData data = new RandomData(seed);
            Random random = data.random();
            StructType schema =
                    data.schema(seed % 3).add("a", data.primitiveType()).add("b", data.primitiveType());
            List<Batch> batches = data.batches(schema, 1 + random.nextInt(700));
            Batch all = Concat.batches(schema, batches);
            List<Object> rows = Rows.of(all);
            Path path = folder.resolve("f" + seed);
            if (seed % 2 == 0) {
                ParquetJavaWriter.writeRandomly(path, schema, batches, random);
            } else {
                RoundTripTest.write(
                        path,
                        schema,
                        batches,
                        ParquetOptions.defaults()
                                .withRows(100 << random.nextInt(3), 2 << random.nextInt(5))
                                .withBloomFilters(Set.of(ColumnPath.of("a"))));
            }
            for (int trial = 0; trial < 12; trial++) {
                Expression filter = filter(all, random, 2);
                Map<Long, Object> read = read(path, schema, filter);

                String place = "seed " + seed + ", " + filter;
                read.forEach((position, row) -> assertThat(row).as(place).isEqualTo(rows.get(position.intValue())));
                for (int match : Evaluator.bindCondition(filter, schema).matches(all)) {
                    assertThat(read.containsKey((long) match)).as(place).isTrue();
                }
            }
        }
        assertThat(metrics.rowGroupsSkipped()).isGreaterThan(300);
        assertThat(metrics.pagesSkipped()).isGreaterThan(3000);
    }

    @Test
    void aBloomFilterSkipsWhatTheBoundsCannot() throws IOException {
        StructType schema = new StructType().add("a", LongType.LONG);
        Batch evens = Batch.of(schema, LongVector.of(LongType.LONG, new long[] {0, 2, 4, 6}));
        Path path = RoundTripTest.write(
                folder.resolve("f"),
                schema,
                List.of(evens),
                ParquetOptions.defaults().withBloomFilters(Set.of(ColumnPath.of("a"))));

        assertThat(read(path, schema, column("a").in(List.of(3, 5)))).isEmpty();
        assertThat(read(path, schema, column("a").in(List.of(3, 4)))).hasSize(4);
    }

    @Test
    @Tag("corpus")
    void anotherWritersMaximumMayHideANaN() throws IOException {
        Path path = Corpus.resolve("parquet/nan_in_stats.parquet");

        assertThat(read(
                        path,
                        new StructType().add("x", DoubleType.DOUBLE),
                        column("x").greaterThan(5.0)))
                .hasSize(2);
    }

    @Test
    void unsignedBoundsAreNotReadAsSigned() throws IOException {
        Path path = ParquetJavaWriter.write(
                folder.resolve("f"),
                "required int32 a (INTEGER(32,false));",
                builder -> {},
                List.of(row -> row.add(0, 1), row -> row.add(0, -1)));
        StructType schema = new StructType().add("a", LongType.LONG);

        assertThat(read(path, schema, column("a").equalTo(4_294_967_295L))).hasSize(2);
        assertThat(read(path, schema, column("a").lessThan(1))).isEmpty();
    }

    private static Expression filter(Batch batch, Random random, int depth) {
        int shape = depth == 0 ? 9 : random.nextInt(8);
        if (shape < 3) {
            Expression left = filter(batch, random, depth - 1);
            return shape == 0
                    ? Expressions.not(left)
                    : shape == 1
                            ? left.and(filter(batch, random, depth - 1))
                            : left.or(filter(batch, random, depth - 1));
        }
        String name = random.nextBoolean() ? "a" : "b";
        Object value = batch.column(name).get(random.nextInt(batch.size()));
        if (value == null) {
            return column(name).isNull();
        }
        return Expressions.call(
                List.of("=", "=", "<", "<=", ">", ">=", "!=").get(random.nextInt(7)), column(name), value);
    }

    private Map<Long, Object> read(Path path, StructType schema, Expression filter) throws IOException {
        ReadRequest request =
                new ReadRequest(schema, schema, new ReadFilter(filter, schema), column -> Bounds.UNKNOWN, false);
        Map<Long, Object> read = new HashMap<>();
        try (ParquetFile file = ParquetFile.open(BytesFile.of(path), metrics)) {
            for (RowGroupReader reader : ParquetReader.rowGroups(file, request, resources)) {
                for (RowGroupReader.Rows rows = reader.next(); rows != null; rows = reader.next()) {
                    long position = rows.position();
                    for (Object row : Rows.of(rows.batch())) {
                        read.put(position++, row);
                    }
                }
            }
        }
        return read;
    }
}
