package dev.silt.columnar.eval;

import static dev.silt.columnar.expression.Expressions.call;
import static dev.silt.columnar.expression.Expressions.column;
import static dev.silt.columnar.expression.Expressions.literal;
import static dev.silt.columnar.expression.Expressions.not;
import static dev.silt.columnar.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EvaluatorTest {
    private static final StructType SCHEMA = new StructType()
            .add("id", IntegerType.INTEGER)
            .add("d", DoubleType.DOUBLE)
            .add("s", StringType.STRING);
    private static final Batch BATCH = Rows.batch(
            SCHEMA,
            row(0, -0.0, "a_c"),
            row(2, Double.NaN, "😀"),
            row(null, 1.5, null),
            row(Integer.MAX_VALUE, null, "\uFFFD"));
    private static final Expression ID = column("ID");

    private static List<Object> values(Expression expression) {
        return Rows.of(Evaluator.bind(expression, SCHEMA).evaluate(BATCH));
    }

    @Test
    void comparisonsFollowTheOrderOfEveryType() {
        RandomData data = new RandomData(1);
        for (int round = 0; round < 500; round++) {
            DataType type = data.primitiveType();
            StructType schema = new StructType().add("a", type).add("b", type);
            Batch batch = data.batch(schema, data.random().nextInt(200));
            Object limit = batch.size() > 0 && !batch.column(0).isNull(0)
                    ? batch.column(0).get(0)
                    : data.value(type);
            Object other = data.value(type);
            Expression a = column("a");
            Vector left = batch.column(0);
            Vector right = batch.column(1);

            assertMatches(a.lessThan(limit), batch, row -> Order.compareValues(type, left.get(row), limit) < 0);
            assertMatches(
                    not(literal(limit).greaterThan(a)),
                    batch,
                    row -> Order.compareValues(type, left.get(row), limit) >= 0);
            assertMatches(a.notEqualTo(limit), batch, row -> Order.compareValues(type, left.get(row), limit) != 0);
            assertMatches(
                    a.in(List.of(limit, other, limit)),
                    batch,
                    row -> Order.compareValues(type, left.get(row), limit) == 0
                            || Order.compareValues(type, left.get(row), other) == 0);
            assertMatches(
                    a.atMost(column("b")),
                    batch,
                    row -> !right.isNull(row) && Order.compare(left, row, right, row) <= 0);
        }
    }

    private static void assertMatches(Expression condition, Batch batch, IntPredicate expected) {
        assertThat(Evaluator.bind(condition, batch.schema()).matches(batch))
                .as("%s on %s", condition, batch.schema())
                .containsExactly(IntStream.range(0, batch.size())
                        .filter(row -> !batch.column(0).isNull(row))
                        .filter(expected)
                        .toArray());
    }

    @Test
    void logicHasThreeValues() {
        assertThat(values(ID.greaterThan(0).and(column("d").greaterThan(1)))).containsExactly(false, true, null, null);
        assertThat(values(ID.greaterThan(0).or(column("d").greaterThan(1)))).containsExactly(false, true, true, true);
        assertThat(values(not(ID.in(Arrays.asList(2, null))))).containsExactly(null, false, null, null);
        assertThat(values(ID.nullSafeEqualTo(null))).containsExactly(false, false, true, false);
        assertThat(values(ID.in(List.of()))).containsOnly(false);
    }

    @Test
    void onlyRowsThatReachABranchCanFailInIt() {
        Expression ratio = literal(10).dividedBy(ID);

        assertThat(values(ID.notEqualTo(0).and(ratio.greaterThan(1)))).containsExactly(false, true, null, false);
        assertThat(values(call(
                        "case", ID.equalTo(2), ratio, ID.lessThan(0), literal(1).dividedBy(0), -1)))
                .containsExactly(-1.0, 5.0, -1.0, -1.0);
        assertThat(values(call("coalesce", column("d"), ratio.times(0)))).containsExactly(-0.0, Double.NaN, 1.5, 0.0);
    }

    @Test
    void anErrorTellsItsRowAndPlace() {
        Evaluator evaluator = Evaluator.bind(ID.plus(1), SCHEMA);

        EvaluationException failure = catchThrowableOfType(
                EvaluationException.class,
                () -> evaluator.evaluate(BATCH.withOrigin(row -> "a.csv line " + (row + 2))));

        assertThat(failure.row()).isEqualTo(3);
        assertThat(failure).hasMessage("a.csv line 5: 2147483647 + 1 overflows an INT.");
    }

    @Test
    void anUnusedDictionaryEntryCannotFail() {
        BytesVector entries = (BytesVector) Vector.of(StringType.STRING, List.of("junk", "7"));
        Batch batch = Batch.of(
                new StructType().add("s", StringType.STRING),
                entries.select(3, new int[] {1, 0, 1}, new long[] {0b101}));

        assertThat(Rows.of(
                        Evaluator.bind(column("s").cast(LongType.LONG), SCHEMA).evaluate(batch)))
                .containsExactly(7L, null, 7L);
    }

    @Test
    void mistakesAreRefusedBeforeAnyRow() {
        assertThatThrownBy(() -> Evaluator.bind(column("idd").isNull(), SCHEMA))
                .hasMessage("In idd IS NULL: There is no column \"idd\". The columns are: id, d, s.");
        assertThatThrownBy(() -> Evaluator.bind(call("frob", ID), SCHEMA))
                .hasMessageContaining("Silt has no function \"frob\".");
        assertThatThrownBy(() -> Evaluator.bind(ID.equalTo("x"), SCHEMA))
                .hasMessageEndingWith("\"x\" is not a BIGINT.");
        assertThatThrownBy(() -> Evaluator.bind(call("year"), SCHEMA))
                .hasMessageEndingWith("year takes 1 argument, not 0.");
        assertThatThrownBy(() -> Evaluator.bindCondition(ID, SCHEMA))
                .hasMessageEndingWith("A condition must be a BOOLEAN, but this is an INT.");
    }

    @Test
    void aCharColumnIsComparedAsIfPaddedUnlessItsDeclaredTypeIsMalformed() {
        assertThat(matchesOfDeclared("char(3)")).containsExactly(0);
        for (String declared : List.of("varchar(3)", "char(", "char()", "char(x)", "char(99999999999)")) {
            assertThat(matchesOfDeclared(declared)).as(declared).isEmpty();
        }
    }

    private static int[] matchesOfDeclared(String declared) {
        FieldMetadata metadata = FieldMetadata.builder()
                .putString("__CHAR_VARCHAR_TYPE_STRING", declared)
                .build();
        StructType schema = new StructType().add("c", StringType.STRING, true, metadata);
        return Evaluator.bindCondition(column("c").in(List.of("a", "long")), schema)
                .matches(Rows.batch(schema, row("a  "), row("b  ")));
    }

    @Test
    void aBareNameFindsTheOneRelationThatHasIt() {
        StructType relations = new StructType().add("t", SCHEMA).add("s", new StructType().add("id", LongType.LONG));

        assertThat(Evaluator.bindQualified(column("S", "id").plus(column("D")).plus(column("s")), relations)
                        .columns())
                .containsExactlyInAnyOrder(ColumnPath.of("s", "id"), ColumnPath.of("t", "d"), ColumnPath.of("t", "s"));
        assertThatThrownBy(() -> Evaluator.bindQualified(ID, relations)).hasMessageEndingWith("Write t.id or s.id.");
    }

    @Test
    void aRegularExpressionThatWouldOverflowTheStackFailsItsRow() {
        Batch text = Rows.batch(SCHEMA, row(1, 1.0, "ab".repeat(500_000)));
        assertThatThrownBy(() -> Evaluator.bind(call("rlike", column("s"), "^(a|b)*$"), SCHEMA)
                        .evaluate(text))
                .isInstanceOf(EvaluationException.class)
                .hasMessageEndingWith("the text is too long for this regular expression.");
    }

    @Test
    void longListsAndChainsWork() {
        List<Integer> evens = IntStream.range(1, 100_000).mapToObj(i -> 2 * i).toList();

        assertThat(values(ID.in(evens))).containsExactly(false, true, null, false);
        assertThat(values(Expressions.or(evens.stream().map(ID::equalTo).toList())))
                .containsExactly(false, true, null, false);
        assertThat(values(Expressions.and(
                        evens.stream().limit(10_000).map(ID::atMost).toList())))
                .containsExactly(true, true, null, false);
    }

    @Test
    void depthAndRepeatedWorkAreLimited() {
        assertThat(values(nest(column("d"), Expression.MAX_DEPTH, value -> value.plus(1))))
                .containsExactly(200.0, Double.NaN, 201.5, null);
        assertThatThrownBy(() -> nest(ID, 10_000, value -> value.plus(1))).hasMessageContaining("more than 200 levels");
        assertThatThrownBy(() -> values(nest(ID, 60, value -> call("nullif", value, 1))))
                .hasMessageContaining("steps for each row");
    }

    private static Expression nest(Expression start, int times, UnaryOperator<Expression> step) {
        return Stream.iterate(start, step).skip(times).findFirst().orElseThrow();
    }

    @Test
    void likeAgreesWithARegularExpression() {
        Random random = new Random(1);
        for (int round = 0; round < 5_000; round++) {
            String pattern = word(random, "a", "😀", "%", "_");
            String text = word(random, "a", "😀", "é", "\n");

            assertThat(values(literal(text).like(pattern)))
                    .as("%s LIKE %s", text, pattern)
                    .containsOnly(
                            text.matches("(?s)" + pattern.replace("%", ".*").replace('_', '.')));
        }
    }

    private static String word(Random random, String... letters) {
        return random.ints(random.nextInt(6), 0, letters.length)
                .mapToObj(i -> letters[i])
                .collect(Collectors.joining());
    }

    @Test
    void anExpressionSurvivesSerialisation() throws Exception {
        DataType nested = new MapType(new DecimalType(5, 2), new ArrayType(SCHEMA, false), true);
        Expression expression =
                call("f", ID.cast(nested), new byte[] {1}, Duration.ofHours(1), Arrays.asList(1, null), Instant.EPOCH);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
            output.writeObject(expression);
        }

        assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
                .isEqualTo(expression);
    }
}
