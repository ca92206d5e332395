package dev.silt.bench.trial;

import dev.silt.peer.Peer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Times first runs: each run is the only work of a new process. */
public final class NewProcesses implements AutoCloseable {
    private static final Path SILT_COMMAND = Path.of("cli", "target", "launcher", "silt", "bin", "silt");

    private final Trial trial;
    private final Host host;
    private final Launcher launcher;
    private long peakBytes;

    /** Stops the trial's worker, so that the processes have the machine to themselves. */
    public NewProcesses(Trial trial, Host host) throws IOException {
        this.trial = trial;
        this.host = host;
        // One idle start learns the engine's version, and reads its files into the system's cache.
        if (trial.version().isEmpty()) {
            trial.start();
        }
        trial.stop();
        launcher = new Launcher(trial.settings().folder());
    }

    /** The seconds from start to exit of the {@code silt} command with these arguments. */
    public double silt(List<?> arguments) {
        String options = "JAVA_OPTS=" + String.join(" ", jvmOptions());
        return run(List.of("env", options, SILT_COMMAND.toString()), arguments);
    }

    /** The seconds from start to exit of a program in {@code dev.silt.bench.worker}. */
    public double program(String name, List<?> arguments) {
        return run(Engine.own(name, jvmOptions()), arguments);
    }

    /** The seconds from start to exit of a peer in Python that runs one request. */
    public double peer(List<?> request) {
        return run(trial.engine().worker(List.of()), request);
    }

    /** The seconds, by the engine's own clock, of the first request after {@code load} has put rows in its memory. */
    public double afterLoading(String load, long rows, String request, Path table) throws IOException {
        Peer worker = trial.start(hosted(trial.engine().worker(jvmOptions())), process -> process);
        worker.call(trial.loadRequest(load, rows).toArray());
        double seconds = worker.call(request, table).seconds();
        peakBytes = Math.max(peakBytes, trial.peakBytes());
        trial.stop();
        return seconds;
    }

    /** A result with the peak memory of the largest process so far. */
    public Result result(String name, List<Double> seconds, List<Path> files) {
        return Result.of(name, seconds, files, peakBytes);
    }

    @Override
    public void close() throws IOException {
        launcher.close();
    }

    private double run(List<String> program, List<?> arguments) {
        Launcher.Usage usage = launcher.run(hosted(program), arguments);
        peakBytes = Math.max(peakBytes, usage.peakBytes());
        return usage.seconds();
    }

    private List<String> hosted(List<String> program) {
        return host == Host.LAMBDA ? launcher.onOneCore(program) : program;
    }

    private List<String> jvmOptions() {
        List<String> options = new ArrayList<>(host.jvmOptions());
        if (trial.engine() == Engine.SILT) {
            options.addAll(trial.settings().siltOptions());
        }
        return options;
    }
}
