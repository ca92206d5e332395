package dev.silt.table.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.model.DataFile;
import dev.silt.table.model.SchemaJson;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.sql.Sql;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilePrunerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            INT            | 1     | 5     | c > 5                  | false
            INT            | 1     | 5     | C IN (0, 6)            | false
            INT            | 1     | 5     | c IS NULL              | false
            INT            | 1     | 5     | c = 5                  | true
            INT            | "x"   | {}    | c = 9                  | true
            DOUBLE         | 1.0   | 1.0   | c > 5                  | true
            DOUBLE         | 1.0   | 1.0   | c < 1                  | false
            DOUBLE         | "NaN" | "NaN" | c < 1                  | true
            DOUBLE         | 1.0   | "Infinity" | c = 1e300         | true
            DOUBLE         | 1.0   | Infinity | c = 1e300           | true
            DOUBLE         | -0.0  | -0.0  | c = 0.0                | true
            FLOAT          | 0.1   | 0.1   | c = 0.1F               | true
            STRING         | "ab"  | "ab"  | c = 'abz'              | true
            STRING         | "ab"  | "ab\\ufffd" | c = 'ab😀'        | true
            STRING         | "ab"  | "ab\\ud83d" | c = 'ab😀'        | true
            STRING         | "ab"  | "ab"  | c > 'ad'               | false
            BINARY         | "x"   | "x"   | c = X'01'              | true
            DECIMAL(18,0)  | 1e18  | 1e18  | c = 999999999999999999 | true
            DECIMAL(38,0)  | 1     | 1.2345678901234567e19 | c = 12345678901234567890 | true
            DECIMAL(5,2)   | 1.5   | 2.25  | c > 2.250              | false
            DECIMAL(5,2)   | 1.5   | 2.25  | c > 2.249              | true
            DATE           | "2024-01-01" | "2024-01-31" | c > '2024-01-31' | false
            TIMESTAMP      | "2024-01-01T00:00:00.000Z" | "2024-01-01T00:00:00.000Z" | c = '2024-01-01 00:00:00.000902' | true
            TIMESTAMP      | "2024-01-01T00:00:00" | "2024-01-01T00:00:00" | c = '2024-01-01 00:00:00.001' | false
            TIMESTAMP      | "2024-01-01T00:00:00-08:00" | "2024-01-01T00:00:00-08:00" | c = '2024-01-01 08:00:00' | true
            TIMESTAMP_NTZ  | "2024-01-01" | "2024-01-02" | c = '2024-01-02 00:00:00' | true
            ARRAY<INT>     | null  | null  | c IS NULL              | true
            """)
    void anotherWritersStatisticsSkipOnlyFilesWithoutAMatch(
            String type, String min, String max, String filter, boolean kept) {
        assertThat(keeps(Sql.schema("c " + type), file("part-0.parquet", min, max), filter))
                .isEqualTo(kept);
    }

    @Test
    void siltsOwnMaximumHidesNoNaN() {
        assertThat(keeps(Sql.schema("c DOUBLE"), file("a=1/silt-0.parquet", "1.0", "1.0"), "c > 5"))
                .isFalse();
    }

    @Test
    void boundsFromBeforeAFloatWasWidenedStillHold() {
        StructType schema = SchemaJson.read("""
                {"type":"struct","fields":[{"name":"c","type":"double","nullable":true,
                 "metadata":{"delta.typeChanges":[{"fromType":"float","toType":"double"}]}}]}""");

        assertThat(keeps(schema, file("part-0.parquet", "0.1", "0.1"), "c = CAST(0.1F AS DOUBLE)"))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT", "STRING"})
    void anEmptyPartitionValueIsNull(String type) {
        TableMetadata metadata = TableMetadata.create(Sql.schema("c INT, p " + type), List.of("p"), Map.of(), 0);
        DataFile empty = DataFile.of("a", Map.of("p", ""), 1, 0, null);
        DataFile one = DataFile.of("b", Map.of("p", "1"), 1, 0, null);

        assertThat(plan(metadata, "p IS NULL", empty, one)).containsExactly(empty);
        assertThat(plan(metadata, "P IN ('1', '2')", empty, one)).containsExactly(one);
    }

    @Test
    void aFilterOnTheSourcePrunesAGeneratedPartition() {
        FieldMetadata formula = FieldMetadata.builder()
                .putString("delta.generationExpression", "CAST(ts AS DATE)")
                .build();
        StructType schema = Sql.schema("ts TIMESTAMP").add("dt", DateType.DATE, true, formula);
        TableMetadata metadata = TableMetadata.create(schema, List.of("dt"), Map.of(), 0);
        DataFile first = DataFile.of("a", Map.of("dt", "2024-01-01"), 1, 0, null);
        DataFile second = DataFile.of("b", Map.of("dt", "2024-01-02"), 1, 0, null);

        assertThat(plan(metadata, "ts > '2024-01-02 15:00:00'", first, second)).containsExactly(second);
        assertThat(plan(metadata, "ts > '2024-01-02 05:00:00'", first, second))
                .as("which is still the first in America")
                .containsExactly(first, second);
    }

    private static DataFile file(String path, String min, String max) {
        String statistics = "{\"numRecords\":2,\"minValues\":{\"c\":" + min + "},\"maxValues\":{\"c\":" + max
                + "},\"nullCount\":{\"c\":0}}";
        return DataFile.of(path, Map.of(), 1, 0, statistics);
    }

    private static boolean keeps(StructType schema, DataFile file, String filter) {
        return !plan(TableMetadata.create(schema, List.of(), Map.of(), 0), filter, file)
                .isEmpty();
    }

    private static List<DataFile> plan(TableMetadata metadata, String filter, DataFile... files) {
        return new TableScan(metadata, Storage.at("unused"), null, Sql.expression(filter))
                .plan(List.of(files))
                .files();
    }
}
