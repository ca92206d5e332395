package dev.silt.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LedgerSerializerTest {
    private static final String ACTIONS = """
            {"metaData":{"id":"t","format":{"provider":"parquet","options":{}},"schemaString":"{}","partitionColumns":["p"],\
            "configuration":{"k":"v"}}}
            {"add":{"path":"p=%25/a.parquet","partitionValues":{"p":null},"size":3,"modificationTime":4,"dataChange":true,\
            "stats":"{\\"numRecords\\":1}"}}
            """;

    private static final Ledger LEDGER = new Ledger(
            "app",
            "t",
            1_000_000_002,
            List.of(new Ledger.Pending(
                    2_000_000_004,
                    7,
                    List.of(new Staged(
                            new TableMetadata("t", null, null, "{}", List.of("p"), Map.of("k", "v"), null),
                            List.of(DataFile.of(
                                    "p=%/a.parquet", Collections.singletonMap("p", null), 3, 4, "{\"numRecords\":1}")),
                            5)))));

    /** Users' savepoints hold these bytes. A new format gets a new version, and this one stays readable. */
    private static byte[] formatOne() {
        HexFormat hex = HexFormat.of();
        return hex.parseHex("0003617070" + "000174" + "000000003b9aca02" + "00000001"
                + "0000000077359404" + "0000000000000007" + "00000001"
                + hex.toHexDigits(8 + ACTIONS.length()) + "0000000000000005"
                + hex.formatHex(ACTIONS.getBytes(StandardCharsets.UTF_8)));
    }

    @Test
    void formatOneIsReadAndWritten() throws IOException {
        LedgerSerializer serializer = new LedgerSerializer();

        assertThat(serializer.deserialize(1, formatOne())).isEqualTo(LEDGER);
        assertThat(serializer.getVersion()).isEqualTo(1);
        assertThat(serializer.serialize(LEDGER)).isEqualTo(formatOne());
    }

    @Test
    void aLaterFormatIsRefused() {
        assertThatThrownBy(() -> new LedgerSerializer().deserialize(2, formatOne()))
                .hasMessageContaining("has format 2");
    }
}
