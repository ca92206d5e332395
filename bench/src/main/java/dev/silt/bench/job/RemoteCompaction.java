package dev.silt.bench.job;

import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.Trial;
import dev.silt.peer.Peer;
import dev.silt.services.FaultyProxy;
import dev.silt.services.Minio;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.model.DataFile;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Compaction on a store that is as far away as S3. */
final class RemoteCompaction {
    private static final Duration DELAY = Duration.ofMillis(30);
    private static final long TARGET_BYTES = 128 << 20;

    private RemoteCompaction() {}

    static List<Result> run(Trial trial) throws IOException {
        long rows = trial.rows() / 10;
        Storage original = Storage.at(trial.inputs().smallFiles(rows).toString());
        SiltContext direct =
                SiltContext.defaults().withStorageOptions(Minio.endpoint().options());
        try (FaultyProxy proxy = new FaultyProxy(Minio.endpoint())) {
            proxy.delayEachRequest(DELAY);
            Peer worker = trial.start(proxy.endpoint()::configure);
            Trial.Run run = target -> {
                DeltaTable table = DeltaTable.at(Minio.newLocation("s3"), direct);
                List<String> paths = new ArrayList<>(List.of("_delta_log/_last_checkpoint"));
                long last = DeltaTable.open(original.location()).snapshot().version();
                original.list("", "").forEachRemaining(file -> paths.add(file.path()));
                original.list("_delta_log", String.format(Locale.ROOT, "%020d", last))
                        .forEachRemaining(file -> paths.add(file.path()));
                copy(
                        paths.stream().distinct().toList(),
                        original,
                        Internals.log(table).storage());
                proxy.takeRequests();
                double seconds = worker.call("optimize", table.location(), TARGET_BYTES, "")
                        .seconds();
                List<String> live = table.snapshot().files().stream()
                        .map(DataFile::storagePath)
                        .toList();
                copy(live, Internals.log(table).storage(), Storage.at(target.toString()));
                return seconds;
            };
            Path compacted = trial.path("s3-compacted");
            List<Double> seconds = trial.time(compacted, run);
            List<Path> files;
            try (Stream<Path> found = Files.list(compacted)) {
                files = found.toList();
            }
            trial.checker().requireRows(files, trial.inputs().query(rows));
            Result result = trial.result("Compact on S3, 30 ms a request", seconds, files);
            return List.of(new Result(
                    result.name(),
                    seconds,
                    result.bytes(),
                    result.peakBytes(),
                    proxy.takeRequests().size() + " requests"));
        }
    }

    private static void copy(List<String> paths, Storage from, Storage to) {
        paths.parallelStream().forEach(path -> {
            try {
                to.overwrite(path, from.read(path));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
