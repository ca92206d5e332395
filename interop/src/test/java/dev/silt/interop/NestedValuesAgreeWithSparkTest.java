package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.testing.Rows;
import dev.silt.sql.SqlSession;
import dev.silt.table.DeltaTable;
import dev.silt.table.Snapshot;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Stores random nested values with every kind of statement, in Silt and in Spark. A Spark statement is costly, so Silt
 * first tries each column alone, and those that it takes go into one wide table. {@code -Dsilt.nestedSeeds=N} runs more
 * seeds, from {@code -Dsilt.nestedFirstSeed}.
 */
class NestedValuesAgreeWithSparkTest {
    private static final int FIRST_SEED = Integer.getInteger("silt.nestedFirstSeed", 0);
    private static final int SEEDS = Integer.getInteger("silt.nestedSeeds", 1);
    private static final int COMPARED_COLUMNS = 12;

    @TempDir
    Path folder;

    private int tables;

    static Stream<Arguments> cases() {
        return IntStream.range(FIRST_SEED, FIRST_SEED + SEEDS)
                .boxed()
                .flatMap(seed -> Stream.of(NestedStatement.values()).map(form -> Arguments.of(form, seed)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void rowsAreEqualOrSiltRefusesOrLosesNothing(NestedStatement form, int seed) {
        Random random = new Random(new Random(seed).nextLong() + form.name().hashCode());
        List<NestedColumn> compared = new ArrayList<>();
        // Spark gets the same number of columns however many Silt refuses, and a refusal needs a reason.
        while (compared.size() < COMPARED_COLUMNS) {
            NestedColumn column = new NestedColumn("c" + compared.size(), form.possibleChanges(), random);
            Path table = newTable(form, List.of(column));
            try {
                run(form.sql(Spark.table(table), List.of(column)));
            } catch (SiltException refusal) {
                assertThat(form.mustAccept(column))
                        .as("%s refused %s: %s", form, column, refusal.getMessage())
                        .isFalse();
                continue;
            }
            if (form.isListedDifference(column)) {
                assertStoredByName(form, column, DeltaTable.open(table).snapshot());
            } else {
                compared.add(column);
            }
        }
        assertEqualToSpark(form, compared);
    }

    @Test
    void sparkSwapsFieldsInTheListedDifferences() {
        Path ours = folder.resolve("ours");
        Path theirs = folder.resolve("theirs");
        String pair = "STRUCT<a: INT, b: INT>";
        String value = "named_struct('b', 2, 'a', 1)";
        String create = " (id INT, s " + pair + ", l ARRAY<ARRAY<" + pair + ">>, m ARRAY<MAP<INT, " + pair + ">>)";
        run("CREATE TABLE " + Spark.table(ours) + create + "; CREATE TABLE " + Spark.table(theirs) + create);
        for (String statement : List.of(
                "INSERT INTO {t} BY NAME SELECT 1L AS id, " + value + " AS s",
                "UPDATE {t} SET l = array(array(" + value + ")), m = array(map(0, " + value + "))")) {
            run(statement.replace("{t}", Spark.table(ours)));
            Spark.sql(statement.replace("{t}", Spark.table(theirs)));
        }
        assertThat(Rows.of(DeltaTable.open(ours).snapshot().scan().batches()))
                .hasToString("[{id=1, s={a=1, b=2}, l=[[{a=1, b=2}]], m=[{0={a=1, b=2}}]}]");
        assertThat(Rows.of(DeltaTable.open(theirs).snapshot().scan().batches()))
                .hasToString("[{id=1, s={a=2, b=1}, l=[[{a=2, b=1}]], m=[{0={a=2, b=1}}]}]");
    }

    private void assertEqualToSpark(NestedStatement form, List<NestedColumn> columns) {
        Path ours = newTable(form, columns);
        Path theirs = newTable(form, columns);
        run(form.sql(Spark.table(ours), columns));
        assertThatCode(() -> Spark.sql(form.sql(Spark.table(theirs), columns)))
                .as("%s of %s", form, columns)
                .doesNotThrowAnyException();
        Snapshot actual = DeltaTable.open(ours).snapshot();
        Snapshot expected = DeltaTable.open(theirs).snapshot();
        for (NestedColumn column : columns) {
            assertThat(TypeNames.sql(actual.schema().get(column.name).getDataType()))
                    .as("%s of %s", form, column)
                    .isEqualTo(TypeNames.sql(expected.schema().get(column.name).getDataType()));
            assertThat(rows(actual, column))
                    .as("%s of %s", form, column)
                    .containsExactlyInAnyOrderElementsOf(rows(expected, column));
        }
    }

    /** Every number of the source is under its own name, unless a field had to be paired with one of another name. */
    private static void assertStoredByName(NestedStatement form, NestedColumn column, Snapshot table) {
        List<String> stored = new ArrayList<>();
        for (Object row : rows(table, column)) {
            Map<?, ?> values = (Map<?, ?>) row;
            addNumbers(values.get(column.name), values.get("id").toString(), stored);
        }
        for (int id = 1; id < NestedColumn.ROWS - 1; id++) {
            String prefix = id + (form.setsField() ? ".v" : "");
            column.newNumbers
                    .get(id)
                    .forEach((path, number) -> assertThat(stored)
                            .as("%s of %s: %s", form, column, prefix + path)
                            .anyMatch(found -> found.matches(prefix + path.replace("other", "\\w+") + "=" + number)));
        }
    }

    private static void addNumbers(Object value, String path, List<String> numbers) {
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, inner) ->
                    addNumbers(inner, path + "." + key.toString().toLowerCase(Locale.ROOT), numbers));
        } else if (value instanceof List<?> list) {
            IntStream.range(0, list.size()).forEach(i -> addNumbers(list.get(i), path + "." + i, numbers));
        } else if (value != null) {
            numbers.add(path + "=" + new BigDecimal(value.toString()).intValueExact());
        }
    }

    private static List<Object> rows(Snapshot table, NestedColumn column) {
        return Rows.of(table.scan().select("id", column.name).batches());
    }

    private Path newTable(NestedStatement form, List<NestedColumn> columns) {
        Path table = folder.resolve("t" + tables++);
        run(form.setUp(Spark.table(table), columns));
        return table;
    }

    private static void run(String statements) {
        new SqlSession().executeScript(statements, (text, result) -> {});
    }
}
