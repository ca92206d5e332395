package dev.silt.columnar.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.DeltaColumn;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"unused", "JavaUtilDate", "EffectivelyPrivate"})
class BeansTest {
    static class Entity<K> {
        private K id;

        public K getId() {
            return id;
        }

        public void setId(K id) {
            this.id = id;
        }
    }

    public static class Bean extends Entity<Long> {
        static int instances;
        private String url;
        private boolean isActive;
        private Plain plain;
        private String nickname;
        private String secret = "hidden";
        private transient int cache;

        public String getURL() {
            return url;
        }

        public Bean setURL(String url) {
            this.url = url;
            return this;
        }

        public boolean isActive() {
            return isActive;
        }

        public void setActive(boolean active) {
            isActive = active;
        }

        public Plain getPlain() {
            return plain;
        }

        public Optional<String> getNickname() {
            return Optional.ofNullable(nickname);
        }

        public int getCache() {
            return cache;
        }

        public int getLength() {
            return url.length();
        }

        @DeltaColumn(ignore = true)
        public Thread getOwner() {
            return Thread.currentThread();
        }
    }

    static class Plain {
        private int count;
        List<String> tags;
    }

    static final class Frozen {
        private final String first;
        private final String second;

        Frozen(String second, String first) {
            this.first = first;
            this.second = second;
        }

        public String first() {
            return first;
        }

        public String second() {
            return second;
        }
    }

    private static Batch batch(Class<?> type, Iterable<?> rows, StructType target) {
        try (Resources resources = Resources.defaults();
                BatchSource source = RecordInput.<Object>of(type, rows).open(target, resources)) {
            return source.next();
        }
    }

    private static <T> Batch assertComesBack(Class<T> type, T row) {
        Batch batch = batch(type, List.of(row), null);
        assertThat(RecordReader.of(type, batch.schema()).read(batch))
                .usingRecursiveComparison()
                .isEqualTo(List.of(row));
        return batch;
    }

    @Test
    void aBeanHasTheColumnsThatItShowsAndComesBack() {
        Bean bean = new Bean().setURL("u");
        bean.setId(7L);
        bean.setActive(true);
        bean.nickname = "n";
        bean.plain = new Plain();
        bean.plain.count = 2;
        bean.plain.tags = List.of("t");

        Batch batch = assertComesBack(Bean.class, bean);

        assertThat(TypeNames.sql(batch.schema())).startsWith("STRUCT<id: BIGINT, url: STRING, isActive: BOOLEAN");
        assertThat(batch.row(0))
                .hasToString("{id=7, url=u, isActive=true, plain={count=2, tags=[t]}, nickname=n, length=1}");
    }

    @Test
    void aClassWithFinalFieldsIsMadeByTheNamesOfItsConstructorsParameters() {
        assertThat(assertComesBack(Frozen.class, new Frozen("2", "1")).row(0)).hasToString("{first=1, second=2}");
    }

    @Test
    void aClassThatCannotBeMadeSaysWhatItLacks() {
        class Inner {
            final String text;

            Inner(int other) {
                text = "" + other;
            }
        }
        Batch batch = batch(Inner.class, List.of(new Inner(1)), null);
        assertThatThrownBy(() -> RecordReader.of(Inner.class, batch.schema()))
                .hasMessageContaining("a constructor that has no parameters");
    }

    @Test
    void theJdksOtherValuesComeBack() {
        record Values(
                Timestamp stamp,
                java.sql.Date day,
                Time time,
                Date date,
                CharSequence text,
                ByteBuffer bytes,
                LocalTime opens,
                Duration took) {}
        Instant at = Instant.parse("1969-12-31T23:59:59.123456Z");
        Values row = new Values(
                Timestamp.from(at),
                java.sql.Date.valueOf("2024-02-29"),
                new Time(Time.valueOf("09:30:00").getTime() + 5),
                new Date(-1),
                "text",
                ByteBuffer.wrap(new byte[] {1}),
                LocalTime.of(9, 30),
                Duration.ofNanos(-1000));

        Batch batch = batch(Values.class, List.of(row), null);

        assertThat(Rows.of(batch))
                .containsExactly(Map.of(
                        "stamp",
                        at,
                        "day",
                        LocalDate.of(2024, 2, 29),
                        "time",
                        "09:30:00.005",
                        "date",
                        Instant.ofEpochMilli(-1),
                        "text",
                        "text",
                        "bytes",
                        "0x01",
                        "opens",
                        "09:30:00",
                        "took",
                        -1L));
        assertThat(RecordReader.of(Values.class, batch.schema()).read(batch)).containsExactly(row);
    }

    @Test
    void aBufferGivesWhatRemainsAndADurationKeepsItsFractionInADecimal() {
        record Row(ByteBuffer bytes, Duration took, CharSequence text) {}
        ByteBuffer bytes = ByteBuffer.allocateDirect(2).put((byte) 1).put(1, (byte) 2);
        Row row = new Row(bytes, Duration.ofNanos(-1500), CharBuffer.wrap("sb"));

        Batch batch = batch(Row.class, List.of(row), new StructType().add("took", new DecimalType(38, 3)));

        assertThat(Rows.of(batch))
                .containsExactly(Map.of("bytes", "0x02", "took", new BigDecimal("-1.500"), "text", "sb"));
        assertThat(bytes.position()).isEqualTo(1);
        assertThat(RecordReader.of(Row.class, batch.schema()).read(batch).get(0).took())
                .isEqualTo(row.took());
    }

    @Test
    void theAnnotationGivesANameAPrecisionAndNotNull() {
        record Order(
                @DeltaColumn(name = "order no", nullable = false)
                String id,

                @DeltaColumn(precision = 6, scale = 2) List<BigDecimal> prices,
                @DeltaColumn(ignore = true) Thread owner) {}
        assertThat(RecordSchema.of(Order.class))
                .isEqualTo(new StructType()
                        .add("order no", StringType.STRING, false)
                        .add("prices", new ArrayType(new DecimalType(6, 2), true)));
        assertComesBack(Order.class, new Order("a", List.of(new BigDecimal("1.50")), null));
        assertThatThrownBy(() ->
                        batch(Order.class, List.of(new Order("a", null, null), new Order(null, null, null)), null))
                .hasMessageStartingWith("row 2, column \"order no\": null is not allowed");
    }

    @Test
    void anAnnotationThatMakesNoSenseIsRefused() {
        record Text(@DeltaColumn(precision = 5) String text) {}
        record Huge(@DeltaColumn(precision = 39) BigDecimal number) {}
        record Twice(@DeltaColumn(name = "b") int a, int b) {}
        assertThatThrownBy(() -> RecordSchema.of(Text.class)).hasMessageContaining("only for a BigDecimal");
        assertThatThrownBy(() -> RecordSchema.of(Huge.class)).hasMessageContaining("precision from 1 to 38");
        assertThatThrownBy(() -> RecordSchema.of(Twice.class))
                .hasMessageContaining("two properties for the column \"b\"");
    }

    @Test
    void aNewNullableComponentReadsAnOlderTable() {
        record OldPlace(double lat) {}
        record Old(long id, OldPlace place) {}
        record Place(double lat, Double height) {}
        record New(String note, long id, Optional<Instant> at, Place place) {}
        record NewPrimitive(long id, int count) {}
        Batch old = batch(Old.class, List.of(new Old(1, new OldPlace(2))), null);

        assertThat(RecordReader.of(New.class, old.schema()).read(old))
                .containsExactly(new New(null, 1, Optional.empty(), new Place(2, null)));
        assertThatThrownBy(() -> RecordReader.of(NewPrimitive.class, old.schema()))
                .hasMessageContaining("NewPrimitive.count matches no");
    }

    @Test
    void aComponentThatFitsTwoColumnsIsNotReadAsNull() {
        record Row(long id, String aB) {}
        StructType schema = new StructType()
                .add("id", LongType.LONG)
                .add("a_b", StringType.STRING)
                .add("_ab", StringType.STRING);
        assertThatThrownBy(() -> RecordReader.of(Row.class, schema))
                .hasMessageContaining("Row.aB matches no single column");
    }

    @Test
    void aRefilledBeanIsRefused() {
        Plain reused = new Plain();
        Iterator<Plain> rows = Stream.generate(() -> {
                    reused.count++;
                    return reused;
                })
                .limit(3)
                .iterator();
        assertThatThrownBy(() -> batch(Plain.class, new SingleUseIterable<>(rows), null))
                .hasMessageContaining("give a new object for each");
    }
}
