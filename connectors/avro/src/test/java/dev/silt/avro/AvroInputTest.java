package dev.silt.avro;

import static dev.silt.avro.AvroRecordsTest.record;
import static dev.silt.avro.AvroRecordsTest.rows;
import static dev.silt.avro.AvroRecordsTest.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.Rows;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AvroInputTest {
    private static final Schema SCHEMA = schema("id", "'long'", "note", "'string'");

    @TempDir
    Path folder;

    /** Returns where the header and each record's block end. */
    private List<Long> write(String name, Consumer<DataFileWriter<GenericRecord>> setUp, GenericRecord... records)
            throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        List<Long> ends = new ArrayList<>();
        try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            setUp.accept(writer);
            ends.add(writer.create(records[0].getSchema(), folder.resolve(name).toFile())
                    .sync());
            for (GenericRecord record : records) {
                writer.append(record);
                ends.add(writer.sync());
            }
        }
        return ends;
    }

    private List<Object> read(String name) {
        try (Resources resources = Resources.defaults()) {
            return Rows.of(AvroInput.of(folder.resolve(name)).open(null, resources));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "bzip2", "xz", "zstandard"})
    void everyCodecIsRead(String codec) throws IOException {
        write("a.avro", writer -> writer.setCodec(CodecFactory.fromString(codec)), record(SCHEMA, 1L, "é"));
        assertThat(read("a.avro")).containsExactly(Map.of("id", 1L, "note", "é"));
    }

    @Test
    void filesOfDifferentVersionsInPartitionFoldersAreJoined() throws IOException {
        write("in/year=2023/a.avro", writer -> {}, record(schema("id", "'int'"), 1));
        write("in/year=2024/b.avro", writer -> {}, record(SCHEMA, 2L, "b"));
        DeltaTable table = DeltaTable.at(folder.resolve("table").toString());
        table.append(AvroInput.of(folder.resolve("in")));

        assertThat(rows(table))
                .extracting(Object::toString)
                .containsExactly("{id=1, note=null, year=2023}", "{id=2, note=b, year=2024}");
    }

    @Test
    void aFileThatIsCutInsideABlockOrItsHeaderIsRefused() throws IOException {
        List<Long> ends = write("a.avro", writer -> {}, record(SCHEMA, 1L, "a"), record(SCHEMA, 2L, "b"));
        byte[] whole = Files.readAllBytes(folder.resolve("a.avro"));
        for (int length = 0; length <= whole.length; length++) {
            Files.write(folder.resolve("cut.avro"), Arrays.copyOf(whole, length));
            if (ends.contains((long) length)) {
                assertThat(read("cut.avro")).hasSize(ends.indexOf((long) length));
            } else {
                assertThatThrownBy(() -> read("cut.avro"), "cut at %d", length)
                        .isInstanceOf(BadInputException.class)
                        .hasMessageContaining("cut.avro");
            }
        }
    }

    @Test
    void aBlockThatStatesAnAbsurdLengthIsRefused() throws IOException {
        long header =
                write("a.avro", writer -> {}, record(SCHEMA, 1L, "abcdefgh")).get(0);
        byte[] bytes = Files.readAllBytes(folder.resolve("a.avro"));
        // After the count of records, the largest int.
        System.arraycopy(new byte[] {-2, -1, -1, -1, 15}, 0, bytes, (int) header + 1, 5);
        Files.write(folder.resolve("a.avro"), bytes);
        assertThatThrownBy(() -> read("a.avro"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("damaged");
    }

    @Test
    void aBadValueIsNamedByFileAndRow() throws IOException {
        write("a.avro", writer -> {}, record(SCHEMA, 1L, "a"), record(SCHEMA, 1L << 40, "b"));
        DeltaTable table = DeltaTable.create(folder.resolve("table").toString(), "id INT, note STRING")
                .run();
        assertThatThrownBy(() -> table.append(AvroInput.of(folder.resolve("a.avro"))))
                .hasMessageContaining("a.avro row 2, column \"id\": 1099511627776 does not fit");
    }

    @Test
    void aClassThatTheSchemaNamesIsNotMade() throws IOException {
        write("a.avro", writer -> {}, record(schema("v", "{'type':'string','java-class':'java.net.URL'}"), "no URL"));
        assertThat(read("a.avro")).containsExactly(Map.of("v", "no URL"));
    }

    @Test
    void onlyOldDatesInSparksLegacyCalendarAreRefused() throws IOException {
        Schema dates = schema("day", "{'type':'int','logicalType':'date'}");
        Consumer<DataFileWriter<GenericRecord>> spark2 = writer -> writer.setMeta("org.apache.spark.version", "2.4.8");
        write("new.avro", spark2, record(dates, 0));
        write("old.avro", spark2, record(dates, -200_000));

        assertThat(read("new.avro")).containsExactly(Map.of("day", LocalDate.EPOCH));
        assertThatThrownBy(() -> read("old.avro")).hasMessageContaining("legacy calendar");
    }
}
