package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.testing.Rows;
import dev.silt.peer.PeerException;
import dev.silt.sql.SqlResult;
import dev.silt.sql.SqlSession;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The functions on JSON, variants and bytes give Spark's types and values, and fail where Spark fails. */
class JsonFunctionsAgreeWithSparkTest {
    private static final List<String> SCALARS = List.of(
            "null",
            "true",
            "0",
            "-0.0",
            "200",
            "70000",
            "9223372036854775807",
            "9223372036854775808",
            "1.10",
            "100.0",
            "-2.5",
            "1e2",
            "1e400",
            "0.12345678901234567890123456789012345678901",
            "\"\"",
            "\"12\"",
            "\" 1.5\"",
            "\"1,000\"",
            "\"NaN\"",
            "\"-INF\"",
            "\"yes\"",
            "\"AQI=\"",
            "\"2024-02-29\"",
            "\"2024-02-29T01:02:03.456789+01:00\"",
            "\"é😀\\n\\u001f\"",
            "[]",
            "[1, null]",
            "[1, \"x\", 2.50]",
            "{}",
            "{\"x\": 1, \"X\": 2}",
            "{\"y\": [1.10], \"x\": \"no\"}",
            "[{\"x\": 1}, {\"x\": \"no\"}]");
    private static final List<String> TYPES = List.of(
            "BOOLEAN",
            "TINYINT",
            "INT",
            "BIGINT",
            "FLOAT",
            "DOUBLE",
            "DECIMAL(6,1)",
            "DECIMAL(38,10)",
            "STRING",
            "BINARY",
            "DATE",
            "TIMESTAMP",
            "TIMESTAMP_NTZ",
            "VARIANT",
            "ARRAY<INT>",
            "MAP<STRING, INT>",
            "STRUCT<x: INT, y: STRING>",
            "ARRAY<STRUCT<x: INT>>",
            "ARRAY<VARIANT>");
    private static final List<String> DOCUMENTS = List.of(
            "",
            " ",
            "null",
            "1",
            "\"s\"",
            "{",
            "{\"a\": 1} x",
            "{'a': 'single'}",
            "{\"a\": NaN}",
            "{\"a\": 1, \"a\": 2}",
            "{\"a\": null, \"a\": 3}",
            "{\"a\": 1, \"b\": ",
            "{\"A\": 1}",
            "[{\"a\": 1}, {\"a\": [2, [3]]}, 4]",
            "[[1, 2], [3, [4]], []]",
            "{\"a\": {\"b\": \"é😀\\t\", \"c\": [1.10, 1e2, \"😀\"]}, \"b c\": 2, \"d.e\": 3}",
            "{\"a\": [{\"b\": \"x\"}]}",
            "{\"a\": [{\"b\": [\"x\"]}, {\"b\": [\"y\", null]}, {\"b\": null}]}",
            "{\"a\": [[\"x\"]]}",
            "{\"a\": \"tab\there\"}");
    private static final List<String> PATHS = List.of(
            "$",
            "$.a",
            "$.a.b",
            "$['b c']",
            "$.b c",
            "$['d.e']",
            "$.a[0]",
            "$[1]",
            "$[1][1][0]",
            "$.a.c[2]",
            "$.a[0].b");

    private final SqlSession silt = new SqlSession();
    private final List<String> differences = new ArrayList<>();

    @AfterEach
    void nothingDiffered() {
        assertThat(String.join("\n", differences)).isEmpty();
    }

    @Test
    void everyJsonValueIsReadAsEveryType() {
        compareAll(TYPES.stream().map(type -> "try_variant_get(parse_json(s), '$', '" + type + "')"), SCALARS);
        compareAll(
                TYPES.stream().map(type -> "from_json('{\"a\":' || s || ', \"z\": 1}', 'a " + type + ", z INT')"),
                // Spark lets so many seconds overflow into some other timestamp, and Silt gives null.
                SCALARS.stream()
                        .filter(json -> !json.equals(Long.toString(Long.MAX_VALUE)))
                        .toList());
    }

    @Test
    void everyTypeInAVariantIsReadAsEveryType() {
        String values = """
                VALUES (1.5F::VARIANT), (double('NaN')::VARIANT), (1e20::VARIANT), (X'00ff'::VARIANT), (X'41'::VARIANT), (7Y::VARIANT),
                (DATE '0001-02-03'::VARIANT), (TIMESTAMP '1969-12-31 23:59:59.5'::VARIANT), (TIMESTAMP_NTZ '2024-01-01 00:00'::VARIANT),
                ('{}'::VARIANT), (array(1.50, NULL)::VARIANT), (to_variant_object(named_struct('y', map('k', NULL::INT), 'x', 1))), (NULL)
                AS t(v)""";
        for (String type : TYPES) {
            // Spark's strings may hold bytes that are not UTF-8.
            compare("SELECT TRY_CAST(v AS " + type + ") FROM " + values
                    + (type.equals("STRING") ? " WHERE to_json(v) != '\"AP8=\"'" : ""));
        }
    }

    @Test
    void brokenAndUnusualDocuments() {
        compareAll(
                Stream.of(
                                "a INT, b INT",
                                "a STRING",
                                "a DOUBLE",
                                "ARRAY<STRUCT<a: INT>>",
                                "ARRAY<ARRAY<INT>>",
                                "MAP<STRING, STRING>",
                                "MAP<STRING, INT>")
                        .map(schema -> "from_json(s, '" + schema + "')"),
                DOCUMENTS.stream()
                        .filter(json -> !json.contains("\"a\": 3") && !json.contains("\"a\": 2}"))
                        .toList());
        compareAll(PATHS.stream().map(path -> "variant_get(try_parse_json(s), " + quoted(path) + ")"), DOCUMENTS);
        compareAll(
                Stream.concat(
                                PATHS.stream(),
                                Stream.of(
                                        "$[*]",
                                        "$[*].a",
                                        "$[*][*]",
                                        "$.a[*]",
                                        "$.a[*].b",
                                        "$.a[*].b[*]",
                                        "$.a[*][*]",
                                        "$.a[0][*]",
                                        "$[1][*]",
                                        "$[*][0]",
                                        "$.*",
                                        "$['*']",
                                        "a",
                                        "$.",
                                        "$[a]",
                                        "$[\"a\"]",
                                        "$..a",
                                        "$. a",
                                        "$[-1]"))
                        .map(path -> "get_json_object(s, " + quoted(path) + ")"),
                DOCUMENTS);
    }

    @Test
    void hashesAndBase64OfEveryLength() {
        compareAll(
                Stream.of("xxhash64(s)", "xxhash64(length(s), s, NULL)", "base64(s)", "unbase64(base64(s))"),
                IntStream.range(0, 100)
                        .mapToObj(length -> "aé".repeat(50).substring(0, length))
                        .toList());
    }

    @Test
    void singleExpressions() {
        """
        xxhash64(true, 1Y, -1S, -1, -1L, -0.0F, 1.5F, -0.0D, double('NaN'), 1.5, 12345678901234567890.5, X'ff', DATE '1960-01-01', TIMESTAMP '2024-01-01')
        xxhash64(array(1, NULL, 2), named_struct('a', 'x', 'b', array(array()))); hash(array(1L), struct(2, 'b')); xxhash64(map(1, 2))
        hash(parse_json('1')); unbase64('QQ'); unbase64('Q Q=='); unbase64('Q'); unbase64('QQ=x'); unbase64('*'); base64(1); length(uuid()); uuid() = uuid()
        to_json(named_struct('a', 1Y, 'b', NULL::INT, 'c', array(NULL, 1.5F, float('NaN')), 'd', 1e-7, 'e', 0.0000001, 'f', 10.50, 'g', X'ff', 'h', true))
        to_json(struct(DATE '0001-01-01', TIMESTAMP '2024-01-02 03:04:05.678912', TIMESTAMP_NTZ '2024-01-02 03:04:05', 'é😀"\\n', 0.00000000))
        to_json(map(1, NULL::INT)); to_json(map(1.50, map(true, parse_json('{"b":1,"a":null}')))); to_json(1); to_json(array()); to_json(map())
        to_json(struct(NULL::INT, DATE '2024-01-02'), map('ignoreNullFields', 'false', 'dateformat', 'd MMM')); to_json(parse_json('null'))
        from_json('{"a":"2.1.2024 3"}', 'a TIMESTAMP', map('timestampFormat', 'd.M.yyyy H')); from_json('{"a":"x"}', 'a DATE', map('dateFormat', 'd.M.yyyy'))
        from_json('{"a":"x"}', 'a INT', map('mode', 'FAILFAST')); from_json('{', 'a INT', map('mode', 'FAILFAST')); from_json('1', 'INT')
        from_json('{"a":null}', 'a INT NOT NULL', map('mode', 'failfast')); from_json('[1]', 'variant'); from_json(NULL, 'a INT'); from_json('{}', 'MAP<INT, INT>')
        from_json('{"a":{"b":1}}', 'STRUCT<a: STRUCT<b: BIGINT>>').a.b; from_json('{"a b":1}', '`a b` INT'); from_json('{"a":1.25}', 'a decimal(3, 1)')
        parse_json('{'); parse_json(''); parse_json('{"a":1,"a":1}'); parse_json(NULL);  parse_json('1 2'); parse_json('1x')
        variant_get(parse_json('"x"'), '$', 'int'); variant_get(parse_json('[1,"x"]'), '$', 'array<int>'); variant_get(parse_json('1.9'), '$', 'int')
        try_variant_get(parse_json('1'), 'a'); variant_get(parse_json('1'), '$[-1]'); variant_get('1', '$'); variant_get(NULL, '$', 'int')
        variant_get(parse_json('{"a":1}'), '$["a"]'); variant_get(parse_json('{}'), '$', 'map<int, int>'); variant_get(parse_json('1'), NULL)
        parse_json('{"a":{"b":[7]}}'):a.b[0]; parse_json('{"a b":1}'):['a b']::INT + 1; parse_json('[{"end":2}]'):[0].end::STRING; -parse_json('{"a":1}'):a::INT
        parse_json('{"a":"x"}'):a::INT; TRY_CAST(parse_json('{"a":"x"}'):a AS INT); parse_json('{"a":null}'):a::STRING; parse_json('{"a":{"b":1}}'):a:b; '{"a":1}':a
        is_variant_null(parse_json('{"a":null}'):a); is_variant_null(parse_json('{}'):a); is_variant_null(parse_json('0')); parse_json('null') IS NULL
        parse_json('1') = parse_json('1'); parse_json('1') = 1; parse_json('"a"') = 'a'; parse_json('1') + 1; upper(parse_json('"a"')); coalesce(parse_json('1'), 'a')
        CAST(struct(1) AS VARIANT); CAST(map('a', 1) AS VARIANT); to_variant_object(1); to_variant_object(map(1, 1)); CAST(array(parse_json('"a"')) AS STRING)
        array(); map(); size(array()); coalesce(array(), array(1)); if(true, map(), map('a', 1)); array(array(), array(DATE '2024-01-01'))
        array() = array(1); CAST(array() AS ARRAY<STRUCT<a: INT>>); named_struct('a', array())::STRUCT<a: ARRAY<MAP<INT, INT>>>; map_keys(map()); get(array(), 0)
        CAST(array() AS STRING); CAST(array() AS INT); coalesce(array(), 1);  map('a', array())['a']; try_element_at(array(), 1) IS NULL
        """.lines().flatMap(line -> Stream.of(line.split("; "))).forEach(expression -> compare("SELECT " + expression));
        compare("SELECT array() UNION ALL SELECT array(1)");
        compare("SELECT * FROM VALUES (map()), (map('a', 1))");
        compare(
                "SELECT b, c FROM (SELECT v:a.b[0], v:['c']::INT FROM (SELECT parse_json('{\"a\":{\"b\":[1]},\"c\":2}') AS v))");
        compare("SELECT DISTINCT parse_json('1')");
    }

    private static String quoted(String text) {
        return Sql.text(Expressions.literal(text));
    }

    /** Evaluates each expression on each text, which it names {@code s}. */
    private void compareAll(Stream<String> expressions, List<String> texts) {
        List<String> columns = expressions.toList();
        String query = "SELECT " + String.join(", ", columns) + " FROM VALUES "
                + texts.stream().map(text -> "(" + quoted(text) + ")").collect(Collectors.joining(", ")) + " AS t(s)";
        Spark.Result expected = Spark.sql(query);
        Spark.Result actual = inSilt(query);
        assertThat(actual.types()).isEqualTo(expected.types());
        for (int row = 0; row < texts.size(); row++) {
            for (int column = 0; column < columns.size(); column++) {
                note(
                        columns.get(column) + " of " + texts.get(row),
                        actual.column(column).get(row),
                        expected.column(column).get(row));
            }
        }
    }

    private void compare(String query) {
        note(query, outcome(() -> inSilt(query)), outcome(() -> Spark.sql(query)));
    }

    private static Object outcome(Supplier<Spark.Result> query) {
        try {
            Spark.Result result = query.get();
            return List.of(result.types().toString().replace(" NOT NULL", ""), result.values());
        } catch (SiltException | PeerException e) {
            return "an error";
        }
    }

    @SuppressWarnings("unchecked")
    private Spark.Result inSilt(String query) {
        try (SqlResult result = silt.execute(query)) {
            StructType schema = result.schema();
            return new Spark.Result(
                    schema.fieldNames(),
                    schema.fields().stream()
                            .map(field -> TypeNames.sql(field.getDataType()))
                            .toList(),
                    (List<List<Object>>) Rows.comparable(result.rows()));
        }
    }

    private void note(String what, Object actual, Object expected) {
        if (!Objects.equals(actual, expected)) {
            differences.add(what + ": " + actual + ", not " + expected);
        }
    }
}
