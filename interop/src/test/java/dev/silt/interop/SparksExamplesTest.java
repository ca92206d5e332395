package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.testing.Rows;
import dev.silt.peer.PeerException;
import dev.silt.sql.SqlResult;
import dev.silt.sql.SqlSession;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Runs the examples that Spark gives for all of its functions and operators. */
class SparksExamplesTest {
    private static final Pattern EXAMPLE = Pattern.compile("> (SELECT [^;]*);");
    private static final Pattern VARYING = Pattern.compile("uuid\\(|now\\(|current_|(?:unix_timestamp)\\(\\)");
    private static final Pattern NAMED = Pattern.compile("Silt does not run |Silt has no (?:function|type) ");

    @Test
    void eachGivesSparksValuesOrIsRefusedByName() {
        SqlSession silt = new SqlSession();
        int compared = 0;
        for (String example : examples()) {
            try (SqlResult result = silt.execute(example)) {
                assertThat(Rows.comparable(result.rows()))
                        .as(example)
                        .isEqualTo(Spark.sql(example).values());
                compared++;
            } catch (SiltException e) {
                // A few examples are valid only under another setting.
                if (!NAMED.matcher(e.getMessage()).find()) {
                    assertThatThrownBy(() -> Spark.sql(example), "%s: %s", example, e.getMessage())
                            .isInstanceOf(PeerException.class);
                }
            }
        }
        assertThat(compared).isGreaterThan(300);
    }

    private static List<String> examples() {
        List<String> examples = new ArrayList<>();
        for (Object function : Spark.sql("SHOW SYSTEM FUNCTIONS").column(0)) {
            Matcher example = EXAMPLE.matcher(Spark.sql("DESCRIBE FUNCTION EXTENDED `" + function + "`")
                    .column(0)
                    .toString());
            while (example.find()) {
                if (!VARYING.matcher(example.group(1)).find()) {
                    examples.add(example.group(1));
                }
            }
        }
        return examples;
    }
}
