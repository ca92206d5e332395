package dev.silt.bench.job;

import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.Trial;
import dev.silt.peer.Peer;
import dev.silt.sql.SqlSession;
import dev.silt.sql.parser.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The tutorial's SQL, which Silt and Spark run as it is. */
final class Statements {
    private static final Path SCRIPT = Path.of("examples", "tutorial", "tutorial.sql");
    private static final String EXPECTED = "-- = ";
    private static final long TUTORIAL_ROWS = 100_000;
    private static final long TUTORIAL_STEP_MICROS = 30_000_000;

    private Statements() {}

    /** Its two reports, on a table of the same days and formulas but more rows. DuckDB checks the answers. */
    static List<Result> reports(Trial trial) throws IOException {
        Path lake = trial.path("reports");
        List<String> statements = statements(lake);
        SqlSession session = new SqlSession();
        session.execute(find(statements, "VIEW readings")
                        .replace("range(" + TUTORIAL_ROWS + ")", "range(" + trial.rows() + ")")
                        .replace("_seconds(", "_micros(")
                        .replace("30 * id", TUTORIAL_STEP_MICROS * TUTORIAL_ROWS / trial.rows() + " * id"))
                .close();
        session.execute(find(statements, "CREATE TABLE iot")).close();
        session.execute(find(statements, "INSERT INTO iot")).close();
        Path table = lake.resolve("iot");
        Peer worker = trial.start();
        List<Result> results = new ArrayList<>();
        for (String name : List.of("daily report", "monthly report")) {
            String report =
                    find(statements, name).replace(" VERSION AS OF 2", "").replace(";", "");
            String query = report.replace("FROM iot", "FROM delta.`" + table + "`");
            List<List<String>> expected = trial.checker().query(report, "iot", trial.dataFiles(table));
            List<Double> seconds = trial.time(trial.path("unused"), unused -> {
                Peer.Reply reply = worker.call("sql", query);
                require(query, devicesAndMeans(rows(reply)), devicesAndMeans(expected));
                return reply.seconds();
            });
            results.add(trial.result("The tutorial's " + name, seconds, List.of()));
        }
        return results;
    }

    /** From starting a process until it has run the whole script. Every query's rows are checked. */
    static List<Result> tutorial(Trial trial) throws IOException {
        List<Double> seconds = trial.timeCold(trial.path("tutorial"), lake -> {
            List<String> statements = statements(lake);
            trial.stop();
            long start = System.nanoTime();
            Peer worker = trial.start();
            for (String statement : statements) {
                List<List<String>> rows = rows(worker.call("sql", statement));
                if (statement.contains("\nSELECT ")) {
                    require(
                            statement,
                            rows.stream()
                                    .map(row -> EXPECTED + String.join(", ", row))
                                    .toList(),
                            statement
                                    .lines()
                                    .filter(line -> line.startsWith(EXPECTED))
                                    .toList());
                }
            }
            return (System.nanoTime() - start) / 1e9;
        });
        return List.of(trial.result("The whole tutorial in a new process", seconds, List.of()));
    }

    private static List<String> statements(Path lake) throws IOException {
        Script script = new Script(Files.readString(SCRIPT).replace("'lake/", "'" + lake + "/"));
        List<String> statements = new ArrayList<>();
        while (script.hasNext()) {
            script.next();
            statements.add(script.written());
        }
        return statements;
    }

    private static String find(List<String> statements, String text) {
        return statements.stream()
                .filter(statement -> statement.contains(text))
                .findFirst()
                .orElseThrow();
    }

    private static List<List<String>> rows(Peer.Reply reply) {
        return ((List<?>) reply.value())
                .stream()
                        .map(row ->
                                ((List<?>) row).stream().map(String::valueOf).toList())
                        .toList();
    }

    private static List<String> devicesAndMeans(List<List<String>> rows) {
        return rows.stream()
                .map(row -> row.get(0) + " " + Double.parseDouble(row.get(1)))
                .toList();
    }

    private static void require(String statement, List<String> actual, List<String> expected) {
        if (!actual.equals(expected)) {
            throw new IllegalStateException(statement + " gave " + actual + ", not " + expected + ".");
        }
    }
}
