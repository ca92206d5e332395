package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.testing.Rows;
import dev.silt.sql.SqlResult;
import dev.silt.sql.SqlSession;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each Spark statement is costly, so many queries go into one, each as a column that collects its rows. */
class QueriesAgreeWithSparkTest {
    private static final int STATEMENTS = Integer.getInteger("silt.queryStatements", 4);
    private static final int QUERIES_EACH = 10;
    private static final List<String> KEYS =
            List.of("k", "b", "d", "f", "day", "small", "i % 3", "s", "a", "s.x", "year(day)", "money", "wide");
    private static final List<String> EXACT = List.of("small", "i", "money", "wide", "i % 7", "s.x", "money * small");
    private static final List<String> FILTERS = List.of(
            "true",
            "i > 0",
            "k LIKE 'a%' OR b",
            "d >= 0",
            "day < DATE '2024-01-03'",
            "s IS NULL",
            "id < 0",
            "small IN (1, 2, NULL)");

    private final Random random = new Random(8);

    @Test
    void randomQueriesGiveSparksRowsAndTypes(@TempDir Path folder) {
        SqlSession silt = new SqlSession();
        silt.execute("CREATE TABLE t PARTITIONED BY (b) LOCATION '" + folder + "' AS " + rows())
                .close();
        Spark.sql("CACHE TABLE t AS SELECT * FROM " + Spark.table(folder));
        int compared = 0;
        for (int statement = 0; statement < STATEMENTS; statement++) {
            List<String> queries =
                    Stream.generate(this::query).limit(QUERIES_EACH).toList();
            Spark.Result spark = Spark.sql(collected(queries));
            for (int i = 0; i < queries.size(); i++) {
                compared += compare(silt, queries.get(i), spark, i);
            }
        }
        Spark.sql("DROP VIEW t");
        assertThat(compared).isGreaterThan(100);
    }

    @Test
    void explodeAndRowNumberGiveSparksRowsAndNames() {
        List<String> queries = List.of(
                "SELECT id, explode(a) FROM t",
                "SELECT id, explode_outer(a) AS x, explode(array(1, 2)) y FROM t",
                "SELECT explode_outer(m), id FROM t",
                "SELECT explode(m) AS (k, v) FROM t WHERE id = 2",
                "SELECT DISTINCT explode(a) x FROM t ORDER BY x DESC LIMIT 2",
                "SELECT explode(a) x, count(*) n FROM t GROUP BY a",
                "SELECT id, row_number() OVER (ORDER BY id DESC) n, explode(array(7, 7)) x FROM t",
                "SELECT id % 2 k, row_number() OVER (ORDER BY sum(id) DESC) n FROM t GROUP BY id % 2 ORDER BY n + 1",
                "SELECT DISTINCT row_number() OVER (PARTITION BY a ORDER BY id) n FROM t");
        String with = "WITH t AS (SELECT id, CASE id % 4 WHEN 0 THEN array(3, NULL, 5) WHEN 1 THEN array(4) END a,"
                + " CASE WHEN id > 1 THEN map('p', id, 'q', NULL) END m FROM range(7)) ";
        Spark.Result spark = Spark.sql(with + collected(queries));
        for (int i = 0; i < queries.size(); i++) {
            compare(new SqlSession(), with + queries.get(i), spark, i);
        }
    }

    private static String collected(List<String> queries) {
        return queries.stream()
                .map(query -> "(SELECT collect_list(struct(*)) FROM (" + query + "))")
                .collect(Collectors.joining(", ", "SELECT ", ""));
    }

    /** Checks a query's rows and types against one column of Spark's result, and returns the number of rows. */
    private static int compare(SqlSession silt, String query, Spark.Result spark, int column) {
        try (SqlResult result = silt.execute(query)) {
            assertThat("ARRAY<" + TypeNames.sql(result.schema()).replace(" NOT NULL", "") + ">")
                    .as(query)
                    .isEqualTo(spark.types().get(column).replace(" NOT NULL", ""));
            List<Object> rows = Rows.of(result);
            assertThat(rows).as(query).containsExactlyInAnyOrderElementsOf(List.<Object>copyOf((List<?>)
                    spark.values().get(0).get(column)));
            return rows.size();
        }
    }

    // The doubles are exact in binary, so their sums do not depend on the order of the rows.
    private static String rows() {
        return """
                SELECT id,
                  element_at(array('a', 'ab', '', 'é', '😀', 'a long key that shares a prefix', NULL), pmod(hash(id, 1), 7) + 1) k,
                  element_at(array(true, false, NULL), pmod(hash(id, 2), 3) + 1) b,
                  element_at(array(0D, -0D, 1.5D, -2.25D, double('NaN'), double('-Inf'), NULL), pmod(hash(id, 3), 7) + 1) d,
                  float(nullif(pmod(hash(id, 4), 9), 0) / 4) f,
                  date_add(DATE '2023-12-30', nullif(pmod(hash(id, 5), 6), 2)) day,
                  tinyint(nullif(hash(id, 6) % 4, 3)) small,
                  hash(id, 7) i,
                  CAST(nullif(hash(id, 8) % 9, 1) * 123456789.37 AS DECIMAL(14, 2)) money,
                  CAST(nullif(hash(id, 9) % 9, 2) * 12345678901234567890.1234567 AS DECIMAL(32, 7)) wide,
                  CASE WHEN id % 5 > 0 THEN named_struct('x', nullif(id % 3, 1), 'y', string(id % 2)) END s,
                  CASE id % 4 WHEN 0 THEN array(1) WHEN 1 THEN array(1, NULL) WHEN 2 THEN array(-1, int(id % 3)) END a
                FROM range(400)""";
    }

    private String query() {
        String from = switch (random.nextInt(5)) {
                    case 0 ->
                        "(SELECT * FROM t WHERE " + any(FILTERS) + " UNION ALL SELECT * FROM t WHERE " + any(FILTERS)
                                + ") u";
                    case 1 -> "(SELECT * FROM t ORDER BY " + any(KEYS) + direction() + ", id LIMIT 150) u";
                    case 2 ->
                        "(SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY " + any(KEYS) + ", " + any(KEYS)
                                + " ORDER BY " + any(KEYS) + direction() + ", id) n FROM t) WHERE n = "
                                + (1 + random.nextInt(2)) + ") u";
                    default -> "t";
                }
                + " WHERE " + any(FILTERS);
        int shape = random.nextInt(6);
        List<String> keys = Stream.generate(() -> any(KEYS))
                .distinct()
                .limit(shape == 0 ? 2 : random.nextInt(3))
                .toList();
        List<String> values = new ArrayList<>(keys);
        if (shape == 1) {
            values.add("id");
        } else if (shape > 1) {
            Stream.generate(this::aggregate).limit(5).forEach(values::add);
            from += keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys);
            from += random.nextInt(3) == 0 ? " HAVING count(" + any(KEYS) + ") > " + random.nextInt(9) : "";
        }
        List<String> items = new ArrayList<>();
        List<String> order = new ArrayList<>();
        for (String value : values) {
            order.add(
                    random.nextInt(order.size() + 1),
                    (random.nextBoolean() ? "c" + items.size() : items.size() + 1) + direction());
            items.add(value + " AS c" + items.size());
        }
        return "SELECT " + (shape == 0 ? "DISTINCT " : "") + String.join(", ", items) + " FROM " + from
                + (random.nextBoolean()
                        ? ""
                        : " ORDER BY " + String.join(", ", order) + " LIMIT " + (1 + random.nextInt(20)));
    }

    private String aggregate() {
        String distinct = random.nextInt(4) == 0 ? "DISTINCT " : "";
        String filter = random.nextInt(5) == 0 ? " FILTER (WHERE " + any(FILTERS) + ")" : "";
        // Which of the two zeros is the smallest or largest depends on the order of the rows.
        String ordered = any(KEYS).replaceAll("^d$", "d + 1");
        return switch (random.nextInt(10)) {
            case 0 -> "count(*)" + filter;
            case 1, 2 -> "count(" + distinct + any(KEYS) + ")" + filter;
            case 3, 4 -> any(List.of("sum(", "avg(")) + distinct + any(EXACT) + ")" + filter;
            case 5 -> any(List.of("sum(", "avg(")) + any(List.of("d", "f")) + ")" + filter;
            case 6 -> any(List.of("min(", "max(")) + ordered + ")" + filter;
            case 7 -> any(List.of("min_by(", "max_by(")) + any(KEYS) + ", id)" + filter;
            case 8 -> any(List.of("count_if(", "bool_and(", "bool_or(")) + any(FILTERS) + ")";
            default -> "round(" + any(List.of("stddev", "stddev_pop", "var_samp", "var_pop")) + "(f) + 0.123456789, 7)";
        };
    }

    private String direction() {
        return any(List.of("", " DESC")) + any(List.of("", "", " NULLS FIRST", " NULLS LAST"));
    }

    private String any(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
