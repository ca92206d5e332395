package dev.silt.columnar.eval;

import static dev.silt.columnar.expression.Expressions.call;
import static dev.silt.columnar.expression.Expressions.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.vector.Batch;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GeneratedFiltersTest {
    private static final Expression TS = column("ts");
    private static final Expression S = column("s");
    private static final StructType SOURCES = new StructType()
            .add("ts", TimestampType.TIMESTAMP)
            .add("s", StringType.STRING)
            .add("n", IntegerType.INTEGER);
    private static final Map<String, Expression> FORMULAS = Map.of(
            "dt",
            Expressions.date(TS),
            "y",
            call("year", TS),
            "m",
            call("month", TS),
            "d",
            call("day", TS),
            "h",
            call("hour", TS),
            "week",
            call("date_trunc", "week", TS),
            "label",
            call("date_format", TS, "yyyy-MM"),
            "prefix",
            call("substring", S, 1, 2),
            "same",
            column("n"),
            "bucket",
            call("pmod", column("n"), 8));
    private static final StructType SCHEMA = new StructType(Stream.concat(
                    SOURCES.fields().stream(),
                    FORMULAS.keySet().stream()
                            .map(name -> new StructField(
                                    name,
                                    Evaluator.bind(FORMULAS.get(name), SOURCES).type(),
                                    true)))
            .toList());

    @Test
    void whatIsImpliedHoldsForEveryMatchingRow() {
        RandomData data = new RandomData(1);
        for (int round = 0; round < 1_500; round++) {
            Batch sources = data.batch(SOURCES, 30);
            Batch batch = new Batch(
                    SCHEMA,
                    30,
                    SCHEMA.fieldNames().stream()
                            .map(name -> Evaluator.bind(FORMULAS.getOrDefault(name, column(name)), SOURCES)
                                    .evaluate(sources))
                            .toList());
            Expression filter = new RandomConditions(data, sources, SOURCES.fieldNames()).next(2);

            Expression implied = GeneratedFilters.implied(filter, FORMULAS, SCHEMA);

            assertThat(Evaluator.bind(filter.and(implied), SCHEMA).matches(batch))
                    .as("%s implies %s", filter, implied)
                    .isEqualTo(Evaluator.bind(filter, SCHEMA).matches(batch));
        }
    }

    private static String implied(Expression filter, String... names) {
        return GeneratedFilters.implied(
                        filter, Stream.of(names).collect(Collectors.toMap(name -> name, FORMULAS::get)), SCHEMA)
                .toString();
    }

    @Test
    void boundsOnTheSourceBoundTheGeneratedColumns() {
        assertThat(implied(TS.atLeast("2024-03-01").and(TS.lessThan("2024-03-03")), "dt"))
                .isEqualTo("dt >= DATE '2024-02-29' AND dt <= DATE '2024-03-03'");
        assertThat(implied(TS.atMost("2024-03-01"), "label")).isEqualTo("label <= '2024-03'");
        assertThat(implied(TS.atLeast("2024-03-05"), "y", "m"))
                .isEqualTo("(y > 2024 OR y = 2024 AND (m > 3 OR m = 3)) AND y >= 2024");
        assertThat(implied(TS.atLeast("2024-03-05"), "m")).isEqualTo("TRUE");
        assertThat(implied(S.atMost("abc"), "prefix")).isEqualTo("prefix <= 'ab' OR prefix IS NULL");
    }

    @Test
    void equalityCarriesThroughAnyFormula() {
        assertThat(implied(column("n").in(List.of(3, 11, 4)), "bucket")).isEqualTo("bucket IN (3, 4)");
        assertThat(implied(call("pmod", column("n"), 8).equalTo(3), "bucket")).isEqualTo("bucket = 3");
    }

    @Test
    void nothingIsImpliedThatHoldsOnlyInUtc() {
        assertThat(implied(Expressions.date(TS).equalTo("2024-03-01"), "dt")).doesNotContain("dt = ");
        assertThat(implied(TS.equalTo("2024-03-01 12:00:00"), "dt"))
                .isEqualTo("dt >= DATE '2024-02-29' AND dt <= DATE '2024-03-02'");
    }
}
