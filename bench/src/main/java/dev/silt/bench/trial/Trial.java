package dev.silt.bench.trial;

import dev.silt.bench.shape.Shape;
import dev.silt.peer.Commands;
import dev.silt.peer.Peer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One engine's turn at one shape. It has one process at a time, and a folder that is emptied at the end. */
public final class Trial implements AutoCloseable {
    private static final int WARM_UP_RUNS = 6;

    private final Engine engine;
    private final Shape shape;
    private final Settings settings;
    private final Inputs inputs;
    private final Checker checker;
    private final Path folder;
    private @Nullable Peer worker;
    private List<Object> loaded = List.of();
    private @Nullable String version;

    public Trial(Engine engine, Shape shape, Settings settings, Inputs inputs, Checker checker) throws IOException {
        this.engine = engine;
        this.shape = shape;
        this.settings = settings;
        this.inputs = inputs;
        this.checker = checker;
        this.folder = settings.folder().resolve("tables");
        delete(folder);
        Files.createDirectories(folder);
    }

    /** Something to time, which makes a new table. */
    @FunctionalInterface
    public interface Run {
        double seconds(Path table) throws IOException;
    }

    public Engine engine() {
        return engine;
    }

    public Shape shape() {
        return shape;
    }

    public double scale() {
        return settings.scale();
    }

    public long rows() {
        return shape.rows(settings.scale());
    }

    Settings settings() {
        return settings;
    }

    public Inputs inputs() {
        return inputs;
    }

    public Checker checker() {
        return checker;
    }

    public Optional<String> version() {
        return Optional.ofNullable(version);
    }

    public Path path(String name) {
        return folder.resolve(name);
    }

    /** The engine in a new process that holds no rows. The options are for Silt's JVM. */
    public Peer start(String... jvmOptions) throws IOException {
        return start(process -> process, jvmOptions);
    }

    /** The same, with changes to the process's environment. */
    public Peer start(UnaryOperator<ProcessBuilder> changes, String... jvmOptions) throws IOException {
        List<String> options = new ArrayList<>(List.of(jvmOptions));
        options.addAll(settings.siltOptions());
        return start(engine.worker(engine == Engine.SILT ? options : Engine.LARGE_HEAP), changes);
    }

    Peer start(List<String> command, UnaryOperator<ProcessBuilder> changes) throws IOException {
        stop();
        worker = new Peer(
                changes.apply(Commands.process(command)), settings.folder().resolve(engine + ".log"));
        version = worker.call("version").value().toString();
        return worker;
    }

    /** The engine with rows in its memory, put there by the request {@code load} or {@code load-records}. */
    public Peer holding(String request, long rows) throws IOException {
        List<Object> load = loadRequest(request, rows);
        if (worker != null && loaded.equals(load)) {
            return worker;
        }
        Peer fresh = request.equals("load-records") ? start(Engine.LARGE_HEAP.toArray(new String[0])) : start();
        fresh.call(load.toArray());
        loaded = load;
        return fresh;
    }

    List<Object> loadRequest(String request, long rows) throws IOException {
        return List.of(request, inputs.parquet(rows), shape.schema().toJson(), shape, rows);
    }

    /** Times a run several times over after untimed ones, and leaves the last run's table. */
    public List<Double> time(Path table, Run run) throws IOException {
        resetPeak();
        repeat(WARM_UP_RUNS, table, run);
        return repeat(settings.runs(), table, run);
    }

    /** The same with no untimed runs, for a run that starts a process of its own. */
    public List<Double> timeCold(Path table, Run run) throws IOException {
        return repeat(settings.runs(), table, run);
    }

    /** Makes {@code most} untimed runs on one table, or as many as the time for warm-ups allows. */
    public void warmUp(int most, Run run) throws IOException {
        Path table = path(UUID.randomUUID().toString());
        List<Double> times = new ArrayList<>();
        while (settings.allowsAnother(times, most)) {
            times.add(run.seconds(table));
        }
    }

    private List<Double> repeat(int most, Path table, Run run) throws IOException {
        List<Double> times = new ArrayList<>();
        while (settings.allowsAnother(times, most)) {
            // Each run has a new name, because engines remember the tables they have seen.
            Path attempt = path(UUID.randomUUID().toString());
            times.add(run.seconds(attempt));
            delete(table);
            if (Files.exists(attempt)) {
                Files.move(attempt, table);
            }
        }
        return times;
    }

    public List<Path> dataFiles(Path table) throws IOException {
        if (engine.keepsLog()) {
            return checker.liveFiles(table);
        }
        try (Stream<Path> files = Files.walk(table)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    /** A result with the peak memory since the last timing began. */
    public Result result(String name, List<Double> seconds, List<Path> files) throws IOException {
        return Result.of(name, seconds, files, peakBytes());
    }

    public void stop() throws IOException {
        if (worker != null) {
            worker.close();
        }
        worker = null;
        loaded = List.of();
    }

    @Override
    public void close() throws IOException {
        stop();
        delete(folder);
    }

    private void resetPeak() throws IOException {
        Optional<Path> file = processFile("clear_refs");
        if (file.isPresent()) {
            Files.writeString(file.get(), "5");
        }
    }

    long peakBytes() throws IOException {
        Optional<Path> status = processFile("status");
        return status.isEmpty()
                ? 0
                : Files.readAllLines(status.get()).stream()
                        .filter(line -> line.startsWith("VmHWM:"))
                        .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                        .sum();
    }

    // Only Linux has these.
    private Optional<Path> processFile(String name) {
        return Optional.ofNullable(worker)
                .map(peer -> Path.of("/proc", Long.toString(peer.pid()), name))
                .filter(Files::exists);
    }

    static void delete(Path tree) throws IOException {
        if (Files.exists(tree)) {
            try (Stream<Path> paths = Files.walk(tree)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }
}
