package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlCommandTest {
    @TempDir
    Path folder;

    @Test
    void printsAQueryOfANamedTableInEachFormat() {
        Silt.write(folder, "id,name\n1,a\n2,=b\n");
        String query = "SELECT name, id * 10 AS n FROM t ORDER BY id";

        assertThat(Silt.ok("sql", "--table", "t=" + folder, query))
                .isEqualTo("name   n\n----  --\na     10\n=b    20\n");
        assertThat(Silt.ok("sql", "--table", "t=" + folder, query, "--format", "csv")
                        .lines())
                .containsExactly("name,n", "a,10", "\"'=b\",20");
        assertThat(Silt.ok("sql", "--table", "t=" + folder, query, "--format", "csv", "--exact-text"))
                .endsWith("\n=b,20\n");
        assertThat(Silt.ok("sql", "--json", "INSERT INTO delta.`" + folder + "` VALUES (3, 'c')"))
                .isEqualTo("{\"version\":1,\"num_inserted_rows\":1,\"num_added_files\":1}\n");
    }

    @Test
    void statementsMayStartWithAComment() {
        assertThat(Silt.ok("sql", "-- the answer\nSELECT 42 a", "--format", "csv")
                        .lines())
                .containsExactly("a", "42");
    }

    @Test
    void keepsMetricsOutOfCsv() {
        Silt run = Silt.run(
                "CREATE TABLE t LOCATION '" + folder + "' AS SELECT 1 a; SELECT * FROM t",
                false,
                new Object[] {"sql", "--format", "csv"});

        assertThat(run.out().lines()).containsExactly("a", "1");
        assertThat(run.err()).contains("num_inserted_rows");
    }

    @Test
    void aScriptStopsAtItsFirstError() throws IOException {
        Path script =
                Files.writeString(folder.resolve("a.sql"), "\ufeff-- first\r\nSELECT 1 a;\nSELEC 2;\nSELECT 3 c;");

        Silt run = Silt.run("sql", "--file", script, "--echo");

        assertThat(run.out()).endsWith("-- first\nSELECT 1 a;\na\n-\n1\n");
        assertThat(run.err()).hasLineCount(1).contains("line 3, character 1", "unexpected SELEC");
        assertThat(run.status()).isEqualTo(1);
    }

    @Test
    void aTerminalGetsAScreenfulWithControlCharactersSpelledOut() {
        Silt run = Silt.run("", true, new Object[] {"sql", "SELECT '\\u001b[2J' x FROM range(5000)"});

        assertThat(run.out()).hasLineCount(1002).contains("\\u001b[2J").doesNotContain("\u001b");
        assertThat(run.err()).contains("Stopped at 1,000 rows");
    }
}
