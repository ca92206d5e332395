package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.EvaluationException;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.peer.PeerException;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Expressions give Spark's types and values, and fail on the rows on which Spark fails. */
class ExpressionsAgreeWithSparkTest {
    private static final int ROWS = 40;
    private static final int ROUNDS = 4;
    private static final Pattern HOLE = Pattern.compile("#([a-z])");
    private static final StructType SCHEMA = Sql.schema("""
            b BOOLEAN, y TINYINT, h SMALLINT, i INT, l BIGINT, k INT, f FLOAT, d DOUBLE, p DECIMAL(7,2), q DECIMAL(18,6),
            w DECIMAL(38,10), v DECIMAL(25,0), s STRING, u STRING, x STRING, bin BINARY, dt DATE, ts TIMESTAMP, ntz TIMESTAMP_NTZ""");

    private static final List<String> CONVERTIBLE_TEXT = List.of(
            "1",
            " -7 ",
            "+12",
            "1.5",
            "1e2",
            "128",
            "9223372036854775808",
            "-9223372036854775808",
            "",
            "NaN",
            "-inf",
            "1d",
            ".5",
            "t",
            "No",
            "2024",
            "2024-2",
            "2024-02-29",
            "2023-02-29",
            "2024-01-31 7",
            "2024-01-31T07:05",
            "2024-01-31 07:05:09.1234567",
            "2024-01-31 07:05:09+05:30",
            "2024-01-31T07:05:09Z",
            "2024-07-01 12:00:00 Europe/Paris",
            "2024-01-31 x",
            "0001-01-01");

    /** By kind of result. The first line holds the leaves; {@code #n} is a hole for an expression of kind n. */
    private static final Map<String, String> FORMS = Map.of(
            "b", """
                    b; i > 0; u LIKE '%a%'; d < f
                    #n = #n; #n < #n; #n >= #n; #n <=> #n; #n != #c; #n <= #c; #c < #n; #n BETWEEN #c AND #n; #n IN (#c, #c, 1, -1)
                    #n NOT IN (#c, #n); #i IN (1, NULL); #s < #s; #s = #s; #s >= 'b'; #s IN ('a', 'b', ''); #t < #t; #t = #t; #t > '2000-01-01'
                    x = #n; x < #t; #b AND #b; #b OR #b; NOT #b; #b = #b; #n IS NULL; #s IS NOT NULL; #b IS NOT TRUE; #s IS DISTINCT FROM #s
                    #s LIKE 'a%'; #s LIKE '%_z%'; #s NOT LIKE '%!%2_' ESCAPE '!'; #s ILIKE '%É%'; #s RLIKE '^[a-z]+ ?'; startswith(#s, #s)
                    contains(#s, '%'); endswith(#s, 'é'); isnan(#n); CAST(#n AS BOOLEAN); TRY_CAST(x AS BOOLEAN); array_contains(array(#i, #i), #i)
                    (k, u) IN ((1, 'a'), (k, 'b'), (2, u)); (k, h) = (k, h); dt - date(ts) > INTERVAL 30 DAYS; ts - ntz <= INTERVAL '1' HOUR
                    startswith(bin, X'FF'); contains(bin, X'80'); endswith(bin, 'a'); contains(bin, substring(bin, 2, 1)); w = 1 OR w = 2
                    timestampdiff(MONTH, #t, #t) > k; timestampdiff(HOUR, #t, #t) % 5 = 0; timestampadd(QUARTER, k, #t) > #t
                    array_contains(array(1, 2, NULL), #i); array(#i, #i) < array(#i, k); named_struct('a', #i, 'b', #s) = named_struct('a', #i, 'b', u)""",
            "c",
                    "0; 3; -2; 200; 1.5; -0.25; 3000000000; 1e1; 2.5F; 7Y; 0.0000001; 1234567890123456.789; CAST('NaN' AS DOUBLE)",
            "i", """
                    k; k; y; h; i
                    #i + #i; #i - 1; #i * #i; #i % #i; pmod(#i, #i); -#i; abs(#i); #i & #i; #i | 5; #i ^ #i; CAST(#n AS INT); TRY_CAST(#n AS SMALLINT)
                    CAST(x AS TINYINT); length(#s); octet_length(#s); instr(#s, #s); locate('a', #s, k); ascii(#s); year(#t); month(#t); day(#t)
                    quarter(#t); dayofweek(#t); weekday(#t); dayofyear(#t); weekofyear(#t); hour(#t); minute(#t); second(#t); datediff(#t, #t)
                    array(#i, 2, 3)[k]; element_at(array(#i, 2), k); try_element_at(array(#i, 2), k); map('a', #i, 'b', 2)[#s]; size(split(#s, 'a'))
                    named_struct('z', #i).Z; CAST(#b AS INT); unix_date(dt); hash(#n); hash(#s, #t, #b); array(7, NULL)[k]; map(1, 5, 2, 6)[k]; int(#n)""",
            "n", """
                    y; h; i; l; k; f; d; p; q; w; v
                    #i; #n + #n; #n - #n; #n * #n; #n / #n; #n % #n; #n + #c; #c - #n; #n * #c; #n / #c; l div #i; q div p; pmod(#n, #n); -v; abs(d); x + #n
                    try_divide(#n, #n); round(#n); round(#n, 1); bround(#n, -1); floor(#n); ceil(#n); sqrt(#n); ln(#n); exp(k); pow(#n, 2); sign(#n)
                    CAST(#n AS BIGINT); CAST(#n AS FLOAT); CAST(#n AS DOUBLE); CAST(#n AS DECIMAL(9,3)); TRY_CAST(#n AS DECIMAL(30,1)); CAST(x AS DOUBLE)
                    TRY_CAST(x AS DECIMAL(5,0)); TRY_CAST(x AS BIGINT); CAST(ts AS BIGINT); CAST(ts AS DOUBLE); coalesce(#n, #n); coalesce(#n, #c); nullif(#n, #n)
                    CASE WHEN #b THEN #n WHEN #b THEN #c END; CASE #i WHEN 1 THEN #n ELSE #n END; if(k = 0, 0, #n / k); greatest(#n, #n); least(#n, #n, #c)
                    nanvl(#n, #n); nvl2(#s, #n, #n); unix_timestamp(#t); unix_millis(ts); months_between(#t, #t); extract(SECOND FROM ts); crc32(#s)""",
            "s", """
                    s; u; x
                    lower(#s); upper(#s); initcap(#s); substring(#s, k); substring(#s, k, #i); substr(#s, 1, 2); left(#s, k); right(#s, k); #s || #s
                    concat(#i, '-', s); concat_ws('|', #s, #s); trim(#s); ltrim(#s); rtrim(#s); trim('a/', #s); lpad(#s, k, 'xé'); rpad(#s, 6); repeat(#s, k)
                    reverse(#s); replace(#s, 'a', #s); translate(#s, 'ab😀', 'x日'); split_part(#s, ' ', k); substring_index(#s, '-', k); chr(#i)
                    regexp_replace(#s, '[a-e]+', '<$0>'); regexp_extract(#s, '(a|b)(.)', 2); md5(#s); sha2(#s, 256); hex(#s); hex(#i); hex(substring(bin, k, 3))
                    CAST(#n AS STRING); CAST(#t AS STRING); CAST(#b AS STRING); CAST(array(#i, #i) AS STRING); CAST(split(#s, '') AS STRING)
                    date_format(#t, 'yyyy-MM-dd-HH'); date_format(#t, 'EEE d MMM yy h:mm:ss.SSS a'); from_unixtime(#i); coalesce(#s, #s); if(#b, #s, 'no')""",
            "t", """
                    dt; ts; ntz
                    date(#t); to_date(x); TRY_CAST(x AS DATE); TRY_CAST(x AS TIMESTAMP); TRY_CAST(x AS TIMESTAMP_NTZ); CAST(#t AS TIMESTAMP); CAST(#t AS TIMESTAMP_NTZ)
                    CAST(#i AS TIMESTAMP); CAST(p AS TIMESTAMP); date_trunc('hour', #t); date_trunc('week', #t); date_trunc('QUARTER', #t); trunc(#t, 'MM'); trunc(#t, 'year')
                    #t + INTERVAL 1 MONTH; #t - INTERVAL 3 DAYS; #t + INTERVAL '1 02:30' DAY TO MINUTE; #t - INTERVAL '90' MINUTE; #t + INTERVAL '1 year 2 months'
                    dt + k; date_sub(#t, k); add_months(#t, k); last_day(#t); make_date(2024, k, 30); timestamp_millis(#i); to_date(x, 'yyyy-MM-dd')
                    try_to_timestamp(x, 'yyyy-M'); from_utc_timestamp(ts, '+05:30'); coalesce(#t, #t); greatest(#t, #t)
                    timestampadd(MONTH, k, #t); dateadd(minute, k, #t)""");

    /** Forms that random operands seldom reach, and calls that both engines must refuse. */
    private static final String EDGE_CASES = """
            3 = k; 3 <= k; 3 >= k; 'b' >= s; -128Y - y; 9223372036854775807L + k; -9223372036854775807L - k; l * 4294967296L; -(k - 2147483645)
            INTERVAL 1 DAY + ts; '2024-01-31' + INTERVAL 1 HOUR; ts + INTERVAL 292000 YEARS; timestamp_seconds(l); timestamp_millis(d); date_add(dt, l)
            array(date_part('qtr', dt), date_part('mons', ts), date_part('d', ntz), date_part('dow', dt), date_part('hr', ts), date_part('min', ntz))
            trunc(dt, 'YY'); trunc(dt, 'hour'); date_trunc('none', ts); date_format(ts, NULL); to_date(x, NULL); date_format(ts, 'YYYY-ww')
            to_date('2024-366', 'yyyy-DDD'); try_to_timestamp('2023-366', 'yyyy-DDD'); to_timestamp('07:05:09.12', 'HH:mm:ss.SSSSSS')
            to_timestamp_ntz('2024 +01', 'yyyy X'); to_timestamp('12 AM', 'hh a'); date_format(ts, 'D Q E F k K G'); date_format(ts, 'XXX Z VV')
            log(d); log(k, 8); round(h, -2); round(y, -2); round(d, NULL); round(p, NULL); d & 1; d div 2; sha2(s, 0); sha2(s, 1)
            replace(s, '', 'a'); s LIKE 'a' ESCAPE 'ab'; regexp_extract(s, '(.)', 2); regexp_extract('b', '(a)', 2); regexp_extract('a', '(a)', -1)
            regexp_replace(s, '.', '$1'); 'a1' RLIKE u; split('', ''); split(s, '', 2); locate('', s, 99); lpad(s, -1); concat_ws(NULL, s)
            named_struct('a', k)['a']; array(named_struct('a', k), NULL).a; map('a', k).a; map(k, 1, 2, 2); map(s, 1); map(1); map_keys(s); size(s); k[0]
            coalesce(named_struct('a', k), named_struct('b', k)); coalesce(map(1, y), map(2L, 1.5)); array_contains(s, 'a')
            variant_get(parse_json('[1]'), if(b, '$[0]', 'x'), 'int'); nvl2(NULL, k, l); k IN (NULL); NULL + k""";

    private static Batch rows;

    @BeforeAll
    static void giveSparkTheRows() {
        RandomData data = new RandomData(1);
        Random random = data.random();
        Object[][] values = new Object[ROWS][SCHEMA.length()];
        List<String> tuples = new ArrayList<>();
        for (int row = 0; row < ROWS; row++) {
            List<String> cells = new ArrayList<>(List.of("" + row));
            for (int column = 0; column < SCHEMA.length(); column++) {
                StructField field = SCHEMA.at(column);
                Object value = switch (field.getName()) {
                    case "k" -> random.nextInt(-3, 5);
                    case "x" -> CONVERTIBLE_TEXT.get(row % CONVERTIBLE_TEXT.size());
                    default -> data.value(field.getDataType());
                };
                values[row][column] = random.nextInt(10) == 0 ? null : value;
                cells.add(Sql.text(Expressions.literal(values[row][column]).cast(field.getDataType())));
            }
            tuples.add("(" + String.join(", ", cells) + ")");
        }
        rows = Rows.batch(SCHEMA, values);
        String table =
                "VALUES " + String.join(", ", tuples) + " AS t(id, " + String.join(", ", SCHEMA.fieldNames()) + ")";
        // A view that keeps its plan, not its text, is not parsed again for each query.
        Spark.sql("SET spark.sql.legacy.storeAnalyzedPlanForView = true");
        Spark.sql("CREATE TEMPORARY VIEW expression_rows AS SELECT * FROM " + table);
        Spark.sql("RESET spark.sql.legacy.storeAnalyzedPlanForView");
    }

    @Test
    void everyFormAgreesOnColumnsAndOnRandomOperands() {
        Random random = new Random(1);
        List<String> differences = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            for (String kind : new TreeSet<>(FORMS.keySet())) {
                for (String form : FORMS.get(kind).split("; |\n", -1)) {
                    compare(fill(form, round % 2, random), differences);
                }
            }
        }
        assertThat(String.join("\n", differences)).isEmpty();
    }

    @Test
    void edgeCasesAgree() {
        List<String> differences = new ArrayList<>();
        for (String sql : EDGE_CASES.split("; |\n", -1)) {
            compare(sql, differences);
        }
        assertThat(String.join("\n", differences)).isEmpty();
    }

    private static String fill(String form, int depth, Random random) {
        return HOLE.matcher(form).replaceAll(hole -> {
            String forms = FORMS.get(hole.group(1));
            List<String> choices =
                    List.of((depth == 0 ? forms.lines().findFirst().orElseThrow() : forms).split("; |\n"));
            return Matcher.quoteReplacement(
                    "(" + fill(choices.get(random.nextInt(choices.size())), depth - 1, random) + ")");
        });
    }

    private static void compare(String sql, List<String> differences) {
        Expression expression = Sql.expression(sql);
        Evaluator evaluator;
        try {
            evaluator = Evaluator.bind(expression, SCHEMA);
        } catch (SiltException e) {
            if (!failsInSpark(sql, "true")) {
                differences.add(sql + ": only Silt refuses it: " + e.getMessage());
            }
            return;
        }
        int[] good =
                IntStream.range(0, ROWS).filter(row -> !fails(evaluator, row)).toArray();
        String filter =
                Sql.text(Expressions.column("id").in(Arrays.stream(good).boxed().toList()));
        List<Object> values = Rows.of(evaluator.evaluate(Gather.rows(rows, good, 0, good.length)));
        try {
            Spark.Result expected =
                    Spark.sql("SELECT " + sql + ", " + Sql.text(expression) + " FROM expression_rows WHERE " + filter);
            if (!expected.types().equals(Collections.nCopies(2, TypeNames.sql(evaluator.type())))) {
                differences.add(sql + ": " + evaluator.type() + ", not " + expected.types());
            }
            IntStream.range(0, good.length)
                    .filter(i -> !expected.values().get(i).equals(Collections.nCopies(2, values.get(i))))
                    .limit(1)
                    .forEach(i -> differences.add(sql + ": " + values.get(i) + ", not "
                            + expected.values().get(i) + " for " + inputs(evaluator, good[i])));
        } catch (PeerException e) {
            differences.add(sql + ": only Spark fails: "
                    + e.getMessage().lines().findFirst().orElse(""));
        }
        int[] bad = IntStream.range(0, ROWS)
                .filter(row -> Arrays.binarySearch(good, row) < 0)
                .toArray();
        int chosen = bad.length == 0 ? -1 : bad[Math.floorMod(sql.hashCode(), bad.length)];
        if (chosen >= 0 && !failsInSpark(sql, "id = " + chosen)) {
            differences.add(sql + ": only Silt fails for " + inputs(evaluator, chosen));
        }
    }

    private static List<String> inputs(Evaluator evaluator, int row) {
        return evaluator.columns().stream()
                .map(column -> column + "=" + column.in(rows).get(row))
                .toList();
    }

    private static boolean fails(Evaluator evaluator, int row) {
        try {
            evaluator.evaluate(Gather.range(rows, row, row + 1));
            return false;
        } catch (EvaluationException e) {
            return true;
        }
    }

    private static boolean failsInSpark(String sql, String filter) {
        try {
            Spark.sql("SELECT " + sql + " FROM expression_rows WHERE " + filter);
            return false;
        } catch (PeerException e) {
            return true;
        }
    }
}
