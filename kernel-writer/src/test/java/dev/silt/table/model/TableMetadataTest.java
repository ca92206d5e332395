package dev.silt.table.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.DamagedTableException;
import dev.silt.table.testing.LogFixture;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableMetadataTest {
    @Test
    void theSchemaIsTheJsonThatKernelWrites() {
        FieldMetadata metadata = FieldMetadata.builder()
                .putFieldMetadata(
                        "inner",
                        FieldMetadata.builder()
                                .putLongArray("ids", new Long[] {1L, 2L})
                                .build())
                .build();
        StructType schema = new StructType()
                .add("Cost \"Total\" $", new DecimalType(38, 2), false, metadata)
                .add("m", new MapType(StringType.STRING, new ArrayType(TimestampNTZType.TIMESTAMP_NTZ, false), true))
                .add("s", new StructType().add("b", ByteType.BYTE));
        assertThat(SchemaJson.write(schema)).isEqualTo(schema.toJson());
        assertThat(SchemaJson.read(schema.toJson())).isEqualTo(schema);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "'name':1,'type':'long','nullable':true | name",
                "'name':'a','type':{'type':[]},'nullable':true | type",
                "'name':'a','type':{'type':'struct','fields':{}},'nullable':true | fields",
                "'name':'a','type':'long','nullable':'yes' | nullable",
                "'name':'a','type':'long','nullable':true,'metadata':[] | metadata",
                "'name':'a','type':'long','nullable':true,'metadata':{'sizes':[1.5,null]} | sizes"
            })
    void aSchemaWithAValueOfTheWrongTypeIsRefusedByItsKey(String field, String key) {
        String json = ("{'type':'struct','fields':[{" + field + "}]}").replace('\'', '"');
        assertThatThrownBy(() -> SchemaJson.read(json))
                .isInstanceOf(DamagedTableException.class)
                .hasMessageContaining("is not a valid Delta schema: \"" + key + "\"");
    }

    @Test
    void actionsAreSerialisable() throws Exception {
        DataFile file = DataFile.of("p", Collections.singletonMap("p", null), 1, 2, "{}");
        List<Action> actions =
                List.of(LogFixture.metadata("a", "b"), file, RemovedFile.of(file, 3, true), TableProtocol.BASIC);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(actions);
        }
        assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
                .isEqualTo(actions);
    }

    @Test
    void propertiesAreReadAsSparkSpellsThem() {
        assertThat(property("delta.logRetentionDuration", "INTERVAL 1 week 2 Days")
                        .logRetention())
                .hasDays(9);
        assertThat(property("delta.logRetentionDuration", "1.5 seconds").logRetention())
                .hasMillis(1500);
        assertThat(property("delta.targetFileSize", "100mb").targetFileSize()).isEqualTo(100 << 20);
        assertThat(property("delta.targetFileSize", "2 GiB").targetFileSize()).isEqualTo(2L << 30);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "interval", "7", "-1 days", "1 month", "2 days or so"})
    void aBadRetentionIsNeverTakenForAShortOne(String text) {
        assertThatThrownBy(property("delta.deletedFileRetentionDuration", text)::validate)
                .hasMessageContaining("delta.deletedFileRetentionDuration");
    }

    private static TableProperties property(String key, String value) {
        return new TableProperties(Map.of(key, value));
    }
}
