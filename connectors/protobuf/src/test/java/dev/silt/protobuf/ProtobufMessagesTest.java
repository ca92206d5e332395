package dev.silt.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.UninterpretedOption;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Duration;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Empty;
import com.google.protobuf.Field;
import com.google.protobuf.Message;
import com.google.protobuf.Option;
import com.google.protobuf.SourceContext;
import com.google.protobuf.Struct;
import com.google.protobuf.TextFormat;
import com.google.protobuf.Timestamp;
import com.google.protobuf.Type;
import com.google.protobuf.UInt32Value;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.testing.Rows;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ProtobufMessagesTest {
    @TempDir
    Path folder;

    /** A message with these fields, in the text format of a descriptor, and with an enum Colour and a map's Entry. */
    private static Descriptor describe(String fields) throws Exception {
        FileDescriptorProto.Builder file = FileDescriptorProto.newBuilder();
        TextFormat.merge("""
                syntax: 'proto3'
                enum_type { name: 'Colour' value { name: 'RED' number: 0 } value { name: 'BLUE' number: 1 } }
                message_type { name: 'Row' %s
                  nested_type { name: 'VEntry' options { map_entry: true }
                    field { name: 'key' number: 1 type: TYPE_UINT32 } field { name: 'value' number: 2 type_name: 'Colour' } } }
                """.formatted(fields), file);
        FileDescriptor[] imports = Stream.of(
                        Timestamp.getDescriptor(),
                        Duration.getDescriptor(),
                        Struct.getDescriptor(),
                        UInt32Value.getDescriptor(),
                        Empty.getDescriptor(),
                        Any.getDescriptor())
                .map(Descriptor::getFile)
                .toArray(FileDescriptor[]::new);
        Arrays.stream(imports).forEach(imported -> file.addDependency(imported.getName()));
        return FileDescriptor.buildFrom(file.build(), imports).findMessageTypeByName("Row");
    }

    private static Message message(Descriptor type, String text) throws IOException {
        DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
        TextFormat.merge(text, message);
        return message.build();
    }

    private DeltaTable table(String name) {
        return DeltaTable.at(folder.resolve(name).toString());
    }

    private List<Object> rows(String name) {
        return Rows.of(table(name).snapshot().scan().batches());
    }

    static Stream<Arguments> fields() {
        String known = "type_name: '.google.protobuf.%s'";
        return Stream.of(
                Arguments.of("type: TYPE_SINT32", "v: -1", "INT", -1, 0),
                Arguments.of("type: TYPE_FIXED32", "v: 4294967295", "BIGINT", 4294967295L, 0L),
                Arguments.of(
                        "type: TYPE_UINT64",
                        "v: 18446744073709551615",
                        "DECIMAL(20,0)",
                        new BigDecimal("18446744073709551615"),
                        BigDecimal.ZERO),
                Arguments.of("type: TYPE_FLOAT", "v: 0.1", "FLOAT", 0.1f, 0f),
                Arguments.of("type: TYPE_STRING", "v: 'a'", "STRING", "a", ""),
                Arguments.of("type: TYPE_BYTES", "v: 'a'", "BINARY", "0x61", "0x"),
                Arguments.of("type_name: 'Colour'", "v: BLUE", "STRING", "BLUE", "RED"),
                Arguments.of(
                        "type_name: 'Colour' label: LABEL_REPEATED",
                        "v: [BLUE, RED]",
                        "ARRAY<STRING>",
                        List.of("BLUE", "RED"),
                        List.of()),
                Arguments.of(
                        "type_name: 'VEntry' label: LABEL_REPEATED",
                        "v {key: 4294967295} v {key: 4294967295 value: BLUE}",
                        "MAP<BIGINT, STRING>",
                        Map.of(4294967295L, "BLUE"),
                        Map.of()),
                Arguments.of(
                        "type: TYPE_INT64 oneof_index: 0 } oneof_decl { name: 'choice'", "v: 0", "BIGINT", 0L, null),
                Arguments.of(
                        known.formatted("Timestamp"),
                        "v {seconds: -1 nanos: 1999}",
                        "TIMESTAMP",
                        Instant.ofEpochSecond(-1, 1000),
                        null),
                Arguments.of(known.formatted("Duration"), "v {seconds: -1 nanos: -5000}", "BIGINT", -1_000_005L, null),
                Arguments.of(known.formatted("UInt32Value"), "v {}", "BIGINT", 0L, null),
                Arguments.of(known.formatted("BytesValue"), "v {value: 'a'}", "BINARY", "0x61", null),
                Arguments.of(known.formatted("Empty"), "v {}", "BOOLEAN", true, null),
                Arguments.of(
                        known.formatted("Any"),
                        "v {type_url: 'u' value: 'a'}",
                        "STRUCT<type_url: STRING, value: BINARY>",
                        Map.of("type_url", "u", "value", "0x61"),
                        null),
                Arguments.of(
                        known.formatted("Struct"),
                        "v {fields {key: 'a\"' value {list_value {values {number_value: 2} values {number_value: 0.5}"
                                + " values {null_value: NULL_VALUE} values {bool_value: false} values {string_value: 's'}}}}}",
                        "STRING",
                        "{\"a\\\"\":[2,0.5,null,false,\"s\"]}",
                        null));
    }

    @ParameterizedTest
    @MethodSource("fields")
    void eachTypeHasItsColumn(String field, String text, String type, Object whenSet, Object whenUnset)
            throws Exception {
        Descriptor row = describe("field { name: 'v' number: 1 " + field + " }");
        table("t").append(List.of(message(row, text), message(row, "")));

        assertThat(TypeNames.sql(table("t").snapshot().schema().at(0).getDataType()))
                .isEqualTo(type);
        assertThat(rows("t")).containsExactly(Map.of("v", whenSet), Collections.singletonMap("v", whenUnset));
    }

    @Test
    void generatedMessagesAndBuildersGiveWhatDynamicOnesGive() throws IOException {
        Random random = new Random(1);
        List<List<Message>> kinds = List.of(new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < 300; i++) {
            Field.Builder field = Field.newBuilder()
                    .setKindValue(random.nextInt(25))
                    .setNumber(random.nextInt())
                    .setPacked(random.nextBoolean())
                    .setJsonName("n" + i)
                    .addOptions(Option.newBuilder().setName("o"));
            Type.Builder type =
                    Type.newBuilder().setName("t" + i).addOneofs("x").addFields(field);
            kinds.get(0)
                    .add((random.nextBoolean() ? type : type.setSourceContext(SourceContext.getDefaultInstance()))
                            .build());
            UninterpretedOption.Builder option =
                    UninterpretedOption.newBuilder().setPositiveIntValue(random.nextLong());
            kinds.get(1)
                    .add((random.nextBoolean()
                                    ? option
                                    : option.setDoubleValue(random.nextDouble())
                                            .setNegativeIntValue(-i)
                                            .setStringValue(ByteString.copyFromUtf8("s")))
                            .build());
        }
        for (List<Message> messages : kinds) {
            String name = messages.get(0).getClass().getSimpleName();
            List<Message> dynamic = new ArrayList<>();
            for (Message message : messages) {
                dynamic.add(DynamicMessage.parseFrom(message.getDescriptorForType(), message.toByteString()));
            }
            table(name).append(messages);
            table(name + "-dynamic").append(dynamic.stream());
            table(name + "-builders").append(messages.stream().map(Message::toBuilder));

            assertThat(rows(name))
                    .hasSize(300)
                    .isEqualTo(rows(name + "-dynamic"))
                    .isEqualTo(rows(name + "-builders"));
        }
    }

    @Test
    void anEnumValueWithoutANameIsKeptAsItsNumber() {
        DeltaTable.create(folder.resolve("t").toString(), ProtobufSchemas.toDelta(Field.getDescriptor()))
                .run()
                .append(List.of(
                        Field.newBuilder().setKindValue(99).build(),
                        Field.newBuilder().setKind(Field.Kind.TYPE_BOOL).build()));
        assertThat(rows("t")).extracting("kind").containsExactly("99", "TYPE_BOOL");
    }

    @Test
    void wellKnownTypesMayLieInsideARecord() {
        record Event(Timestamp at, SourceContext source, ByteString key) {}
        table("t")
                .append(List.of(new Event(
                        Timestamp.getDefaultInstance(),
                        SourceContext.newBuilder().setFileName("f").build(),
                        ByteString.EMPTY)));
        assertThat(rows("t"))
                .containsExactly(Map.of("at", Instant.EPOCH, "source", Map.of("file_name", "f"), "key", "0x"));
    }

    @Test
    void versionsOfAMessageGoIntoOneMerge() throws Exception {
        String id = "field { name: 'id' number: 1 type: TYPE_INT64 }";
        Descriptor second = describe(id + "field { name: 'note' number: 2 type: TYPE_STRING }");
        table("t").append(List.of(message(describe(id), "id: 1")));
        table("t")
                .merge(List.of(message(describe(id), "id: 2"), message(second, "id: 1 note: 'n'")))
                .on("id")
                .mergeSchema()
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .run();

        assertThat(rows("t"))
                .extracting(Object::toString)
                .containsExactlyInAnyOrder("{id=1, note=n}", "{id=2, note=null}");
    }

    @Test
    void aTimeOutOfRangeIsNamedByRowAndColumn() throws Exception {
        Descriptor row = describe("field { name: 'at' number: 1 type_name: '.google.protobuf.Timestamp' }");
        assertThatThrownBy(() ->
                        table("t").append(List.of(message(row, ""), message(row, "at {seconds: 9000000000000000000}"))))
                .isInstanceOf(BadRowException.class)
                .hasMessageStartingWith("row 2, column \"at\"");
    }

    @Test
    void aMessageThatContainsItselfIsRefused() throws Exception {
        Message node = message(describe("field { name: 'next' number: 1 type_name: 'Row' }"), "");
        assertThatThrownBy(() -> table("t").append(List.of(node)))
                .hasMessageContaining("The message Row contains itself");
    }
}
