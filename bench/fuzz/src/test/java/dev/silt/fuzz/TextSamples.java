package dev.silt.fuzz;

import dev.silt.columnar.variant.Variant;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.sql.Sql;
import dev.silt.text.BothParsers;
import dev.silt.text.JsonMessages;
import dev.silt.text.TextInput;
import io.delta.kernel.types.StructType;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** CSV and JSON, read with inferred types, into a table's types, and by both the byte parser and the library. */
final class TextSamples {
    static final List<String> WORDS =
            List.of(("null [] {} [[]] \"\" -0 1e999 1e-999 1e2147483648 0e-2147483647 NaN -Infinity"
                            + " 9223372036854775808 -9223372036854775808 0.000000000000000000000000000000000000001 01 1. .5 +1"
                            + " 123456789012345678901234567890123456789 \"\\ud800\" \"\\u0000\" \"0000-00-00\" \"+999999999-12-31\""
                            + " \"2024-02-30\" 99/99/99 24:00 1,234.5 1.234,5 50% $5 (5) Total \r \r\n \uFEFF é 😀 \\N")
                    .split(" ", -1));

    private static final StructType TABLE = Sql.schema("""
            id INT, name STRING, price DECIMAL(9,2), wide DECIMAL(38,10), at TIMESTAMP, day DATE, ok BOOLEAN, f FLOAT, bin BINARY,
            s STRUCT<x: BIGINT, y: ARRAY<DOUBLE>>, m MAP<INT, STRING>, v VARIANT""");

    private TextSamples() {}

    static List<Sample> csv() {
        List<Sample> samples = new ArrayList<>();
        for (String text : List.of(
                "id,name,price,at\n1,\"A, \"\"b\"\"\",1.5,2024-01-31 09:30\n2,c,NA,2024-02-01T00:00:00.5+01:00\n",
                "Title\n\nid; name; price; day\n1; \"x\"; 1.234,5; 31.01.2024\n2; y; 2,5; 1 Feb 2024\n",
                "id\twide\tok\tf\tat\r\n1\t1e3\ttrue\t-2.5\t1/31/24 9:30 PM\r\n2\t0.25\tFALSE\tNaN\t2/1/24 0:00\r\n",
                "s,m,v,bin\n\"{\"\"x\"\":1,\"\"y\"\":[2.5]}\",\"{\"\"1\"\":\"\"a\"\"}\",[1],AQ==\n")) {
            addReaders(samples, "a.csv", text);
        }
        String plain = "1,\"a,\"\"b\"\"\",é\n\"x\ny\",,\\N\r\n\"'=1\",5\" nail,-2.5\n";
        for (boolean fill : List.of(false, true)) {
            samples.add(sample(plain, bytes -> BothParsers.compareCsv(bytes, List.of("a", "b", "c"), fill)));
        }
        return samples;
    }

    static List<Sample> json() {
        List<Sample> samples = new ArrayList<>();
        String object = "{\"id\":1,\"name\":\"a\\n\\u00e9\",\"s\":{\"x\":-2,\"y\":[1.5e3,null]},\"m\":{\"1\":\"b\"},"
                + "\"v\":{\"k\":[1,2.50,\"t\",true,{}],\"j\":12345678901234567890},\"wide\":0.1}";
        for (String text : List.of(
                object + "\n{\"id\":2,\"at\":\"2024-01-31T09:30:00Z\",\"ok\":false,\"f\":0.5,\"bin\":\"AQ==\"}\n",
                "[{\"id\":1,\"name\":[[1],[2.5]]},\n {\"price\":\"1.5\", \"day\":\"2024-01-31\", \"v\":\"text\"}]")) {
            addReaders(samples, "a.json", text);
            samples.add(sample(text, bytes -> BothParsers.compareJson(bytes, null)));
            samples.add(sample(text, bytes -> BothParsers.compareJson(bytes, TABLE)));
        }
        samples.add(sample(object, bytes -> {
            try (BatchSource rows =
                    JsonMessages.of(List.of(bytes), name -> true).open(TABLE, Oracle.resources())) {
                Oracle.drain(rows);
            }
        }));
        samples.add(Sample.ofText("variant", object, TextSamples::compareVariants));
        return samples;
    }

    /** The variants of a text file have a parser of their own, which must agree with {@link Variant#parse}. */
    private static void compareVariants(String json) {
        Variant expected = Variant.parse(json);
        byte[] row = ("{\"v\":" + json + "}").getBytes(StandardCharsets.UTF_8);
        try (BatchSource rows = JsonMessages.of(List.of(row), name -> true).open(TABLE, Oracle.resources())) {
            Object read = rows.next().column("v").get(0);
            if (!expected.toJson().equals(String.valueOf(read))) {
                throw new AssertionError(json + " is read as " + read + ", not " + expected);
            }
        }
    }

    private static void addReaders(List<Sample> samples, String file, String text) {
        for (StructType table : new StructType[] {null, TABLE}) {
            samples.add(sample(
                    text,
                    bytes -> TextInput.of(new ByteArrayInputStream(bytes), file)
                            .read(table, Oracle.resources(), rows -> {
                                Oracle.drain(rows);
                                return file;
                            })));
        }
    }

    private static Sample sample(String text, Consumer<byte[]> reader) {
        return new Sample(text, text.getBytes(StandardCharsets.UTF_8), reader);
    }
}
