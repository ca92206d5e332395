package dev.silt.bench.job;

import dev.silt.bench.shape.Shape;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.Trial;
import dev.silt.peer.Peer;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A text file of iot rows into a table. Every engine is told the schema. */
final class TextWrites {
    private static final double SHARE_OF_ROWS = 0.3;
    private static final String WITH_ISO_TIMES =
            "SELECT * REPLACE (strftime(make_timestamp(epoch_us(ts)), '%Y-%m-%dT%H:%M:%S.%gZ') AS ts) FROM ";

    private TextWrites() {}

    static List<Result> jsonLines(Trial trial) throws IOException {
        return write(trial, "JSON Lines", "jsonl", "*", Shape.IOT.schema());
    }

    static List<Result> csv(Trial trial) throws IOException {
        List<StructField> fields = new ArrayList<>(Shape.IOT.schema().fields());
        fields.addAll(((StructType) fields.remove(fields.size() - 1).getDataType()).fields());
        return write(trial, "CSV", "csv", "* EXCLUDE (location), location.*", new StructType(fields));
    }

    private static List<Result> write(Trial trial, String name, String format, String columns, StructType schema)
            throws IOException {
        long rows = Shape.IOT.rows(trial.scale() * SHARE_OF_ROWS);
        String query = "SELECT " + columns + " " + trial.inputs().query(rows);
        Path file = trial.inputs().text(rows, format, WITH_ISO_TIMES + "(" + query + ")");
        Peer worker = trial.start();
        Path table = trial.path(format);
        List<Double> seconds = trial.time(
                table,
                target -> worker.call(format, target, file, schema.toJson(), query)
                        .seconds());
        List<Path> files = trial.dataFiles(table);
        trial.checker().requireRows(files, query);
        return List.of(trial.result(name, seconds, files));
    }
}
