package dev.silt.table.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.Limits;
import dev.silt.columnar.SiltException;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchemaRulesTest {
    private static void assertRefused(StructType schema, String message, String... partitions) {
        assertThatThrownBy(() -> SchemaRules.validate(schema, List.of(partitions)))
                .isInstanceOf(SiltException.class)
                .hasMessageContaining(message);
    }

    @Test
    void schemasThatNoEngineCouldReadAreRefused() {
        StructType twins = new StructType().add("id", LongType.LONG).add("ID", LongType.LONG);
        assertRefused(new StructType().add("s", new ArrayType(twins, true)), "\"s.id\" and \"s.ID\"");
        assertRefused(new StructType(), "at least one column");
        assertRefused(new StructType().add("s", new StructType()), "no fields");
        assertRefused(new StructType().add("", LongType.LONG), "has no name");
        assertRefused(new StructType().add("m", new MapType(VariantType.VARIANT, LongType.LONG, true)), "are variants");
    }

    @Test
    void schemasPastTheLimitsAreRefused() {
        DataType deep = LongType.LONG;
        for (int i = 0; i <= Limits.NESTING_DEPTH; i++) {
            deep = new StructType().add("s", deep);
        }
        assertRefused(new StructType().add("c", deep), "limit of 60 levels");
        assertRefused(
                new StructType(IntStream.rangeClosed(0, Limits.COLUMNS)
                        .mapToObj(i -> new StructField("c" + i, LongType.LONG, true))
                        .toList()),
                "limit of 10000 columns");
    }

    @Test
    void partitionColumnsAreDistinctFlatAndNotAll() {
        StructType schema = Sql.schema("a INT, b ARRAY<INT>");
        assertRefused(schema, "no column \"c\"", "c");
        assertRefused(schema, "cannot be partitioned", "b");
        assertRefused(schema, "named twice", "a", "A");
        assertRefused(Sql.schema("a INT"), "not a partition column", "a");
    }

    @Test
    void aFormulaUsesPlainColumnsAndGivesItsColumnsType() {
        StructType schema = Sql.schema("ts TIMESTAMP, dt STRING");
        assertRefused(GeneratedColumns.define(schema, "dt", Sql.expression("date(ts)")), "gives a DATE");
        assertRefused(GeneratedColumns.define(schema, "dt", Sql.expression("dt")), "not generated");
    }

    @Test
    void evolutionAddsNullableColumnsAtAnyDepthAndKeepsTheRest() {
        StructType table = Sql.schema(
                "id INT NOT NULL COMMENT 'key', l ARRAY<STRUCT<a: INT>> COMMENT 'list', m MAP<STRING, STRUCT<a: INT>>");
        StructType input = Sql.schema(
                "n INT NOT NULL, ID BIGINT, L ARRAY<STRUCT<b: INT, A: INT>>, m MAP<STRING, STRUCT<c: DATE>>");

        StructType merged = SchemaEvolution.merge(table, input);

        assertThat(merged)
                .isEqualTo(Sql.schema("id INT NOT NULL COMMENT 'key', l ARRAY<STRUCT<a: INT, b: INT>> COMMENT 'list',"
                        + " m MAP<STRING, STRUCT<a: INT, c: DATE>>, n INT"));
        assertThat(SchemaEvolution.merge(merged, input)).isSameAs(merged);
    }
}
