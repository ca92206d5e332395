package dev.silt.bench.jmh;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import com.google.protobuf.Timestamp;
import dev.silt.bench.shape.Reading;
import dev.silt.columnar.vector.Values;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** A {@link Reading} as the objects that other libraries decode. */
final class ReadingForms {
    private static final Schema AVRO = new Schema.Parser().parse("""
            {"type": "record", "name": "Reading", "fields": [
              {"name": "eventId", "type": "long"},
              {"name": "ts", "type": {"type": "long", "logicalType": "timestamp-micros"}},
              {"name": "dt", "type": {"type": "int", "logicalType": "date"}},
              {"name": "deviceId", "type": "string"},
              {"name": "temperature", "type": "double"},
              {"name": "humidity", "type": ["null", "double"]},
              {"name": "status", "type": "string"},
              {"name": "location", "type": {"type": "record", "name": "Location", "fields": [
                {"name": "lat", "type": "double"}, {"name": "lon", "type": "double"}]}}]}
            """);

    private static final Descriptor PROTOBUF = descriptor("""
            syntax: 'proto3' dependency: 'google/protobuf/timestamp.proto'
            message_type { name: 'Reading'
              field { name: 'event_id' number: 1 type: TYPE_INT64 }
              field { name: 'ts' number: 2 type_name: '.google.protobuf.Timestamp' }
              field { name: 'dt' number: 3 type: TYPE_INT32 }
              field { name: 'device_id' number: 4 type: TYPE_STRING }
              field { name: 'temperature' number: 5 type: TYPE_DOUBLE }
              field { name: 'humidity' number: 6 type: TYPE_DOUBLE proto3_optional: true oneof_index: 0 }
              field { name: 'status' number: 7 type: TYPE_STRING }
              field { name: 'location' number: 8 type_name: 'Location' }
              oneof_decl { name: '_humidity' }
              nested_type { name: 'Location'
                field { name: 'lat' number: 1 type: TYPE_DOUBLE } field { name: 'lon' number: 2 type: TYPE_DOUBLE } } }
            """);

    private ReadingForms() {}

    /** A plain class, which Silt reads as it reads a JavaBean's getters. */
    static final class Bean {
        final long eventId;
        final Instant ts;
        final LocalDate dt;
        final String deviceId;
        final double temperature;
        final @Nullable Double humidity;
        final String status;
        final Location location;

        Bean(Reading reading) {
            eventId = reading.eventId();
            ts = reading.ts();
            dt = reading.dt();
            deviceId = reading.deviceId();
            temperature = reading.temperature();
            humidity = reading.humidity();
            status = reading.status();
            location = new Location(reading.location());
        }
    }

    /** A JavaBean. */
    static final class Location {
        private final double lat;
        private final double lon;

        Location(Reading.Location location) {
            lat = location.lat();
            lon = location.lon();
        }

        public double getLat() {
            return lat;
        }

        public double getLon() {
            return lon;
        }
    }

    static GenericRecord avro(Reading reading) {
        Schema location = AVRO.getField("location").schema();
        return avro(
                AVRO,
                reading.eventId(),
                Values.micros(reading.ts()),
                (int) reading.dt().toEpochDay(),
                new Utf8(reading.deviceId()),
                reading.temperature(),
                reading.humidity(),
                new Utf8(reading.status()),
                avro(location, reading.location().lat(), reading.location().lon()));
    }

    private static GenericRecord avro(Schema schema, @Nullable Object... values) {
        GenericRecord record = new GenericData.Record(schema);
        for (int i = 0; i < values.length; i++) {
            record.put(i, values[i]);
        }
        return record;
    }

    static Message protobuf(Reading reading) {
        return protobuf(
                PROTOBUF,
                reading.eventId(),
                protobuf(
                        Timestamp.getDescriptor(),
                        reading.ts().getEpochSecond(),
                        reading.ts().get(ChronoField.NANO_OF_SECOND)),
                (int) reading.dt().toEpochDay(),
                reading.deviceId(),
                reading.temperature(),
                reading.humidity(),
                reading.status(),
                protobuf(
                        PROTOBUF.findNestedTypeByName("Location"),
                        reading.location().lat(),
                        reading.location().lon()));
    }

    private static Message protobuf(Descriptor type, @Nullable Object... values) {
        DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
        for (int i = 0; i < values.length; i++) {
            if (values[i] != null) {
                message.setField(type.findFieldByNumber(i + 1), values[i]);
            }
        }
        return message.build();
    }

    static ObjectNode tree(Reading reading) {
        ObjectNode tree = JsonNodeFactory.instance
                .objectNode()
                .put("eventId", reading.eventId())
                .put("ts", reading.ts().toString())
                .put("dt", reading.dt().toString())
                .put("deviceId", reading.deviceId())
                .put("temperature", reading.temperature())
                .put("humidity", reading.humidity())
                .put("status", reading.status());
        tree.putObject("location")
                .put("lat", reading.location().lat())
                .put("lon", reading.location().lon());
        return tree;
    }

    private static Descriptor descriptor(String text) {
        try {
            FileDescriptor[] imports = {Timestamp.getDescriptor().getFile()};
            return FileDescriptor.buildFrom(TextFormat.parse(text, FileDescriptorProto.class), imports)
                    .getMessageTypes()
                    .get(0);
        } catch (IOException | DescriptorValidationException e) {
            throw new IllegalStateException(e);
        }
    }
}
