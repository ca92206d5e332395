package dev.silt.columnar.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.io.LocalInputFile;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetInputTest {
    // What PyArrow puts in the footer for one column "d" of durations, by their unit.
    private static final Map<String, String> ARROW_DURATION = Map.of(
            "s",
                    "/////3AAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAEAAAAUAAAAEAAUAAgABgAHAAwA"
                            + "AAAQABAAAAAAAAESEAAAABgAAAAEAAAAAAAAAAEAAABkAAYACAAGAAYAAAAAAAAA",
            "ms",
                    "/////3AAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAEAAAAUAAAAEAAUAAgABgAHAAwA"
                            + "AAAQABAAAAAAAAESEAAAABgAAAAEAAAAAAAAAAEAAABkAAAABAAEAAQAAAAAAAAA",
            "us",
                    "/////3AAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAEAAAAUAAAAEAAUAAgABgAHAAwA"
                            + "AAAQABAAAAAAAAESEAAAABgAAAAEAAAAAAAAAAEAAABkAAYACAAGAAYAAAAAAAIA",
            "ns",
                    "/////3AAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAEAAAAUAAAAEAAUAAgABgAHAAwA"
                            + "AAAQABAAAAAAAAESEAAAABgAAAAEAAAAAAAAAAEAAABkAAYACAAGAAYAAAAAAAMA");

    // The same for s: struct<n: int64, l: list<duration[ms]>>.
    private static final String ARROW_NESTED =
            "//////gAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAEAAAAEAAAAgP///wAAAQ0YAAAA"
                    + "HAAAAAQAAAACAAAAeAAAABAAAAABAAAAcwAAALD///+s////AAABDBQAAAAYAAAABAAAAAEAAAAQAAAAAQAAAGwAAADY////"
                    + "1P///wAAARIQAAAAHAAAAAQAAAAAAAAABAAAAGl0ZW0AAAAABAAEAAQAAAAQABQACAAGAAcADAAAABAAEAAAAAAAAQIQAAAA"
                    + "HAAAAAQAAAAAAAAAAQAAAG4AAAAIAAwACAAHAAgAAAAAAAABQAAAAA==";

    private static final long TWO_DAYS_IN_MICROS = 172_800_000_000L;

    private final List<Path> files = new ArrayList<>();

    @TempDir
    Path folder;

    @Test
    void columnsAreJoinedByNameAndTakeTheWidestType() throws IOException {
        add("required int32 a;", row -> row.add(0, 1));
        add(
                "required boolean b; required int64 A;",
                row -> row.append("b", true).append("A", 2L));

        assertThat(column("a", null)).containsExactly(1L, 2L);
        assertThat(column("b", null)).containsExactly(null, true);
    }

    @Test
    void filesThatDisagreeAreRefusedWithoutATable() throws IOException {
        add("required int32 a;", row -> row.add(0, 1));
        add("required binary a (STRING);", row -> row.add(0, "x"));

        assertThatThrownBy(() -> column("a", null))
                .hasMessageStartingWith(
                        files.get(1) + ", column \"a\": its type is STRING, but in an earlier file it is INT.");
    }

    @Test
    void aColumnWithNoTypeIsTextOrTakesTheTypeOfTheTableOrOfAnotherFile() throws IOException {
        add("optional int32 v (UNKNOWN);", row -> {});
        assertThat(type(null).at(0).getDataType()).isEqualTo(StringType.STRING);
        assertThat(type(table("v", DateType.DATE)).at(0).getDataType()).isEqualTo(DateType.DATE);

        add("optional group v { optional double x; }", row -> row.addGroup(0).add(0, 1.5));
        assertThat(column("v", null)).containsExactly(null, Map.of("x", 1.5));
    }

    @Test
    void elementsWithNoTypeKeepTheLengthsOfTheirLists() throws IOException {
        String list = "optional group v (LIST) { repeated group list { optional %s; } }";
        add(list.formatted("int32 element (UNKNOWN)"), row -> row.addGroup(0).addGroup(0));
        add(list.formatted("int32 element (UNKNOWN)"), row -> row.addGroup(0));
        assertThat(type(null).at(0).getDataType()).isEqualTo(new ArrayType(StringType.STRING, true));

        add(list.formatted("int64 element"), row -> row.addGroup(0).addGroup(0).add(0, 7L));
        assertThat(column("v", null)).containsExactly(Collections.singletonList(null), List.of(), List.of(7L));
    }

    @Test
    void eachFileIsFittedToTheTable() throws IOException {
        add("optional int64 v;", row -> row.add(0, Long.MAX_VALUE - 1));
        add("optional double v;", row -> row.add(0, 8.0));
        add("optional binary v (STRING);", row -> {});
        assertThat(column("v", table("V", LongType.LONG))).containsExactly(Long.MAX_VALUE - 1, 8L, null);

        add("optional double v;", row -> row.add(0, 8.5));
        assertThatThrownBy(() -> column("v", table("v", LongType.LONG)))
                .isInstanceOf(BadRowException.class)
                .hasMessageStartingWith(files.get(3) + " row 1, column \"v\": 8.5");
    }

    @Test
    void valuesInsideMapsAreFittedToo() throws IOException {
        String map = "optional group m (MAP) { repeated group key_value { required int32 key; optional %s value; } }";
        add(
                map.formatted("int64"),
                row -> row.addGroup(0).addGroup(0).append("key", 1).append("value", 7L));
        add(
                map.formatted("double"),
                row -> row.addGroup(0).addGroup(0).append("key", 2).append("value", 8.0));

        assertThat(column("m", table("m", new MapType(IntegerType.INTEGER, LongType.LONG, true))))
                .containsExactly(Map.of(1, 7L), Map.of(2, 8L));
    }

    @Test
    void wholeNumbersAndFractionsMeetAsDoublesIfNoDigitIsLost() throws IOException {
        add("optional int64 v;", row -> row.add(0, 7L));
        add("optional double v;", row -> row.add(0, 8.5));
        assertThat(column("v", null)).containsExactly(7.0, 8.5);

        add("optional int64 v;", row -> row.add(0, (1L << 53) + 1));
        assertThatThrownBy(() -> column("v", null)).hasMessageContaining("9007199254740993 does not fit");
    }

    @Test
    void durationsOfEveryUnitBecomeMicroseconds() throws IOException {
        addDuration("s", 172_800);
        addDuration("ms", 172_800_000);
        addDuration("us", TWO_DAYS_IN_MICROS);
        addDuration("ns", TWO_DAYS_IN_MICROS * 1000);

        assertThat(column("d", null)).hasSize(4).containsOnly(TWO_DAYS_IN_MICROS);
    }

    @Test
    void nestedDurationsBecomeMicrosecondsAndTheirNeighboursStay() throws IOException {
        add(
                "optional group s { optional int64 n; repeated int64 l; }",
                Map.of("ARROW:schema", ARROW_NESTED),
                List.of(row -> row.addGroup(0).append("n", 3L).append("l", 3L)));

        assertThat(column("s", null)).containsExactly(Map.of("n", 3L, "l", List.of(3_000L)));
    }

    @Test
    void aFractionOfAMicrosecondNeedsADecimal() throws IOException {
        addDuration("ns", -1_500);

        assertThatThrownBy(() -> column("d", null)).hasMessageContaining("-1.500 does not fit a BIGINT. Declare");
        assertThat(column("d", table("d", new DecimalType(38, 3)))).containsExactly(new BigDecimal("-1.500"));
    }

    @Test
    void aDamagedArrowSchemaIsAnErrorSinceTheUnitsAreUnknown() throws IOException {
        add("optional int64 d;", Map.of("ARROW:schema", ARROW_NESTED.substring(0, 80)), List.of());

        assertThatThrownBy(() -> type(null)).hasMessageContaining("the Arrow schema in its footer cannot be read");
    }

    @Test
    void timesOfDayBecomeText() throws IOException {
        add("optional int32 t (TIME(MILLIS,true));", row -> row.add(0, 34_200_000));
        add("optional int64 t (TIME(MICROS,false));", row -> row.add(0, 34_200_250_000L));
        add("optional int64 t (TIME(NANOS,false));", row -> row.add(0, 1L));
        add("optional int64 t (TIME(NANOS,false));", row -> {});

        assertThat(column("t", table("t", StringType.STRING)))
                .containsExactly("09:30:00", "09:30:00.25", "00:00:00.000000001", null)
                .isEqualTo(column("t", null));
    }

    @Test
    void aUuidIsSpelledOutForATextColumn() throws IOException {
        add("optional fixed_len_byte_array(16) u (UUID);", row -> row.add(0, Binary.fromString("0123456789abcdef")));

        assertThat(column("u", table("u", StringType.STRING))).containsExactly("30313233-3435-3637-3839-616263646566");
    }

    @Test
    void aNamedRangeIndexBecomesAColumn() throws IOException {
        addIndexed("\"n\\u00ba \\\"a\\\"\"", 10, 1, -3, 3);

        assertThat(column("nº \"a\"", null)).containsExactly(10L, 7L, 4L);
    }

    @Test
    void aRangeIndexWithNoNameOrOtherRowsOrAStoredTwinAddsNothing() throws IOException {
        addIndexed("null", 0, 2, 1, 2);
        addIndexed("\"id\"", 0, 9, 1, 2);
        addIndexed("\"V\"", 5, 7, 1, 2);

        assertThat(type(null).fieldNames()).containsExactly("v");
        assertThat(column("v", null)).hasSize(6).containsOnly(0);
    }

    @Test
    void whatMustBeRewrittenCannotJoinATableInPlace() throws IOException {
        addIndexed("\"id\"", 0, 1, 1, 1);
        addDuration("ns", 1_000);
        add("optional int32 v (UNKNOWN);", row -> {});

        for (Path path : files) {
            try (ParquetFile file = ParquetFile.open(new LocalInputFile(path))) {
                assertThatThrownBy(new InputFields(file)::requireUsableInPlace)
                        .isInstanceOf(UnsupportedFeatureException.class)
                        .hasMessageContainingAll(path + ", column", "ParquetInput.of");
            }
        }
    }

    private void addIndexed(String name, int start, int stop, int step, int rows) throws IOException {
        String range = "{\"kind\": \"range\", \"name\": " + name + ", \"start\": " + start + ", \"stop\": " + stop
                + ", \"step\": " + step + "}";
        add(
                "optional int32 v;",
                Map.of("pandas", "{\"index_columns\": [" + range + "], \"columns\": [{\"name\": \"v\"}]}"),
                Collections.nCopies(rows, row -> row.add(0, 0)));
    }

    private void addDuration(String unit, long count) throws IOException {
        add("optional int64 d;", Map.of("ARROW:schema", ARROW_DURATION.get(unit)), List.of(row -> row.add(0, count)));
    }

    private void add(String fields, Consumer<Group> row) throws IOException {
        add(fields, Map.of(), List.of(row));
    }

    private void add(String fields, Map<String, String> footer, List<Consumer<Group>> rows) throws IOException {
        files.add(ParquetJavaWriter.write(
                folder.resolve(files.size() + ".parquet"),
                fields,
                builder -> builder.withExtraMetaData(footer)
                        .withRowGroupRowCountLimit(2)
                        .withMinRowCountForPageSizeCheck(1),
                rows));
    }

    private static StructType table(String column, DataType type) {
        return new StructType().add(column, type);
    }

    private StructType type(StructType target) {
        try (BatchSource source = ParquetInput.of(files).open(target, Resources.defaults())) {
            return source.schema();
        }
    }

    private List<Object> column(String name, StructType target) {
        List<Object> values = new ArrayList<>();
        try (BatchSource source = ParquetInput.of(files).open(target, Resources.defaults())) {
            for (Batch batch = source.next(); batch != null; batch = source.next()) {
                assertThat(batch.schema()).isEqualTo(source.schema());
                for (int row = 0; row < batch.size(); row++) {
                    values.add(batch.column(name).get(row));
                }
            }
        }
        return values;
    }
}
