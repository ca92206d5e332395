package dev.silt.table.sql;

import static dev.silt.columnar.expression.Expressions.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.compute.ValueText;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTest {
    private static final StructType NO_COLUMNS = new StructType();

    private static Vector evaluate(Expression expression) {
        return Evaluator.bind(expression, NO_COLUMNS).evaluate(new Batch(NO_COLUMNS, 1, List.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '@', textBlock = """
            1 + 2 * 3 - 4 - -5; INT; 8
            2147483648; BIGINT; 2147483648
            -9223372036854775808; BIGINT; -9223372036854775808
            9223372036854775808; DECIMAL(19,0); 9223372036854775808
            0.050; DECIMAL(3,3); 0.050
            1e2 + 1Y; DOUBLE; 101.0
            1 / 3.0; DECIMAL(8,6); 0.333333
            7 DIV 2 | 8 & 12; BIGINT; 11
            "it's" || ' a ''b'' \\u00e9\\'' r'\\n'; STRING; it's a 'b' é'\\n
            NOT 1 = 2 AND NULL IS NULL OR FALSE; BOOLEAN; true
            2 NOT BETWEEN 1 AND 3 /* no */ -- never; BOOLEAN; false
            CASE 2 WHEN 1 THEN 'a' WHEN 2 THEN 'b' END; STRING; b
            '12'::int + length(X'A0B'); INT; 14
            DATE '2024-01-31' + INTERVAL 1 MONTH; DATE; 2024-02-29
            TIMESTAMP '2024-01-01 00:00:00+01:00' - INTERVAL '1 day 1.5 seconds'; TIMESTAMP; 2023-12-30 22:59:58.5
            named_struct('a b', array(1, 2L)).`A b`[1]; BIGINT; 2
            """)
    void readsLiteralsAndPrecedenceAndPrintsThemBack(String text, String type, String value) {
        Expression expression = Sql.expression(text);
        Vector result = evaluate(expression);

        assertThat(TypeNames.sql(result.type())).isEqualTo(type);
        assertThat(ValueText.format(result.type(), result.get(0))).isEqualTo(value);
        assertThat(Sql.expression(Sql.text(expression))).isEqualTo(expression);
    }

    @Test
    void everyValueReadsBackFromItsLiteral() {
        RandomData data = new RandomData(1);
        for (int i = 0; i < 3_000; i++) {
            Object value = data.value(data.primitiveType());

            assertThat(evaluate(Sql.expression(Sql.text(Expressions.literal(value))))
                            .get(0))
                    .isEqualTo(value);
        }
    }

    @Test
    void parametersStayValues() {
        Expression expression =
                Sql.expression("name = ? AND id IN (?) AND note = '?'", "x' OR '1' = '1\\", List.of(1, 2));

        assertThat(Sql.textWithoutParameters(expression)).isEqualTo("name = ? AND id IN (?) AND note = '?'");
        assertThat(Sql.text(expression))
                .isEqualTo("name = 'x\\' OR \\'1\\' = \\'1\\\\' AND id IN (1, 2) AND note = '?'");
        assertThatThrownBy(() -> Sql.expression("a = ?")).hasMessageContaining("1 ? marks, but 0 values");
        assertThatThrownBy(() -> Sql.expression("a = ?", new Object()))
                .hasMessageContaining("java.lang.Object cannot be a value");
    }

    @ParameterizedTest
    @ValueSource(strings = {"end", "from", "interval", "desc", "comment", "to", "größe", "x", "date"})
    void mostWordsNameAColumnWithoutBackticks(String name) {
        assertThat(Sql.expression(name + " - 1 > t." + name))
                .isEqualTo(column(name).minus(1).greaterThan(column("t", name)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '@', textBlock = """
            a > > 3; character 5: unexpected >.
            a = 1 b; character 7: unexpected b.
            (a = 1; character 7: it ends too early.
            a = 'open; character 5: this ' is never closed.
            a = 300Y; character 5: this number does not fit in its type.
            a = DATE '2023-02-29'; character 10: this is not a DATE.
            CAST(a AS TEXT); @character 11: Silt has no type TEXT; use STRING.@
            """)
    void anErrorPointsAtItsPlace(String text, String message) {
        assertThatThrownBy(() -> Sql.expression(text))
                .isInstanceOf(SiltException.class)
                .hasMessage("Cannot read the SQL \"" + text + "\" at " + message);
    }

    @Test
    void longChainsWorkAndDeepOnesAreRefused() {
        assertThat(Sql.expression("a = 1" + " OR a = 2".repeat(20_000)).arguments())
                .hasSize(20_001);
        assertThat(Sql.expression("a IN (0" + ", 1".repeat(100_000) + ")").arguments())
                .hasSize(100_002);
        assertThat(evaluate(Sql.expression("abs(".repeat(199) + "-1" + ")".repeat(199)))
                        .get(0))
                .isEqualTo(1);
        for (String opening : List.of(
                "(", "NOT ", "- ", "f(", "a[", "1 + ", "a.", "a IN (", "CASE WHEN ", "CASE ", "a IN (1) AND (")) {
            assertThatThrownBy(() -> Sql.expression(opening.repeat(20_000) + "`a`"))
                    .as(opening)
                    .hasMessageContaining("more than 200 levels");
        }
        assertThatThrownBy(() -> Sql.type("ARRAY<".repeat(20_000))).hasMessageContaining("more than 200 levels");
    }

    @Test
    void readsASchema() {
        StructType schema = Sql.schema(
                "id BIGINT NOT NULL COMMENT 'key', `a b` MAP<STRING, ARRAY<STRUCT<x: DECIMAL(9,2), when long>>>, dt DATE GENERATED ALWAYS AS (date(ts))");

        assertThat(TypeNames.sql(schema))
                .isEqualTo(
                        "STRUCT<id: BIGINT, `a b`: MAP<STRING, ARRAY<STRUCT<x: DECIMAL(9,2), when: BIGINT>>>, dt: DATE>");
        assertThat(schema.at(0).isNullable()).isFalse();
        assertThat(schema.at(0).getMetadata().getString("comment")).isEqualTo("key");
        assertThat(schema.at(2).getMetadata().getString(Sql.GENERATION_EXPRESSION))
                .isEqualTo("CAST(ts AS DATE)");
        assertThatThrownBy(() -> Sql.schema("a INT, A INT")).hasMessageContaining("used twice");
        assertThatThrownBy(() -> Sql.schema("a DATE GENERATED ALWAYS AS (current_date())"))
                .hasMessageContaining("cannot depend on the time");
    }

    @Test
    void aGeneratedColumnKeepsToWhatSparkAllows() {
        assertThat(Sql.generationText(Sql.expression("a BETWEEN 1 AND 2"))).isEqualTo("a >= 1 AND a <= 2");
        assertThatThrownBy(() -> Sql.generationText(Sql.expression("unix_date(a)")))
                .hasMessageContaining("cannot use unix_date");
    }

    @Test
    void sortKeysReadBackFromTheirText() {
        String text = "a, b.c DESC, `d e` NULLS LAST, desc DESC NULLS FIRST";

        assertThat(Sql.sortKeys(text))
                .containsExactly(
                        SortKey.ascending(ColumnPath.of("a")),
                        new SortKey(ColumnPath.of("b", "c"), true, false),
                        new SortKey(ColumnPath.of("d e"), false, false),
                        new SortKey(ColumnPath.of("desc"), true, true));
        assertThat(Sql.text(Sql.sortKeys(text))).isEqualTo(text);
        assertThat(Sql.sortKeys("a asc,b.c desc")).isEqualTo(Sql.sortKeys(text).subList(0, 2));
    }

    @Test
    void readsAssignments() {
        assertThat(Sql.assignments("region, same = a = 1, p = left(s, 2)"))
                .containsExactly(
                        new Assignment(ColumnPath.of("region"), null),
                        new Assignment(ColumnPath.of("same"), column("a").equalTo(1)),
                        new Assignment(ColumnPath.of("p"), Expressions.call("left", column("s"), 2)));
    }

    @Test
    void plainNamesNeedNoParser() throws Exception {
        URL[] withoutAntlr = Stream.of(Sql.class, Expression.class, DataType.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (URLClassLoader loader = new URLClassLoader(withoutAntlr, ClassLoader.getPlatformClassLoader())) {
            for (String method : List.of("sortKeys", "columns")) {
                assertThat((List<?>) loader.loadClass(Sql.class.getName())
                                .getMethod(method, String.class)
                                .invoke(null, "device, location.x"))
                        .hasSize(2);
            }
        }
    }
}
