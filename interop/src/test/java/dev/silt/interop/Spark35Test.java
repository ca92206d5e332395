package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import io.delta.kernel.types.StructType;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Spark 3.5 with Delta 3.2. */
class Spark35Test extends OlderSparkTests {
    Spark35Test() {
        super("3.5");
    }

    @Override
    StructType everyType() {
        return ReadsSiltTables.EVERY_TYPE;
    }

    @Override
    String propertiesOfTimestampTable() {
        return "delta.enableChangeDataFeed = true, delta.enableDeletionVectors = true";
    }

    @Test
    void readsAndWidensAColumnThatSiltWidenedUnderThePreviewFeature() {
        sql("CREATE TABLE " + name + " USING delta TBLPROPERTIES (delta.enableTypeWidening = true) AS SELECT 1Y AS n");
        DeltaTable table = Tables.at(folder);
        assertThat(Internals.state(table.snapshot()).protocol().writerFeatures())
                .contains("typeWidening-preview");

        table.alter().changeType("n", "SMALLINT").run();
        table.append(Tables.batch("n SMALLINT", new Object[] {(short) 300}));
        assertThat(read()).containsExactlyInAnyOrder(Map.of("n", (short) 1), Map.of("n", (short) 300));

        sql("ALTER TABLE " + name + " ALTER COLUMN n TYPE INT");
        assertThat(Tables.rows(table.snapshot())).containsExactlyInAnyOrder(Map.of("n", 1), Map.of("n", 300));
    }
}
