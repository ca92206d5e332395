package dev.silt.bench.scale;

import dev.silt.bench.shape.Payload;
import dev.silt.columnar.io.LocalOutputFile;
import dev.silt.columnar.parquet.write.ParquetOptions;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs each case on 100 rows, on its usual size and on ten times that, and prints how time and memory grow. */
@Command(name = "bench/run scale", showDefaultValues = true)
public final class Scale implements Callable<Integer> {
    private static final int GROWTH = 10;

    /** A time that grows by more than this is marked, unless it is too short to tell. */
    private static final double MOST_GROWTH = 15;

    private static final double LEAST_SECONDS = 0.5;

    /** The usual size. With one commit the rows grow, and otherwise the commits. */
    private record Case(String name, Interface way, Payload payload, long rows, int partitions, int commits) {}

    private static final List<Case> CASES = List.of(
            new Case("batches", Interface.BATCHES, Payload.SHORT_TEXT, 1_000_000, 1, 1),
            new Case("records", Interface.RECORDS, Payload.SHORT_TEXT, 200_000, 1, 1),
            new Case("maps", Interface.MAPS, Payload.SHORT_TEXT, 200_000, 1, 1),
            new Case("appender", Interface.APPENDER, Payload.SHORT_TEXT, 200_000, 1, 1),
            new Case("sql", Interface.SQL, Payload.SHORT_TEXT, 200_000, 1, 1),
            new Case("command", Interface.COMMAND, Payload.SHORT_TEXT, 100_000, 1, 1),
            new Case("s3", Interface.S3, Payload.SHORT_TEXT, 100_000, 10, 2),
            new Case("long-strings", Interface.BATCHES, Payload.LONG_TEXT, 5000, 1, 1),
            new Case("deep-nesting", Interface.BATCHES, Payload.NESTED, 50_000, 1, 1),
            new Case("mostly-nulls", Interface.BATCHES, Payload.MOSTLY_NULL, 50_000, 1, 1),
            new Case("partitions", Interface.BATCHES, Payload.SHORT_TEXT, 100_000, 1000, 1),
            new Case("versions", Interface.BATCHES, Payload.SHORT_TEXT, 2000, 1, 1000),
            new Case("files", Interface.BATCHES, Payload.SHORT_TEXT, 20_000, 1000, 10));

    private static final String MANY_FILES = "million-files";

    @Parameters(description = "The cases to run; all by default.")
    private List<String> names = List.of();

    @Option(names = "--scale", description = "Multiplies the usual size.")
    private double scale = 1;

    @Option(names = "--seed")
    private long seed = 1;

    @Option(names = "--folder", description = "Holds each table while it is in use.")
    private Path folder = Path.of("bench", "target");

    @Option(names = "--help", usageHelp = true)
    boolean help;

    private boolean failed;

    private Scale() {}

    public static void main(String[] arguments) {
        System.exit(run(arguments));
    }

    static int run(String... arguments) {
        return new CommandLine(new Scale()).execute(arguments);
    }

    @Override
    public Integer call() throws IOException {
        List<String> known = Stream.concat(CASES.stream().map(Case::name), Stream.of(MANY_FILES))
                .toList();
        if (!known.containsAll(names)) {
            System.err.println("The cases are " + known + ".");
            return 2;
        }
        System.out.println(
                "case          feature        100 rows s   usual s  ten times s  growth  usual MiB  ten times MiB");
        for (Case test : CASES) {
            if (names.isEmpty() || names.contains(test.name())) {
                Map<Feature, Cost> tiny = measure(test, 100, 1);
                Map<Feature, Cost> usual = measure(test, scale);
                measure(test, GROWTH * scale)
                        .forEach((feature, large) -> print(
                                test.name(),
                                feature.name().toLowerCase(Locale.ROOT).replace('_', ' '),
                                test.way() != Interface.COMMAND,
                                tiny.get(feature),
                                usual.get(feature),
                                large));
            }
        }
        if (names.isEmpty() || names.contains(MANY_FILES)) {
            Map<String, Cost> tiny = measureFiles(100);
            Map<String, Cost> usual = measureFiles(Math.round(100_000 * scale));
            measureFiles(Math.round(GROWTH * 100_000 * scale))
                    .forEach((step, large) -> print(MANY_FILES, step, true, tiny.get(step), usual.get(step), large));
        }
        return failed ? 1 : 0;
    }

    private Map<Feature, Cost> measure(Case test, double times) throws IOException {
        return measure(
                test,
                Math.round(test.rows() * times),
                test.commits() == 1 ? 1 : (int) Math.ceil(test.commits() * times));
    }

    private Map<Feature, Cost> measure(Case test, long rows, int commits) throws IOException {
        Path own = Files.createTempDirectory(Files.createDirectories(folder.toAbsolutePath()), "scale");
        Sample sample = new Sample(test.way().newLocation(own), test.payload(), rows, test.partitions(), commits, seed);
        DeltaTable table = test.way().open(sample);
        DeltaTable.create(sample.location(), test.payload().schema())
                .context(table.context())
                .partitionBy(test.partitions() > 1 ? new String[] {"part"} : new String[0])
                .property("delta.enableChangeDataFeed", "true")
                .run();
        if (test.way().readsFiles()) {
            save(sample.rows(0), sample.location() + ".ROWS.parquet");
            save(sample.changes(), sample.location() + ".CHANGES.parquet");
        }
        Map<Feature, Cost> costs = new EnumMap<>(Feature.class);
        for (Feature feature : Feature.values()) {
            if (feature == Feature.CONVERT) {
                delete(Internals.log(table).storage(), "_delta_log");
            }
            try {
                Runnable work = test.way().work(feature, sample);
                if (work != null) {
                    costs.put(feature, Cost.of(work));
                }
            } catch (RuntimeException | OutOfMemoryError e) {
                System.out.println(test.name() + ", " + feature + ", " + rows + " rows FAILED: " + e);
                e.printStackTrace();
                failed = true;
            }
        }
        delete(Internals.log(table).storage(), "");
        delete(Storage.at(own.toString()), "");
        Files.deleteIfExists(own.resolve("table"));
        Files.deleteIfExists(own);
        return costs;
    }

    /** Each step relies on those before, so a failure ends the run. */
    private Map<String, Cost> measureFiles(long files) throws IOException {
        Path own = Files.createTempDirectory(Files.createDirectories(folder.toAbsolutePath()), "scale");
        ManyFilesCase test = new ManyFilesCase(own, files);
        test.create();
        Map<String, Cost> costs = new LinkedHashMap<>();
        test.steps().forEach(step -> costs.put(step.name(), test.run(step)));
        delete(Storage.at(own.toString()), "");
        Files.deleteIfExists(own);
        return costs;
    }

    private static void print(
            String name, String feature, boolean hasHeap, @Nullable Cost tiny, @Nullable Cost usual, Cost large) {
        if (tiny == null || usual == null) {
            return;
        }
        double growth = large.seconds() / usual.seconds();
        System.out.printf(
                Locale.ROOT,
                "%-13s %-17s %7.3f %9.3f %12.3f %6.1f%s %s%n",
                name,
                feature,
                tiny.seconds(),
                usual.seconds(),
                large.seconds(),
                growth,
                growth > MOST_GROWTH && large.seconds() > LEAST_SECONDS ? "!" : " ",
                !hasHeap
                        ? ""
                        : String.format(Locale.ROOT, "%10d %14d", usual.heapBytes() >> 20, large.heapBytes() >> 20));
    }

    private static void save(Input rows, String path) throws IOException {
        try (Resources resources = Resources.defaults();
                BatchSource source = rows.open(null, resources);
                LocalOutputFile file = new LocalOutputFile(Path.of(path))) {
            ParquetWriter.writeAll(source, file, ParquetOptions.defaults(), resources);
        }
    }

    private static void delete(Storage storage, String inside) throws IOException {
        storage.walk(inside, file -> {
            try {
                storage.delete(List.of(file.path()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
