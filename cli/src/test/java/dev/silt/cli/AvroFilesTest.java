package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AvroFilesTest {
    private static final Schema SCHEMA = SchemaBuilder.record("Note")
            .fields()
            .requiredLong("id")
            .optionalString("text")
            .endRecord();

    @TempDir
    Path folder;

    private Path avro(String name, long id, String text) throws IOException {
        try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            writer.setCodec(CodecFactory.snappyCodec())
                    .create(SCHEMA, folder.resolve(name).toFile())
                    .append(new GenericRecordBuilder(SCHEMA)
                            .set("id", id)
                            .set("text", text)
                            .build());
        }
        return folder.resolve(name);
    }

    @Test
    void writeMergeAndSqlTakeAvroByItsExtensionOrContent() throws IOException {
        Path table = folder.resolve("table");
        Silt.ok("write", table, avro("a.avro", 1, "a"), avro("no-extension", 2, "b"));
        Silt.ok("merge", table, avro("b.avro", 2, "changed"), "--on", "id");
        Silt.ok("sql", "INSERT INTO delta.`" + table + "` SELECT * FROM avro.`" + avro("c.avro", 3, null) + "`");

        assertThat(Silt.ok("read", table, "--format", "csv").lines())
                .containsExactlyInAnyOrder("id,text", "1,a", "2,changed", "3,");
    }

    @Test
    void whatIsNotAvroInputIsRefused() throws IOException {
        Path table = folder.resolve("table");
        Path csv = Files.writeString(folder.resolve("a.csv"), "id\n1\n2\n");
        Silt.ok("write", table, csv);

        Silt.run("write", table, csv, "--format", "avro").failed(1, "a.csv is not an Avro file");
        Silt.run("write", table, csv, avro("a.avro", 1, "a")).failed(2, "Avro and text files cannot be read together");
        Silt.run("write", table, "-", "--format", "avro").failed(2, "Avro cannot be read from standard input");
        Silt.run("read", table, "--output", folder.resolve("out.avro")).failed(2, "Silt reads Avro, but writes");
    }
}
