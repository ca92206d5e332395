package dev.silt.interop;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Int32Value;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import com.google.protobuf.Timestamp;
import dev.silt.columnar.DeltaColumn;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Values;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.StringType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;

/** A random row, in each of the forms in which a service may hold it. As it is, it is a plain class and a Flink POJO. */
public final class Order {
    static final String DDL = "id BIGINT, quantity INT, note STRING, total DECIMAL(12,2), at TIMESTAMP, due DATE,"
            + " weight DOUBLE, data BINARY, tags ARRAY<STRING>, place STRUCT<lat: DOUBLE>";

    static final Schema AVRO = new Schema.Parser().parse("""
            {"type": "record", "name": "Order", "fields": [
              {"name": "id", "type": "long"},
              {"name": "quantity", "type": ["null", "int"]},
              {"name": "note", "type": "string"},
              {"name": "total", "type": {"type": "bytes", "logicalType": "decimal", "precision": 12, "scale": 2}},
              {"name": "at", "type": {"type": "long", "logicalType": "timestamp-micros"}},
              {"name": "due", "type": {"type": "int", "logicalType": "date"}},
              {"name": "weight", "type": "double"},
              {"name": "data", "type": "bytes"},
              {"name": "tags", "type": {"type": "array", "items": "string"}},
              {"name": "place", "type": ["null", {"type": "record", "name": "Place", "fields": [{"name": "lat", "type": "double"}]}]}]}
            """);

    private static final Descriptor PROTOBUF = descriptor();

    public long id;
    public Integer quantity;
    public String note;

    @DeltaColumn(precision = 12, scale = 2)
    public BigDecimal total;

    public Instant at;
    public LocalDate due;
    public double weight;
    public byte[] data;
    public String[] tags;
    public Place place;

    /** A JavaBean. */
    public static final class Place {
        private double lat;

        public double getLat() {
            return lat;
        }

        public void setLat(double lat) {
            this.lat = lat;
        }
    }

    static Order of(long seed) {
        RandomData values = new RandomData(seed);
        Random random = new Random(new SplittableRandom(seed).nextLong());
        Order order = new Order();
        order.id = seed;
        order.quantity = random.nextInt(4) == 0 ? null : random.nextInt();
        order.note = (String) values.value(StringType.STRING);
        order.total = BigDecimal.valueOf(random.nextLong() % 1_000_000_000_000L, 2);
        order.at = Values.instant(random.nextLong() % 2_000_000_000_000_000L);
        order.due = LocalDate.ofEpochDay(random.nextInt(-100_000, 100_000));
        order.weight = random.nextGaussian();
        order.data = (byte[]) values.value(BinaryType.BINARY);
        order.tags = random.ints(random.nextInt(3), 0, 9).mapToObj(i -> "é" + i).toArray(String[]::new);
        if (random.nextBoolean()) {
            order.place = new Place();
            order.place.setLat(random.nextDouble());
        }
        return order;
    }

    /** The values that an engine must read, without these columns. */
    Object expected(String... without) {
        Map<String, Object> row = values();
        List.of(without).forEach(row::remove);
        return Rows.comparable(row);
    }

    private Map<String, Object> values() {
        Map<String, Object> row = new LinkedHashMap<>(Map.of(
                "id",
                id,
                "note",
                note,
                "total",
                total,
                "at",
                at,
                "due",
                due,
                "weight",
                weight,
                "data",
                data,
                "tags",
                List.of(tags)));
        row.put("quantity", quantity);
        row.put("place", place == null ? null : Map.of("lat", place.getLat()));
        return row;
    }

    /** JSON as it arrives over HTTP, with times and bytes as text. */
    String json() {
        Map<String, Object> row = values();
        row.putAll(Map.of(
                "at",
                at.toString(),
                "due",
                due.toString(),
                "data",
                Base64.getEncoder().encodeToString(data)));
        return new tools.jackson.databind.ObjectMapper().writeValueAsString(row);
    }

    GenericRecord avro() {
        GenericRecord record = new GenericData.Record(AVRO);
        values().forEach(record::put);
        record.put("note", new Utf8(note));
        record.put("total", ByteBuffer.wrap(total.unscaledValue().toByteArray()));
        record.put("at", ChronoUnit.MICROS.between(Instant.EPOCH, at));
        record.put("due", (int) due.toEpochDay());
        record.put("data", ByteBuffer.wrap(data));
        if (place != null) {
            GenericRecord inner = new GenericData.Record(
                    AVRO.getField("place").schema().getTypes().get(1));
            inner.put("lat", place.getLat());
            record.put("place", inner);
        }
        return record;
    }

    /** Protobuf has no decimals and dates, so it lacks {@code total} and {@code due}. */
    Message protobuf() {
        DynamicMessage.Builder message = DynamicMessage.newBuilder(PROTOBUF);
        Map<String, Object> fields = new HashMap<>(Map.of(
                "id",
                id,
                "note",
                note,
                "weight",
                weight,
                "data",
                ByteString.copyFrom(data),
                "tags",
                List.of(tags),
                "at",
                Timestamp.newBuilder()
                        .setSeconds(at.getEpochSecond())
                        .setNanos(at.getNano())
                        .build()));
        if (quantity != null) {
            fields.put("quantity", Int32Value.of(quantity));
        }
        if (place != null) {
            Descriptor inner = PROTOBUF.findNestedTypeByName("Place");
            fields.put(
                    "place",
                    DynamicMessage.newBuilder(inner)
                            .setField(inner.findFieldByNumber(1), place.getLat())
                            .build());
        }
        fields.forEach((name, value) -> message.setField(PROTOBUF.findFieldByName(name), value));
        return message.build();
    }

    private static Descriptor descriptor() {
        try {
            FileDescriptorProto file = TextFormat.parse("""
                    syntax: 'proto3' dependency: ['google/protobuf/timestamp.proto', 'google/protobuf/wrappers.proto']
                    message_type { name: 'Order'
                      field { name: 'id' number: 1 type: TYPE_INT64 }
                      field { name: 'quantity' number: 2 type_name: '.google.protobuf.Int32Value' }
                      field { name: 'note' number: 3 type: TYPE_STRING }
                      field { name: 'at' number: 4 type_name: '.google.protobuf.Timestamp' }
                      field { name: 'weight' number: 5 type: TYPE_DOUBLE }
                      field { name: 'data' number: 6 type: TYPE_BYTES }
                      field { name: 'tags' number: 7 type: TYPE_STRING label: LABEL_REPEATED }
                      field { name: 'place' number: 8 type_name: 'Place' }
                      nested_type { name: 'Place' field { name: 'lat' number: 1 type: TYPE_DOUBLE } } }
                    """, FileDescriptorProto.class);
            FileDescriptor[] imports = {
                Timestamp.getDescriptor().getFile(), Int32Value.getDescriptor().getFile()
            };
            return FileDescriptor.buildFrom(file, imports).findMessageTypeByName("Order");
        } catch (IOException | DescriptorValidationException e) {
            throw new IllegalStateException(e);
        }
    }
}
