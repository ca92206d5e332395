package dev.silt.bench.job;

import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.TextFormat;
import dev.silt.bench.trial.Trial;
import dev.silt.peer.Peer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A text file into a table. Every engine is told the schema. */
final class TextWrites {
    private static final double SHARE_OF_ROWS = 0.3;

    private TextWrites() {}

    static List<Result> jsonLines(Trial trial) throws IOException {
        return write(trial, TextFormat.JSON_LINES);
    }

    static List<Result> csv(Trial trial) throws IOException {
        return write(trial, TextFormat.CSV);
    }

    private static List<Result> write(Trial trial, TextFormat format) throws IOException {
        long rows = trial.shape().rows(trial.scale() * SHARE_OF_ROWS);
        Path file = trial.inputs().text(rows, format);
        String schema = format.schema(trial.shape().schema()).toJson();
        Path schemaForPeers = trial.inputs().textSchema(rows, format);
        Peer worker = trial.start();
        Path table = trial.path("text");
        List<Double> seconds = trial.time(
                table,
                target -> worker.call("write-text", target, file, schema, schemaForPeers)
                        .seconds());
        List<Path> files = trial.dataFiles(table);
        trial.checker().requireRows(files, trial.inputs().textQuery(rows, format));
        return List.of(trial.result(format.title(), seconds, files));
    }
}
