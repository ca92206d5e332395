package dev.silt.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.SourceContext;
import dev.silt.arrow.ArrowInput;
import dev.silt.arrow.ArrowOutput;
import dev.silt.avro.AvroInput;
import dev.silt.columnar.BadInputException;
import dev.silt.compaction.verify.Verify;
import dev.silt.sql.SqlResult;
import dev.silt.sql.SqlSession;
import dev.silt.table.DeltaTable;
import dev.silt.text.TextInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.ClassUtils;

/** Takes each library through the code that calls its dependencies. */
@Tag("services")
class LibrariesTest {
    private static final Map<String, Object> ROW = Map.of("id", 1L, "name", "Åsa");

    @TempDir
    Path folder;

    private DeltaTable table;

    @BeforeEach
    void nameTable() {
        table = DeltaTable.at(folder.resolve("table").toString());
    }

    @Test
    void csvAndJsonFilesAreRead() throws IOException {
        table.append(TextInput.of(Files.writeString(folder.resolve("a.csv"), "id,name\n1,\"Åsa\"\n")));
        table.append(
                TextInput.of(Files.writeString(folder.resolve("b.json"), "[{\"id\": 1, \"name\": \"\\u00c5sa\"}]")));
        assertThat(rows(table)).containsExactly(ROW, ROW);
    }

    @Test
    void brokenJsonIsBadInput() throws IOException {
        Path broken = Files.writeString(folder.resolve("broken.jsonl"), "{\"id\": 1}\n{\"id\": tru}\n");
        assertThatThrownBy(() -> table.append(TextInput.of(broken)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("line 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "bzip2", "xz", "zstandard"})
    void avroFilesAreRead(String codec) throws IOException {
        Schema schema = SchemaBuilder.record("Row")
                .fields()
                .requiredLong("id")
                .optionalString("name")
                .endRecord();
        Path file = folder.resolve("rows.avro");
        try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            writer.setCodec(CodecFactory.fromString(codec)).create(schema, file.toFile());
            writer.append(new GenericRecordBuilder(schema)
                    .set("id", 1L)
                    .set("name", "Åsa")
                    .build());
        }
        table.append(AvroInput.of(file));
        assertThat(rows(table)).containsExactly(ROW);
    }

    @Test
    void theTreesOfBootsJacksonAreRows() throws ReflectiveOperationException {
        String jackson3 = "tools.jackson.databind.ObjectMapper";
        Class<?> mapper = Class.forName(
                ClassUtils.isPresent(jackson3, null) ? jackson3 : "com.fasterxml.jackson.databind.ObjectMapper");
        Object tree = mapper.getMethod("readTree", String.class)
                .invoke(mapper.getConstructor().newInstance(), "{\"id\": 1, \"name\": \"Åsa\"}");
        table.append(List.of(tree));
        assertThat(rows(table)).containsExactly(ROW);
    }

    @Test
    void protobufMessagesAreRows() {
        table.append(List.of(SourceContext.newBuilder().setFileName("a.proto").build()));
        assertThat(rows(table)).containsExactly(Map.of("file_name", "a.proto"));
    }

    @Test
    void arrowGoesOutAndIn() throws IOException {
        table.append(List.of(ROW));
        DeltaTable copy = DeltaTable.at(folder.resolve("copy").toString());
        try (BufferAllocator allocator = new RootAllocator();
                ArrowReader reader = ArrowOutput.reader(table.snapshot().scan().batches(), allocator)) {
            copy.append(ArrowInput.of(reader));
        }
        assertThat(rows(copy)).containsExactly(ROW);
    }

    @Test
    void sqlChangesAndMaintainsATableThatThenVerifies() {
        SqlSession session = new SqlSession();
        String name = "delta.`" + folder.resolve("table") + "`";
        for (String statement : List.of(
                "CREATE TABLE %s (id BIGINT, extra VARIANT) TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')",
                "INSERT INTO %s VALUES (1, parse_json('{\"a\": 1.5}')), (2, NULL)",
                "INSERT INTO %s VALUES (3, parse_json('[]'))",
                "DELETE FROM %s WHERE id = 2",
                "OPTIMIZE %s ZORDER BY (id)",
                "VACUUM %s")) {
            session.execute(statement.formatted(name)).close();
        }
        table.checkpoint();

        try (SqlResult result = session.execute("SELECT id, to_json(extra) FROM " + name + " ORDER BY id")) {
            assertThat(result.rows()).containsExactly(List.of(1L, "{\"a\":1.5}"), List.of(3L, "[]"));
        }
        assertThat(Verify.of(table).run().faults()).isEmpty();
    }

    private static List<Map<String, Object>> rows(DeltaTable table) {
        try (Stream<Map<String, Object>> rows = table.snapshot().scan().maps()) {
            return rows.toList();
        }
    }
}
