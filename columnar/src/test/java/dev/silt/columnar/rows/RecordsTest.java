package dev.silt.columnar.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecordsTest {
    private enum Colour {
        RED,
        GREEN {
            @Override
            public String toString() {
                return "not the name";
            }
        }
    }

    private record Point(double x, float y) {}

    private record Everything(
            boolean flag,
            byte tiny,
            short small,
            int number,
            long big,
            char letter,
            Long boxed,
            String text,
            Colour colour,
            UUID id,
            Instant at,
            LocalDate day,
            LocalDateTime local,
            OffsetDateTime offset,
            ZonedDateTime zoned,
            BigDecimal price,
            BigInteger huge,
            byte[] bytes,
            Optional<String> maybe,
            Point point,
            List<Point> path,
            Set<String> tags,
            int[] counts,
            List<String>[] grid,
            Map<String, List<Integer>> groups) {}

    private record Text(String text) {}

    private static <T extends Record> List<Batch> batches(Class<T> type, List<T> records, StructType target) {
        try (Resources resources = Resources.defaults();
                BatchSource source = RecordInput.of(type, records).open(target, resources)) {
            return Stream.generate(source::next).takeWhile(Objects::nonNull).toList();
        }
    }

    @Test
    @SuppressWarnings("unchecked")
    void everySupportedTypeComesBackAsItWent() {
        Instant at = Instant.parse("1969-12-31T23:59:59.999999Z");
        List<Everything> records = List.of(
                new Everything(
                        true,
                        (byte) -1,
                        (short) -2,
                        -3,
                        Long.MIN_VALUE,
                        'é',
                        7L,
                        "a😀é",
                        Colour.GREEN,
                        new UUID(1, 2),
                        at,
                        LocalDate.of(1, 1, 1),
                        LocalDateTime.of(2024, 2, 29, 1, 2),
                        at.atOffset(ZoneOffset.UTC),
                        at.atZone(ZoneOffset.UTC),
                        new BigDecimal("-1.500000000000000000"),
                        BigInteger.TEN.pow(37),
                        new byte[] {0, -1},
                        Optional.of(""),
                        new Point(-0.0, 0.1f),
                        Arrays.asList(null, new Point(1, 2)),
                        Set.of("t"),
                        new int[] {4, 5},
                        (List<String>[]) new List<?>[] {List.of("g"), null},
                        Map.of("k", List.of(1, 2))),
                new Everything(
                        false,
                        (byte) 0,
                        (short) 0,
                        0,
                        0,
                        'a',
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        Optional.empty(),
                        null,
                        null,
                        null,
                        null,
                        null,
                        null));
        Batch batch = batches(Everything.class, records, null).get(0);

        assertThat(RecordReader.of(Everything.class, batch.schema()).read(batch))
                .usingRecursiveComparison()
                .isEqualTo(records);
        assertThat(batch.row(0))
                .containsEntry("colour", "GREEN")
                .containsEntry("at", at)
                .containsEntry("flag", true);
    }

    @Test
    void onlyTopLevelPrimitivesAreNotNull() {
        record Row(int id, Integer boxed, Point point) {}
        assertThat(RecordSchema.of(Row.class))
                .isEqualTo(new StructType()
                        .add("id", IntegerType.INTEGER, false)
                        .add("boxed", IntegerType.INTEGER)
                        .add(
                                "point",
                                new StructType().add("x", DoubleType.DOUBLE).add("y", FloatType.FLOAT)));
    }

    @Test
    void componentsTakeTheNamesAndTypesOfTheTable() {
        record Row(int eventId, BigDecimal unitPrice, String other) {}
        StructType target = new StructType()
                .add("UNIT_PRICE", new DecimalType(5, 2))
                .add("event_id", LongType.LONG)
                .add("unused", LongType.LONG);

        Batch batch = batches(Row.class, List.of(new Row(1, new BigDecimal("2.5"), "x")), target)
                .get(0);

        assertThat(batch.row(0)).isEqualTo(Map.of("event_id", 1L, "UNIT_PRICE", new BigDecimal("2.50"), "other", "x"));
        assertThat(RecordReader.of(Row.class, batch.schema()).read(batch))
                .containsExactly(new Row(1, new BigDecimal("2.50"), "x"));
    }

    @Test
    void anAmbiguousNameMatchesNothing() {
        assertThat(Names.match(List.of("aB"), List.of("a_b", "_ab"))).containsExactly(Names.NONE);
        assertThat(Names.match(List.of("userId", "user_id"), List.of("user_id")))
                .containsExactly(Names.NONE, 0);
        assertThat(Names.match(List.of("ID"), List.of("_id", "id"))).containsExactly(1);
    }

    @Test
    void instantsAreFlooredToMicroseconds() {
        record Row(Instant at) {}
        assertThat(batches(Row.class, List.of(new Row(Instant.ofEpochSecond(-1, 1999))), null)
                        .get(0)
                        .row(0))
                .containsEntry("at", Instant.ofEpochSecond(-1, 1000));
    }

    @Test
    void randomTextOfEveryWidthSurvivesInOrder() {
        Random random = new Random(1);
        List<Text> records = new ArrayList<>();
        for (int i = 0; i < 30_000; i++) {
            int[] points = random.ints(random.nextInt(9), 0, 4)
                    .map(width -> new int[] {'a', 0xE9, 0x20AC, 0x1F600}[width])
                    .toArray();
            records.add(new Text(i % 11 == 0 ? null : i % 3 == 0 ? "n" + i : new String(points, 0, points.length)));
        }
        RecordReader<Text> reader = RecordReader.of(Text.class, RecordSchema.of(Text.class));
        assertThat(batches(Text.class, records, null).stream()
                        .flatMap(batch -> reader.read(batch).stream())
                        .toList())
                .isEqualTo(records);
    }

    @Test
    void anEndlessStreamOfLargeRecordsIsPulledInSmallBatches() {
        AtomicInteger pulled = new AtomicInteger();
        Text large = new Text("x".repeat(1 << 20));
        Stream<Text> endless = Stream.generate(() -> pulled.incrementAndGet() < 100 ? new Text("") : large);
        try (Resources resources = Resources.defaults().withBudget(1 << 20);
                BatchSource source = RecordInput.of(Text.class, new SingleUseIterable<>(endless.iterator()))
                        .open(null, resources)) {
            assertThat(source.next().bytes()).isLessThan(2L * Batch.TARGET_BYTES);
            assertThat(pulled.get()).isLessThan(110);
        }
    }

    @Test
    void aBadValueIsNamedByRowAndColumn() {
        record Row(List<Text> texts) {}
        List<Row> rows = new ArrayList<>(Collections.nCopies(9000, new Row(List.of(new Text("a"), new Text("b")))));
        rows.add(new Row(List.of(new Text("ab\uD83D"))));
        assertThatThrownBy(() -> batches(Row.class, rows, null))
                .isInstanceOf(BadRowException.class)
                .hasMessageStartingWith(
                        "row 9001, column \"texts.text\": character 3 of the text is half of a surrogate pair");
    }

    @Test
    void nothingIsRoundedOrWrapped() {
        record Row(long n, BigDecimal d, Instant at) {}
        StructType target = new StructType().add("n", IntegerType.INTEGER).add("d", new DecimalType(4, 2));
        assertThatThrownBy(() -> batches(Row.class, List.of(new Row(1L << 31, null, null)), target))
                .hasMessageContaining("\"n\": 2147483648 does not fit");
        assertThatThrownBy(() -> batches(Row.class, List.of(new Row(0, new BigDecimal("1.234"), null)), target))
                .hasMessageContaining("\"d\": 1.234 does not fit");
        assertThatThrownBy(() -> batches(Row.class, List.of(new Row(0, new BigDecimal("100"), null)), target))
                .hasMessageContaining("\"d\": 100 does not fit");
        assertThatThrownBy(() -> batches(Row.class, List.of(new Row(0, null, Instant.MAX)), target))
                .hasMessageContaining("\"at\"");
    }

    @Test
    void nullRowsAndNullKeysAreRefused() {
        record Row(Map<String, String> map) {}
        assertThatThrownBy(() -> batches(Row.class, List.of(new Row(Collections.singletonMap(null, "v"))), null))
                .hasMessage("row 1, column \"map\": a map has a null key.");
        assertThatThrownBy(() -> batches(Row.class, Arrays.asList(new Row(null), null), null))
                .hasMessage("row 2: null is not a row, such as a record, a bean or a map.");
    }

    @Test
    void typesWithoutASchemaAreRefused() {
        record Tree(List<Tree> children) {}
        record Odd(List<Thread> threads) {}
        assertThatThrownBy(() -> RecordSchema.of(Tree.class)).hasMessageContaining("Tree contains itself");
        assertThatThrownBy(() -> RecordSchema.of(Odd.class))
                .hasMessageContaining("Odd.threads is a java.util.List<java.lang.Thread>");
    }

    @Test
    void readingRefusesWhatTheRecordCannotHold() {
        record Narrow(int n) {}
        StructType schema = new StructType().add("n", LongType.LONG);
        RecordReader<Narrow> reader = RecordReader.of(Narrow.class, schema);
        assertThat(reader.read(Rows.batch(schema, Rows.row(5L)))).containsExactly(new Narrow(5));
        assertThatThrownBy(() -> reader.read(Rows.batch(schema, Rows.row(1L << 40))))
                .hasMessageContaining("does not fit the int of Narrow.n");
        assertThatThrownBy(() -> reader.read(Rows.batch(schema, Rows.row((Object) null))))
                .hasMessageContaining("boxed type");
        assertThatThrownBy(() -> RecordReader.of(Text.class, schema))
                .hasMessage("Text.text matches no single column among [n].");
        assertThatThrownBy(() -> RecordReader.of(Text.class, new StructType().add("text", LongType.LONG)))
                .hasMessageContaining("cannot be read as");
    }
}
