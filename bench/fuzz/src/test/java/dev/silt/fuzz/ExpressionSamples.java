package dev.silt.fuzz;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;

/** Expressions, which are parsed, printed and evaluated, and the other lists that the library reads as SQL. */
final class ExpressionSamples {
    static final List<String> WORDS =
            List.of(("NULL;0;-1;39;2147483647;-2147483648;9223372036854775807;-9223372036854775808"
                            + ";1e308;1e999;1e-999BD;1e2147483647BD;99999999999999999999999999999999999999;0.00000000000000000000000000000000000001"
                            + ";double('NaN');'';' ';'\\\\';'(';'$';'$9';'%';'\\uD800';'😀';X'FF';array();map();struct();array(NULL);?;*;``;true"
                            + ";DATE '+5000000-01-01';TIMESTAMP '-290000-01-01';timestamp_micros(9223372036854775807);date_from_unix_date(-2147483648)"
                            + ";INTERVAL 1 DAY;INTERVAL 178956970 YEARS;INTERVAL -106751991 DAYS;parse_json('null');CAST(NULL AS INT);CAST(NULL AS STRING)")
                    .split(";", -1));

    private static final StructType SCHEMA = Sql.schema("""
            b BOOLEAN, y TINYINT, i INT, l BIGINT, f FLOAT, d DOUBLE, p DECIMAL(7,2), w DECIMAL(38,10), s STRING, bin BINARY,
            dt DATE, ts TIMESTAMP, ntz TIMESTAMP_NTZ, a ARRAY<INT>, m MAP<STRING, DOUBLE>, r STRUCT<x: INT, z: ARRAY<STRING>>""");

    private static final Batch ROWS = new RandomData(1).batch(SCHEMA, 6);

    private static final String EXPRESSIONS = """
            i + l; p * w; w / p; l DIV y; d % f; -w; i & l | 3; s || 'a'; i <=> w; NOT b OR i > 1 AND s IS NULL; b IS NOT TRUE
            i BETWEEN 1 AND 2.5; (i, s) IN ((1, 'x'), (y, s)); w IN (1, 2.5, NULL); s LIKE '%a!_' ESCAPE '!'; s ILIKE ANY ('a%', s); s RLIKE '^a+'
            CASE i WHEN 1 THEN p ELSE f END; CASE WHEN b THEN a END; CAST(d AS DECIMAL(9,3)); TRY_CAST(s AS TIMESTAMP); r::STRING; ts::BIGINT
            CAST(a AS ARRAY<STRING>); TRY_CAST(m AS MAP<STRING, TINYINT>); CAST(r AS STRUCT<q: DOUBLE, z: ARRAY<BINARY>>); CAST(l AS TIMESTAMP)
            if(b, i, w); coalesce(r, r); nvl2(s, dt, ts); nullif(a, a); greatest(f, p); least(bin, bin); equal_null(r, r); r < r; dt - dt > INTERVAL 3 DAYS
            abs(l); pmod(w, p); round(w, 2); bround(d, -1); round(l, -3); floor(w); ceil(d); pow(d, 2); log(2, d); atan2(d, f); nanvl(f, d); try_add(i, i)
            lower(s); initcap(s); length(bin); substring(s, i, 2); left(s, y); right(s, 2); concat(s, i); concat_ws(s, s, i); trim(s); btrim(s, 'a')
            lpad(s, 5, s); rpad(s, y); repeat(s, 2); reverse(s); replace(s, 'a', s); translate(s, 'ab', 'c'); instr(s, 'a'); locate('a', s, i); split(s, 'a', 2)
            split_part(s, 'a', i); substring_index(s, 'a', i); chr(l); ascii(s); contains(bin, bin); regexp_extract(s, '(a)(.)', 2); regexp_replace(s, '(a)', '$1')
            hash(r, w); xxhash64(a, d); sha2(s, 256); md5(bin); hex(l); unhex(s); base64(bin); unbase64(s); uuid()
            from_json('{"x":[1],"t":"2024"}', 'x ARRAY<INT>, t DATE', map('dateFormat', 'yyyy')); from_json(to_json(m), 'MAP<STRING, DECIMAL(5,1)>')
            to_json(struct(r, ts, w), map('timestampFormat', 'yyyy HH')); get_json_object('{"a":[{"b":1}]}', '$.a[*].b'); get_json_object(to_json(r), '$.z[0]')
            parse_json('{"a":[1.5]}'):a[0]::INT; try_variant_get(to_variant_object(r), '$.z', 'ARRAY<DATE>'); is_variant_null(try_parse_json(s)); CAST(w AS VARIANT)::TIMESTAMP
            year(dt); weekofyear(ts); EXTRACT(SECOND FROM ntz); date_part('doy', dt); trunc(dt, 'MM'); date_trunc('week', ts); last_day(dt); date_format(ts, 'EEE d MMM yy h:mm.SSS a')
            to_date(s, 'yyyy-MM-dd'); try_to_timestamp('2024 +01', 'yyyy X'); to_timestamp_ntz(s); make_date(i, y, 1); from_utc_timestamp(ts, 'Europe/Paris'); to_utc_timestamp(ts, s)
            date_add(dt, i); datediff(dt, ts); add_months(dt, i); months_between(ts, dt); timestampadd(MONTH, i, ts); timestampdiff(HOUR, ts, ntz); dt + y
            ts + INTERVAL '1 02:30' DAY TO MINUTE; dt - INTERVAL '1 year 2 months'; unix_timestamp(dt); from_unixtime(l, 'yyyy'); unix_millis(ts); timestamp_seconds(d); timestamp_millis(l)
            a[i]; m['a']; r.z[0]; array(i, w); map(s, a); named_struct('a', i); element_at(a, i); try_element_at(m, s); get(a, y); size(m); array_contains(a, l); map_keys(m)""";

    private ExpressionSamples() {}

    static List<Sample> all() {
        List<Sample> samples = new ArrayList<>();
        for (String text : EXPRESSIONS.split("; |\n", -1)) {
            samples.add(Sample.ofText(text, text, ExpressionSamples::evaluate));
        }
        samples.add(Sample.ofText("schema", """
                id BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 1 INCREMENT BY 2), p DECIMAL(9,2) NOT NULL DEFAULT 1.5 COMMENT 'a',
                c VARCHAR(3), s STRUCT<x: MAP<STRING, ARRAY<CHAR(2)>>>, d DATE GENERATED ALWAYS AS (date(c))""", Sql::schema));
        samples.add(Sample.ofText("sort order", "a, `b c`.d DESC NULLS FIRST", Sql::sortKeys));
        samples.add(Sample.ofText("assignments", "a, d = date(ts)", Sql::formulas));
        return samples;
    }

    private static void evaluate(String text) {
        Expression expression = Sql.expression(text);
        Evaluator evaluator = Evaluator.bind(expression, SCHEMA);
        // Constraints and generated columns are stored as printed text.
        String printed = Sql.text(expression);
        if (!Oracle.accepts(() -> Evaluator.bind(Sql.expression(printed), SCHEMA))) {
            throw new AssertionError(text + " is printed as " + printed + ", which is refused");
        }
        // One row that fails would hide the others.
        if (!Oracle.accepts(() -> Rows.of(evaluator.evaluate(ROWS)))) {
            for (int row = 0; row < ROWS.size(); row++) {
                Batch one = Gather.range(ROWS, row, row + 1);
                Oracle.accepts(() -> Rows.of(evaluator.evaluate(one)));
            }
        }
    }
}
