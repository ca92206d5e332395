package dev.silt.bench;

import dev.silt.bench.job.Job;
import dev.silt.bench.job.Jobs;
import dev.silt.bench.shape.Shape;
import dev.silt.bench.trial.Checker;
import dev.silt.bench.trial.Engine;
import dev.silt.bench.trial.Inputs;
import dev.silt.bench.trial.Result;
import dev.silt.bench.trial.Settings;
import dev.silt.bench.trial.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs each chosen job on each shape and engine that it applies to. */
@Command(name = "bench/run", showDefaultValues = true, sortOptions = false)
public final class Bench implements Callable<Integer> {
    @Option(names = "--job", split = ",", description = "Jobs, or groups of them. Soaks run only when named.")
    private List<String> jobNames = List.of("first-run", "library", "warm");

    @Option(names = "--shape", split = ",", description = "seed-N is drawn from the number N.")
    private List<Shape> shapes = Stream.concat(Shape.FIXED.stream(), Stream.of(Shape.drawn(1), Shape.drawn(2)))
            .toList();

    @Option(names = "--engine", split = ",")
    private List<Engine> engines = List.of(Engine.values());

    @Option(names = "--runs", description = "The most timed runs of each job.")
    private int runs = 5;

    @Option(names = "--seconds", description = "A job's warm-ups stop once they add up to this, as do its timed runs.")
    private double seconds = 10;

    @Option(names = "--scale", description = "Multiplies the number of rows and commits.")
    private double scale = 1;

    @Option(names = "--silt-option", description = "An option for Silt's JVM, such as -Xmx256m.")
    private List<String> siltOptions = List.of();

    @Option(names = "--folder", description = "Holds inputs between runs, tables and logs.")
    private Path folder = Path.of("bench", "target", "work");

    @Option(names = "--help", usageHelp = true)
    boolean help;

    private final String command;

    private Bench(String[] arguments) {
        command = ("bench/run " + String.join(" ", arguments)).strip();
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench(arguments))
                .registerConverter(Shape.class, Shape::named)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, SQLException {
        List<Job> jobs;
        try {
            jobs = jobNames.stream()
                    .flatMap(name -> Jobs.named(name).stream())
                    .distinct()
                    .toList();
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage());
            return CommandLine.ExitCode.USAGE;
        }
        Settings settings =
                new Settings(Files.createDirectories(folder.toAbsolutePath()), scale, runs, seconds, siltOptions);
        Report report = new Report(settings);
        try (Checker checker = new Checker(settings.folder())) {
            for (Shape shape : shapes) {
                Inputs inputs = new Inputs(settings.folder(), shape, checker);
                for (Engine engine : engines) {
                    try (Trial trial = new Trial(engine, shape, settings, inputs, checker)) {
                        for (Job job : jobs) {
                            if (job.appliesTo(shape, engine)) {
                                run(job, trial, report);
                            }
                        }
                        trial.version().ifPresent(version -> report.addVersion(engine, version));
                    }
                }
            }
        }
        System.out.print(report.markdown(command));
        return report.failed() ? 1 : 0;
    }

    private static void run(Job job, Trial trial, Report report) {
        try {
            for (Result result : job.run(trial)) {
                System.err.printf(
                        Locale.ROOT,
                        "%s, %s, %s: %.4f s%n",
                        result.name(),
                        trial.shape(),
                        trial.engine(),
                        result.median());
                report.add(job.group(), trial.shape(), trial.engine(), result);
            }
        } catch (IOException | RuntimeException e) {
            String failure = job.name() + ", " + trial.shape() + ", " + trial.engine() + ": " + e;
            System.err.println(failure);
            report.addFailure(failure);
        }
    }
}
