package dev.silt.columnar.eval;

import static dev.silt.columnar.expression.Expressions.call;
import static dev.silt.columnar.expression.Expressions.column;
import static dev.silt.columnar.expression.Expressions.not;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.Literal;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PrunerTest {
    private static final Expression X = column("x");

    @Test
    void neverContradictsTheEvaluator() {
        RandomData data = new RandomData(1);
        int pruned = 0;
        int rounds = 20_000;
        for (int round = 0; round < rounds; round++) {
            StructType schema = new StructType().add("a", data.primitiveType()).add("b", data.primitiveType());
            Batch all = data.batch(schema, 8);
            Expression condition = new RandomConditions(data, all, List.of("a", "b")).next(2);
            Batch batch = Gather.range(all, 0, 1 + data.random().nextInt(4));
            int matches = Evaluator.bind(condition, schema).matches(batch).length;
            Pruner pruner = Pruner.bind(condition, schema);
            Map<String, Bounds> bounds =
                    Map.of("a", bounds(batch.column(0), data.random()), "b", bounds(batch.column(1), data.random()));

            boolean might = pruner.mightMatch(path -> bounds.get(path.toString()));
            boolean must = pruner.mustMatch(path -> bounds.get(path.toString()));

            assertThat(matches)
                    .as("%s within %s", condition, bounds)
                    .isBetween(must ? batch.size() : 0, might ? batch.size() : 0);
            pruned += might ? 0 : 1;
            if (batch.size() == 1) {
                Function<ColumnPath, Bounds> partition =
                        path -> Bounds.exactly(path.in(batch).get(0));
                assertThat(List.of(pruner.mightMatch(partition), pruner.mustMatch(partition)))
                        .as("%s", condition)
                        .containsOnly(matches == 1);
            }
        }
        assertThat(pruned).isGreaterThan(rounds / 5);
    }

    /** True bounds, of which parts are unknown and a NaN may be left out. */
    private static Bounds bounds(Vector vector, Random random) {
        boolean hideNaN = random.nextBoolean();
        List<Object> values = IntStream.range(0, vector.size())
                .mapToObj(vector::get)
                .filter(value -> value != null
                        && !(hideNaN && value instanceof Number number && Double.isNaN(number.doubleValue())))
                .sorted((left, right) -> Order.compareValues(vector.type(), left, right))
                .toList();
        return new Bounds(
                values.isEmpty() || random.nextInt(8) == 0 ? null : values.get(0),
                values.isEmpty() || random.nextInt(8) == 0 ? null : values.get(values.size() - 1),
                random.nextInt(8) == 0 ? Bounds.UNKNOWN_COUNT : vector.nullCount(),
                random.nextInt(8) == 0 ? Bounds.UNKNOWN_COUNT : vector.size(),
                hideNaN);
    }

    private static boolean might(Expression condition, Object min, Object max) {
        return Pruner.bind(condition, new StructType().add("x", Literal.typeOf(min)))
                .mightMatch(path -> new Bounds(min, max, 0, 100, true));
    }

    @Test
    void seesThroughCastsAndDateFunctions() {
        Instant first = Instant.parse("2024-03-01T10:00:00Z");
        Instant last = Instant.parse("2024-03-02T09:00:00Z");

        assertThat(might(Expressions.date(X).equalTo("2024-03-02"), first, last))
                .isTrue();
        assertThat(might(Expressions.date(X).equalTo("2024-03-03"), first, last))
                .isFalse();
        assertThat(might(call("year", X).notEqualTo(2024), first, last)).isFalse();
        assertThat(might(X.greaterThan(9.5), 1, 9)).isFalse();
        assertThat(might(X.equalTo(new BigDecimal("2.5")), 1L, 9L)).isFalse();
    }

    @Test
    void findsTheGapsInAListAndTheEndsOfAPrefix() {
        assertThat(might(X.in(List.of(1, 50, 99)), 2, 49)).isFalse();
        assertThat(might(X.in(List.of(1, 50, 99)), 2, 50)).isTrue();
        assertThat(might(X.like("ab%z"), "aa", "aba")).isTrue();
        assertThat(might(X.like("ab%z"), "ac", "b")).isFalse();
        assertThat(might(not(X.like("ab%")), "ab", "abz")).isFalse();
    }

    @Test
    void aHiddenNaNIsAboveTheMaximumButEqualsNoNumber() {
        assertThat(might(X.greaterThan(5), 1.0, 1.0)).isTrue();
        assertThat(might(X.equalTo(5), 1.0, 2.0)).isFalse();
    }
}
