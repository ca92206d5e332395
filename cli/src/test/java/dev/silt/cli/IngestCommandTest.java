package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.DeltaTable;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IngestCommandTest {
    @TempDir
    Path folder;

    private Path table() {
        return folder.resolve("table");
    }

    private Silt ingest(String lines, Object... options) {
        return Silt.run(
                lines,
                false,
                Stream.concat(
                                Stream.of("ingest", table(), "-", "--schema", "id BIGINT NOT NULL, v STRING"),
                                Stream.of(options))
                        .toArray());
    }

    @Test
    void aRerunOfANamedSourceStoresOnlyTheNewLines() {
        String first = "\ufeff{\"id\":1}\r\n\r\n{\"id\":2,\"v\":\"é\"}";
        assertThat(ingest(first, "--source", "app").succeeded()).contains("stored 2 rows");
        assertThat(ingest(first + "\n{\"id\":3}\n", "--source", "app", "--json").succeeded())
                .contains("\"rows\":1,");

        assertThat(Silt.rows(table())).containsExactlyInAnyOrder("1,", "2,é", "3,");
        assertThat(DeltaTable.open(table()).snapshot().applicationVersion("silt.lines:app"))
                .hasValue(5);
        ingest("{\"id\":4}\n", "--source", "app").failed(1, "has 4 lines", "only 1");
    }

    @Test
    void otherInputUnderTheSameSourceIsRefusedAndNotSkipped() {
        ingest("{\"id\":1}\n", "--source", "app").succeeded();
        ingest("{\"id\":2}\n", "--source", "app").failed(1, "starts with another line");
        ingest("{\"id\":2}\n{\"id\":3}\n", "--source", "app").failed(1, "starts with another line");
        assertThat(Silt.rows(table())).containsExactly("1,");
    }

    @Test
    void aBadLineStopsTheRunThereUntilADeadLetterTableIsNamed() {
        String lines = "{\"id\":1}\n{\"id\":\"x\"}\n{\"id\":3}\n";
        ingest(lines, "--source", "app").failed(1, "standard input line 2, column \"id\"", "--dead-letters");
        assertThat(Silt.rows(table())).containsExactly("1,");

        Path dead = folder.resolve("dead");
        assertThat(ingest(lines, "--source", "app", "--dead-letters", dead).succeeded())
                .contains("1 row", "1 dead letter");
        assertThat(Silt.rows(table())).containsExactlyInAnyOrder("1,", "3,");
        assertThat(Silt.rows(dead, "--columns", "source,offset")).containsExactly("silt.lines:app,2");
    }

    @Test
    void eachLineTakesAnIdAndTheDefaultsOfTheKeysThatItLacks() {
        String lines = "{\"k\":1}\n{\"k\":2,\"v\":null}\n{\"k\":3,\"id\":9}\n{\"k\":4,\"v\":\"own\"}";
        String columns = "id BIGINT GENERATED ALWAYS AS IDENTITY, k INT, v STRING DEFAULT 'new'";

        Object[] arguments = {"ingest", table(), "-", "--schema", columns, "--dead-letters", folder.resolve("dead")};

        assertThat(Silt.run(lines, false, arguments).succeeded()).contains("1 dead letter");

        assertThat(Silt.rows(table())).containsExactlyInAnyOrder("1,1,new", "2,2,", "3,4,own");
    }

    @Test
    void upsertsAndDeletesByKey() {
        String lines = "{\"id\":1,\"v\":\"a\"}\n{\"id\":2}\n{\"id\":1,\"v\":\"b\"}\n{\"id\":2,\"v\":\"gone\"}";
        ingest(lines, "--upsert-on", "id", "--delete-when", "v = 'gone'").succeeded();

        assertThat(Silt.rows(table())).containsExactly("1,b");
    }

    @Test
    void takesALineThatIsLongerThanItsBuffer() {
        String value = "x".repeat(3 << 20);
        ingest("{\"id\":1}\n{\"id\":2,\"v\":\"" + value + "\"}\n{\"id\":3}").succeeded();

        assertThat(Silt.rows(table()))
                .map(String::length)
                .containsExactlyInAnyOrder(2, ("2,\"" + value + "\"").length(), 2);
    }

    @Test
    void theLinesCreateAMissingTableAndTheirDeadLettersCanBeReplayed() {
        Path dead = folder.resolve("dead");
        Silt.run("{\"id\":1}\n", false, new Object[] {"ingest", table(), "-", "--sort-by", "id"})
                .succeeded();
        Silt.run("{\"id\":2,\"v\":\"a\"}\n", false, new Object[] {"ingest", table(), "-"})
                .failed(1, "--new-fields add");
        Silt.run("{\"id\":2,\"v\":\"a\"}\nbad", false, new Object[] {"ingest", table(), "-", "--dead-letters", dead})
                .succeeded();

        Object[] replay = {"ingest", table(), "-", "--dead-letters", dead, "--replay", "--new-fields", "add"};
        assertThat(Silt.ok(replay)).contains("stored 1 row", "1 dead letter again");
        assertThat(Silt.ok(replay)).contains("stored 0 rows");
        assertThat(Silt.rows(table())).containsExactlyInAnyOrder("1,", "2,a");
    }

    @Test
    void wrongUseIsRefusedBeforeAnythingIsCreated() {
        Silt.run("ingest", table(), "events", "--schema", "id INT").failed(2, "--brokers");
        ingest("", "--until-caught-up").failed(2, "only with a topic");
        ingest("", "--metadata", "key").failed(2, "--metadata goes only with a topic");
        ingest("", "--replay").failed(2, "--dead-letters");
        Silt.run("ingest", table(), "t", "--brokers", "127.0.0.1:1", "--format", "avro")
                .failed(2, "--schema-registry");
        Silt.run("ingest", table(), "t", "--brokers", "127.0.0.1:1", "--schema-registry", "http://127.0.0.1:1")
                .failed(2, "would be ignored");
        Silt.run("ingest", table(), "t.*", "--brokers", "127.0.0.1:1").failed(1, "--pattern");
        Silt.run("ingest", table(), "t", "--brokers", "127.0.0.1:1", "--start-offsets", "t=1")
                .failed(2, "TOPIC:PARTITION");

        assertThat(table()).doesNotExist();
    }
}
