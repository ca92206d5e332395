package dev.silt.text;

import static dev.silt.text.Texts.input;
import static dev.silt.text.Texts.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.silt.columnar.compute.DateTimeText;
import dev.silt.columnar.compute.Days;
import dev.silt.columnar.compute.IsoTimes;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Values;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever the byte-level code takes, it reads as FastCSV, Jackson and the general readers do. */
class FastPathTest {
    private static final List<String> CSV_FIELDS = List.of(
            "",
            "",
            "1",
            "-2.5",
            "abc",
            "é東",
            " ",
            "\\N",
            "\\n",
            "5\" nail",
            "\"\"",
            "\"a,b\"",
            "\"a\nb\"",
            "\"a\r\nb\"",
            "\"a\"\"b\"",
            "\"\"\"\"",
            "\"'=1+1\"",
            "\"''@a's\"",
            "\"'tis\"",
            "\"\\N\"",
            "x".repeat(70),
            "\"" + "y,".repeat(40) + "\"");
    private static final List<String> JSON_VALUES = List.of(
            "0",
            "-0",
            "12",
            "-12.5",
            "1e3",
            "2.5E-2",
            "123456789012345678901",
            "null",
            "true",
            "false",
            "NaN",
            "\"\"",
            "\"é東\"",
            "\"7\"",
            "\"a\\n\\\"\\\\\\/\"",
            "\"\\u00e9\\ud83d\\ude00\"",
            "\"a longer string than a word\"");
    private static final List<String> KEYS = List.of(
            "a",
            "b",
            "s",
            "list",
            "\\u00e9",
            "a key that is longer than two words",
            "a key that is longer than 222 words");
    private static final List<String> DAMAGE = List.of(
            "\"", "\"\"", ",", "\n", "\r", "\r\n", " ", "\t", "{", "}", "[", "]", ":", "\\", "\\u", "-", "+", ".", "e",
            "0", "A", "\0", "");

    private final Random random = new Random(1);

    @Test
    void csvIsSplitAsFastCsvSplitsIt() {
        int split = 0;
        for (int round = 0; round < 6_000; round++) {
            String lineEnd = round % 3 == 0 ? "\r\n" : "\n";
            StringBuilder text = new StringBuilder();
            for (int row = random.nextInt(8); row >= 0; row--) {
                text.append(joined(random.nextInt(12) == 0 ? random.nextInt(4) : 3, ",", () -> pick(CSV_FIELDS)));
                text.append(row > 0 || random.nextBoolean() ? lineEnd : "");
            }
            List<String> header = round % 5 == 0 ? List.of("a", "b", "c", "") : List.of("a", "b", "c");
            split += BothParsers.compareCsv(utf8(damaged(text)), header, round % 2 == 0) ? 1 : 0;
        }
        assertThat(split).isBetween(2_000, 5_500);
    }

    @Test
    void jsonIsSplitAsJacksonSplitsIt() {
        StructType table = new StructType()
                .add("a", StringType.STRING)
                .add("s", new StructType().add("b", LongType.LONG))
                .add("list", new ArrayType(LongType.LONG, true));
        int split = 0;
        for (int round = 0; round < 8_000; round++) {
            boolean array = round % 4 == 0;
            String rows = joined(1 + random.nextInt(5), array ? ",\n" : "\n", () -> object(0));
            String text = damaged(new StringBuilder(array ? "[" + rows + "]" : rows));
            split += BothParsers.compareJson(utf8(text), round % 3 == 0 ? table : null) ? 1 : 0;
        }
        assertThat(split).isBetween(2_500, 7_000);
    }

    @Test
    void cuttingIntoChunksChangesNoRow() {
        List<String> fields =
                CSV_FIELDS.stream().filter(field -> !field.isBlank()).toList();
        for (String delimiter : List.of(",", "§")) {
            String text = "a" + delimiter + "b\n" + joined(4_000, "\n", () -> joined(2, delimiter, () -> pick(fields)));

            assertThat(read(input("a.csv", text).delimiter(delimiter.charAt(0)), null, 1 << 10))
                    .isEqualTo(read(input("a.csv", text).delimiter(delimiter.charAt(0)), null));
        }
    }

    @Test
    void numbersAreReadAsTheGeneralReaderReadsThem() {
        Supplier<String> digits =
                () -> joined(random.nextInt(1 + random.nextInt(20)), "", () -> "" + random.nextInt(10));
        Supplier<String> number = () -> switch (random.nextInt(5)) {
            case 0 -> Double.toString(random.nextGaussian() * Math.pow(10, random.nextInt(9) - 2));
            case 1 ->
                new BigDecimal(Math.nextDown(Math.scalb(1.0, random.nextInt(50))))
                        .round(new MathContext(16 + random.nextInt(3)))
                        .toPlainString();
            case 2 -> pick(List.of("", "-")) + digits.get();
            default -> pick(List.of("", "-")) + digits.get() + pick(List.of(".", ",")) + digits.get();
        };
        for (Spelling spelling :
                List.of(Spelling.PLAIN, new Spelling(DecimalMark.COMMA, true, null), new Spelling(null, true, null))) {
            compare(Kind.LONG, spelling, number, ValueKinds.WHOLE);
            compare(Kind.DOUBLE, spelling, number, ValueKinds.WHOLE | ValueKinds.FRACTION);
        }
        compare(
                Kind.BOOLEAN,
                Spelling.PLAIN,
                () -> pick(List.of("true", "FALSE", "True", "falsy", "truer")),
                ValueKinds.BOOLEAN);
    }

    @Test
    void timesAreReadAsTheJdkReadsThem() {
        int read = 0;
        for (int round = 0; round < 30_000; round++) {
            String text = damaged(new StringBuilder(String.format(
                    Locale.ROOT,
                    "%04d-%02d-%02dT%02d:%02d:%02d%s%s",
                    1890 + random.nextInt(280),
                    random.nextInt(14),
                    random.nextInt(33),
                    random.nextInt(25),
                    random.nextInt(61),
                    random.nextInt(61),
                    pick(List.of(".1234567", ".1234500")).substring(0, random.nextInt(9)),
                    pick(List.of("Z", "+01", "-07:30", "+17:59", "+19", "+01:60", "+0130", " UTC")))));
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            long micros = IsoTimes.timestamp(bytes, 0, bytes.length, true);
            if (micros != DateTimeText.INVALID) {
                String iso = text.replace(" UTC", "Z")
                        .replace(' ', 'T')
                        .replaceFirst("(?<=[-+]\\d\\d)(?=\\d\\d$)", ":")
                        .replaceFirst("(?<=\\.\\d{6})0+", "")
                        .replaceFirst("(?<=:\\d\\d:\\d\\d(\\.\\d{1,9})?)$", "Z");
                assertThat(micros)
                        .as(text)
                        .isEqualTo(Values.micros(OffsetDateTime.parse(iso).toInstant()));
                read++;
            }
        }
        assertThat(read).isGreaterThan(3_000);
    }

    @Test
    void datesInNumbersAreReadAsTheGeneralReaderReadsThem() {
        Supplier<String> field = () -> pick(List.of("", "0")) + random.nextInt(random.nextBoolean() ? 13 : 33);
        Supplier<String> date = () -> {
            String year = pick(List.of("2024", "1999", "24", "70", "0024", "202"));
            String separator = pick(List.of("/", ".", "-"));
            return random.nextInt(3) == 0
                    ? String.join(separator, year, field.get(), field.get())
                    : String.join(separator, field.get(), field.get(), year);
        };
        Supplier<String> time = () -> date.get() + " " + random.nextInt(26) + ":" + (10 + random.nextInt(55))
                + pick(List.of("", ":07", ":7", ":60")) + pick(List.of("", "", " AM", " PM"));
        for (DateOrder order : DateOrder.values()) {
            compare(Kind.DATE, new Spelling(null, false, order), date, ValueKinds.DATE);
            compare(Kind.TIMESTAMP, new Spelling(null, false, order), time, ValueKinds.TIMESTAMP | ValueKinds.DATE);
        }
    }

    private void compare(Kind kind, Spelling spelling, Supplier<String> texts, int flags) {
        Chunk chunk = new Chunk();
        Cells cells = new Cells(chunk, null).field("v");
        cells.spelling = spelling;
        for (int i = 0; i < 30_000; i++) {
            cells.addText(Cell.BARE, damaged(new StringBuilder(texts.get())));
        }
        long[] values = new long[cells.size];
        long[] all = cells.withTags(Cells.TEXT_TAGS);
        int read = 0;
        for (int word = 0; word < all.length; word++) {
            long taken = all[word]
                    & ~BulkValueParser.of(kind, cells).read(chunk.text, cells.cells, word * 64, all[word], values);
            for (; taken != 0; taken &= taken - 1, read++) {
                int i = word * 64 + Long.numberOfTrailingZeros(taken);
                ValueReader reader = new ValueReader(spelling);
                int flag = reader.read(chunk.text, Cell.start(cells.cells[i]), Cell.end(cells.cells[i]));
                long expected = kind == Kind.DOUBLE
                        ? Double.doubleToRawLongBits(
                                Double.parseDouble(cells.text(i).replace(',', '.')))
                        : reader.value()
                                * (kind == Kind.TIMESTAMP && flag == ValueKinds.DATE ? Days.MICROS_PER_DAY : 1);
                if ((flag & flags) == 0 || values[i] != expected) {
                    fail("%s was read as the %s %d, but has the flag %d", cells.text(i), kind, values[i], flag);
                }
            }
        }
        assertThat(read).isGreaterThan(500);
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private String object(int depth) {
        List<String> keys = new ArrayList<>(KEYS);
        if (random.nextInt(3) == 0) {
            Collections.shuffle(keys, random);
        }
        return keys.stream()
                .filter(key -> random.nextInt(2 + depth) == 0)
                .map(key -> space() + "\"" + key + "\"" + space() + ":" + space() + value(depth) + space())
                .collect(Collectors.joining(",", "{", space() + "}"));
    }

    private String value(int depth) {
        return switch (depth > 2 ? 2 : random.nextInt(8)) {
            case 0 -> object(depth + 1);
            case 1 -> "[" + joined(random.nextInt(3), ",", () -> space() + value(depth + 1)) + space() + "]";
            default -> pick(JSON_VALUES);
        };
    }

    private String space() {
        return random.nextInt(6) > 0 ? "" : pick(List.of(" ", "  ", "\t", "\n", "\r\n"));
    }

    private String damaged(StringBuilder text) {
        for (int edit = random.nextInt(4) - 1; edit > 0 && text.length() > 0; edit--) {
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(2), pick(DAMAGE));
        }
        return text.toString();
    }

    private static String joined(int count, String separator, Supplier<String> part) {
        return Stream.generate(part).limit(count).collect(Collectors.joining(separator));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
