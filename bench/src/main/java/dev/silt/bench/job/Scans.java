package dev.silt.bench.job;

import dev.silt.bench.trial.Engine;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.Trial;
import dev.silt.peer.Peer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Each engine reads the table that it wrote into columns in its memory. */
final class Scans {
    private Scans() {}

    static List<Result> everything(Trial trial) throws IOException {
        Path table = trial.path(Writes.APPENDED);
        if (!Files.exists(table)) {
            trial.holding("load", trial.rows()).call("append", table);
        }
        Peer worker = trial.start();
        Path copy = trial.path("scanned");
        List<Double> seconds = trial.time(copy, unused -> {
            Peer.Reply reply = worker.call("scan", table);
            if (!reply.value().equals(trial.rows())) {
                throw new IllegalStateException("The scan gave " + reply.value() + " rows of " + trial.rows() + ".");
            }
            return reply.seconds();
        });
        Result result = trial.result("Scan", seconds, List.of());
        if (trial.engine() == Engine.SILT) {
            worker.call("append", copy);
            Writes.checkedFiles(trial, copy, trial.rows());
        }
        return List.of(result);
    }
}
