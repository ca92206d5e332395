package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.compaction.verify.Verify;
import dev.silt.sql.SqlSession;
import dev.silt.table.DeltaTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A table on which Spark and Silt take turns. Their statements call it {@code $t}. */
record SharedTable(Path folder) {
    Spark.Result spark(String statement) {
        return Spark.sql(statement.replace("$t", Spark.table(folder)));
    }

    void silt(String statements) {
        new SqlSession().executeScript(statements.replace("$t", Spark.table(folder)), (text, result) -> {});
    }

    DeltaTable open() {
        return DeltaTable.open(folder);
    }

    /** Silt compacts, checkpoints and vacuums, and finds nothing wrong afterwards. */
    void maintain() {
        silt("OPTIMIZE $t");
        open().checkpoint();
        Vacuum.of(open()).retain(Duration.ZERO).force().run();
        assertThat(Verify.of(open()).deep().run().faults()).isEmpty();
    }

    /** Checks the values of a query of one column in both engines. */
    void assertBothGive(String query, Object... values) {
        assertThat(spark(query).column(0)).as("Spark").containsExactly(values);
        List<List<Object>> rows = new SqlSession()
                .execute(query.replace("$t", Spark.table(folder)))
                .rows();
        assertThat(rows.stream().map(row -> row.get(0)).toList()).as("Silt").containsExactly(values);
    }
}
