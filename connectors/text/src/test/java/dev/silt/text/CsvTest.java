package dev.silt.text;

import static dev.silt.text.Texts.csv;
import static dev.silt.text.Texts.input;
import static dev.silt.text.Texts.read;
import static dev.silt.text.Texts.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.SiltException;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "name,weight\n,kg\n",
                "name,weight\n-,kg\n",
                "name,weight\ntext,[kg]\n",
                "Details,Values\nname,weight\n"
            })
    void aRowOfUnitsOverOneColumnIsRefused(String top) {
        assertThatThrownBy(() -> csv(top + "a,1.5\nb,2\n"))
                .hasMessageStartingWith("a.csv line 2: the row has words above");
    }

    @Test
    void aWordAmongNumbersIsDataInALaterRowOrUnderTheTablesOwnHeader() {
        assertThat(csv("name,age\nbob,3\nann,unknown\ncy,4\n").rows()).hasSize(3);
        StructType target = new StructType().add("1", StringType.STRING).add("2", StringType.STRING);
        assertThat(Texts.read(Texts.input("a.csv", "1,2\nx,y\n3,4\n5,6\n"), target)
                        .rows())
                .containsExactly("[x, y]", "[3, 4]", "[5, 6]");
    }

    @Test
    void aCarriageReturnInsideQuotesLosesNoRow() {
        assertThat(csv("s\n\"a\rb\"\nc\n").rows()).containsExactly("[a\rb]", "[c]");
    }

    private static final Texts.Table CLEAN = table(
            "id: BIGINT, name: STRING, price: DOUBLE, day: DATE",
            "[1, Ann, 1234.5, 2024-01-31]",
            "[2, Bo, null, 2024-02-01]");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name,price,day\n1,Ann,1234.5,2024-01-31\n2,Bo,,2024-02-01",
                "\uFEFFid,name,price,day\r\n1,Ann,1234.5,2024-01-31\r\n2,Bo,NA,2024-02-01\r\n",
                "id,name,price,day\r1,Ann,1234.5,2024-01-31\r2,Bo,#N/A,2024-02-01\r",
                "id;name;price;day\n1;Ann;1.234,50;31.01.2024\n2;Bo;;01.02.2024\n",
                "sep=;\nid;name;price;day;\n1;Ann;1234,5;2024/1/31;\n2;Bo;-;2024/2/1;\n",
                "id\tname\tprice\tday\n1\tAnn\t1,234.50\t1/31/24\n2\tBo\tnull\t2/1/24\n",
                "Sales,,,\n,,,\nid,name,price,day\n1,Ann,1234.5,31 Jan 2024\n,,,\n\n2,Bo,,\"February 1, 2024\"\n,,,\n",
                "Sales, January\n\n id ,name,price,day \n1,Ann, 1234.5 ,2024-01-31\n2,Bo,,2024-02-01\n",
                "id, name, price, day\n1, \"Ann\", 1.2345e3, 2024-01-31\n2, Bo, , 2024-02-01\n",
                "\"id\",\"name\",\"price\",\"day\"\n\"1\",\"Ann\",\"1234.5\",\"2024-01-31\"\n\"2\",\"Bo\",\"\",\"2024-02-01\"\n"
            })
    void filesAsPeopleSaveThemGiveTheCleanTable(String text) {
        assertThat(csv(text)).isEqualTo(CLEAN);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | -2 | BIGINT | 1 | -2
            1 | 2.5 | DOUBLE | 1.0 | 2.5
            007 | 1 | STRING | 007 | 1
            12345678901234567890 | 1 | STRING | 12345678901234567890 | 1
            9223372036854775807 | -9223372036854775808 | BIGINT | 9223372036854775807 | -9223372036854775808
            9223372036854775808 | 1 | STRING | 9223372036854775808 | 1
            9007199254740993 | 0.5 | STRING | 9007199254740993 | 0.5
            123456789012345.68 | 1 | STRING | 123456789012345.68 | 1
            10.357019999999999 | 0.1000000000000000000 | DOUBLE | 10.357019999999999 | 0.1
            1e999 | 1e-999 | STRING | 1e999 | 1e-999
            +4915112345678 | 1 | STRING | +4915112345678 | 1
            (1.50) | 2.5- | DOUBLE | -1.5 | -2.5
            (1) | 2 | STRING | (1) | 2
            １２．５ | 1 | DOUBLE | 12.5 | 1.0
            NA | 3 | BIGINT | null | 3
            NA | ZA | STRING | NA | ZA
            NaN | 3 | DOUBLE | NaN | 3.0
            TRUE | false | BOOLEAN | true | false
            true | 1 | STRING | true | 1
            2024-01-31 | 2024-01-31 09:30+01:00 | TIMESTAMP | 2024-01-31T00:00:00Z | 2024-01-31T08:30:00Z
            2024-01-31 09:30:00 | 1/31/2024 2:05 PM | TIMESTAMP | 2024-01-31T09:30:00Z | 2024-01-31T14:05:00Z
            2024-02-30 | 2024-02-01 | STRING | 2024-02-30 | 2024-02-01
            2024-01-31T09:30:00.123456789Z | NA | STRING | 2024-01-31T09:30:00.123456789Z | NA
            1.2.10 | 1.2.11 | STRING | 1.2.10 | 1.2.11
            01/02/2024 | soon | STRING | 01/02/2024 | soon
            """)
    void inferenceNeverDamagesAValue(String first, String second, String type, String firstRead, String secondRead) {
        assertThat(csv("v\n" + first + "\n" + second + "\n"))
                .isEqualTo(table("v: " + type, "[" + firstRead + "]", "[" + secondRead + "]"));
    }

    @Test
    void quotesHoldDelimitersAndLineBreaksAndInchMarksAreText() {
        assertThat(csv("a,b\n\"x,\"\"y\"\"\nz\",5\" nail\n\"\",\n"))
                .isEqualTo(table("a: STRING, b: STRING", "[x,\"y\"\nz, 5\" nail]", "[, null]"));
    }

    @Test
    void aRowThatNamesGroupsOfColumnsIsSkipped() {
        assertThat(csv("Who,,Size,\nid,name,kg,cm\n1,a,2,3\n4,b,5,6\n").schema())
                .isEqualTo("id: BIGINT, name: STRING, kg: BIGINT, cm: BIGINT");
    }

    @Test
    void everyCharacterSurvives() {
        int[] all = IntStream.rangeClosed('0', Character.MAX_CODE_POINT)
                .filter(c -> Character.getType(c) != Character.SURROGATE)
                .toArray();
        String text = new String(all, 0, all.length);
        assertThat(csv("v\n\"" + text + "\"\n")
                        .rows()
                        .get(0)
                        .codePoints()
                        .skip(1)
                        .limit(all.length)
                        .toArray())
                .isEqualTo(all);
    }

    @Test
    void shortRowsAreRefusedUnlessTheyAreToBeFilledWithNull() {
        String text = "day;north;south\n2012-01-15;54;\n2012-01-16;168\n2012-01-17;1;2\n";

        assertThatThrownBy(() -> csv(text)).hasMessageContainingAll("line 3", "fillShortRows(");
        assertThat(read(input("a.csv", text).fillShortRows(true), null).rows())
                .containsExactly("[2012-01-15, 54, null]", "[2012-01-16, 168, null]", "[2012-01-17, 1, 2]");
    }

    @Test
    void anUnnamedColumnWithValuesIsKept() {
        assertThat(csv(",v\n0,x\n")).isEqualTo(table("_c0: BIGINT, v: STRING", "[0, x]"));
    }

    @Test
    void theTableDecidesNamesAndTypesAndOnlyOtherColumnsAreInferred() {
        StructType target = new StructType()
                .add("Id", IntegerType.INTEGER)
                .add("zip", StringType.STRING)
                .add("price", new DecimalType(6, 2))
                .add("ok", BooleanType.BOOLEAN)
                .add("absent", LongType.LONG);
        assertThat(read(input("a.csv", "ZIP, id ,price,ok,more\n123,007,1.5,yes,2\n"), target))
                .isEqualTo(table(
                        "zip: STRING, Id: INT, price: DECIMAL(6,2), ok: BOOLEAN, more: BIGINT",
                        "[123, 7, 1.50, true, 2]"));
    }

    @Test
    void optionsSettleWhatIsAmbiguous() {
        String text = "d;n\n01/02/2024;1.234\n";
        assertThat(read(input("a.csv", text).dateOrder(DateOrder.DMY).decimalMark(DecimalMark.COMMA), null)
                        .rows())
                .containsExactly("[2024-02-01, 1234]");
        assertThat(read(input("a.csv", text).dateOrder(DateOrder.MDY).decimalMark(DecimalMark.POINT), null)
                        .rows())
                .containsExactly("[2024-01-02, 1.234]");
        assertThat(read(input("a.csv", "x\n1:2\n").delimiter(':').skipLines(1).header(List.of("a", "b")), null))
                .isEqualTo(table("a: BIGINT, b: BIGINT", "[1, 2]"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a,b~1,2~3~4,5 | a.csv line 3: the row has 1 field, but the header has 2.
            a,b~x,y,z~u,v,w | a.csv line 2: the row has 3 fields, but the header has 2.
            a,b~"x~y",1~1,2,3~1,2 | a.csv line 4: the row has 3 fields
            name~Smith, John~Doe, Jane | a.csv line 2: the row has 2 fields
            a,b~1,"open~2,3 | a.csv line 2: the quote that opens "open" is not closed
            a,b~1,"x"y | a.csv line 2: the quote that opens
            a,A~1,2 | a.csv line 1, column "A": the header has this name twice.
            a,b~kg,cm~1,2~3,4 | a.csv line 2: the row has words above columns of numbers
            id,n~1,5~2,6~Total,99 | a.csv line 4, column "id": "Total" marks a row of totals
            1,2~3,4 | a.csv line 1: the first row holds only numbers and dates
            d~01/02/2024 | a.csv line 2, column "d": "01/02/2024" could have the day or the month first.
            a,n~x,"1,234" | a.csv line 2, column "n": "1,234" depends on the decimal mark.
            a;n~x;1.234 | a.csv line 2, column "n": "1.234" depends on the decimal mark.
            ~ | a.csv is empty
            """)
    void badInputNamesItsPlaceAndCause(String text, String message) {
        assertThatThrownBy(() -> csv(text.replace('~', '\n')))
                .isInstanceOf(SiltException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void aValueThatTheTableCannotHoldIsRefused() {
        Map<DataType, String> cases = Map.of(
                DoubleType.DOUBLE,
                "21,5 C|is not a DOUBLE",
                IntegerType.INTEGER,
                "2147483648|does not fit an INT",
                LongType.LONG,
                "1.5|does not fit a BIGINT",
                FloatType.FLOAT,
                "1e60|does not fit a FLOAT",
                new DecimalType(5, 2),
                "1.234|does not fit a DECIMAL(5,2)",
                DateType.DATE,
                "2024-01-31 09:30|does not fit a DATE",
                TimestampNTZType.TIMESTAMP_NTZ,
                "2024-01-31T09:30+02:00|does not fit a TIMESTAMP_NTZ",
                new ArrayType(LongType.LONG, true),
                "5|is not an ARRAY<BIGINT>");
        cases.forEach((type, text) -> {
            String[] parts = text.split("\\|", -1);
            assertThatThrownBy(
                            () -> read(input("a.csv", "v\n\n\"" + parts[0] + "\"\n"), new StructType().add("v", type)))
                    .isInstanceOf(BadRowException.class)
                    .hasMessage("a.csv line 3, column \"v\": \"" + parts[0] + "\" " + parts[1] + ".");
        });
    }
}
