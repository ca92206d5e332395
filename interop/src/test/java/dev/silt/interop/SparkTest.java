package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.peer.PeerException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkTest {
    @Test
    void givesValuesThatCompareExactlyWithSilts() {
        Spark.Result result = Spark.sql(
                "SELECT 1Y, float('-0.0'), double('NaN'), 1.50, DATE '0001-01-01', X'00ff', 'é:',"
                        + " TIMESTAMP '1969-12-31 23:59:59.999999', named_struct('a', array(1, null), 'b', map(2L, true))");

        assertThat(result.types()).startsWith("TINYINT", "FLOAT", "DOUBLE", "DECIMAL(3,2)", "DATE");
        assertThat(result.values())
                .containsExactly(List.of(
                        (byte) 1,
                        -0.0f,
                        Double.NaN,
                        new BigDecimal("1.50"),
                        LocalDate.of(1, 1, 1),
                        "0x00ff",
                        "é:",
                        Instant.parse("1969-12-31T23:59:59.999999Z"),
                        Map.of("a", Arrays.asList(1, null), "b", Map.of(2L, true))));
    }

    @Test
    void reportsAnErrorAndCarriesOn() {
        assertThatThrownBy(() -> Spark.sql("SELECT 1 / 0"))
                .isInstanceOf(PeerException.class)
                .hasMessageContaining("[DIVIDE_BY_ZERO]");
        assertThat(Spark.sql("SELECT 1 AS one").rows()).containsExactly(Map.of("one", 1));
    }

    @Test
    void readsWhatItWrote(@TempDir Path folder) {
        Spark.sql("CREATE TABLE " + Spark.table(folder) + " USING delta AS SELECT id FROM range(3)");
        assertThat(Spark.sql("SELECT * FROM " + Spark.table(folder)).column(0)).containsExactlyInAnyOrder(0L, 1L, 2L);
    }
}
