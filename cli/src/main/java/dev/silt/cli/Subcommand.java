package dev.silt.cli;

import dev.silt.columnar.StorageException;
import dev.silt.columnar.compute.ValueText;
import dev.silt.compaction.health.Figures;
import dev.silt.table.SiltContext;
import dev.silt.table.model.Json;
import io.delta.kernel.types.TimestampType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A command, with the options that all of them take. {@link Main} lists them. */
@Command(sortOptions = false, abbreviateSynopsis = true, optionListHeading = "%n")
abstract class Subcommand {
    private static final int CHARACTERS_AT_ONCE = 1 << 16;

    private static final int LAST = 100;
    private static final long LEAST_MEMORY = 1 << 20;

    @Option(names = "--json", order = LAST, description = "Print one JSON object of metrics.")
    boolean json;

    @Option(
            names = "--memory",
            order = LAST + 1,
            paramLabel = "SIZE",
            converter = Amounts.Size.class,
            description = "The memory budget, past which work spills to disk. Default: two fifths of the heap.")
    @Nullable
    Long memory;

    @Option(names = "--threads", order = LAST + 2, paramLabel = "N", description = "Default: one for each core.")
    @Nullable
    Integer threads;

    @Option(
            names = "--storage-option",
            order = LAST + 3,
            paramLabel = "K=V",
            description = "A setting of the store, such as s3.storageClass=INTELLIGENT_TIERING.")
    Map<String, String> storageOptions = new LinkedHashMap<>();

    @Option(
            names = "--settings",
            order = LAST + 4,
            paramLabel = "FILE",
            description = "The catalogs' settings. Default: $SILT_SETTINGS, or ~/.config/silt/settings.properties.")
    @Nullable
    Path settings;

    @Option(
            names = "--mask-key-file",
            order = LAST + 3,
            paramLabel = "FILE",
            description = "A file with the key of hashed columns. Default: SILT_MASK_KEY.")
    @Nullable
    Path maskKeyFile;

    @Option(names = "--debug", order = LAST + 5, description = "Print a stack trace with an error.")
    boolean debug;

    @Option(
            names = {"-h", "--help"},
            order = LAST + 6,
            usageHelp = true,
            description = "Print this help.")
    boolean help;

    private final long started = System.nanoTime();

    abstract void run(Terminal terminal);

    /**
     * Whether a command that completed must still exit with a failure, as when it found damage or failed for one table.
     */
    boolean foundFaults() {
        return false;
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new UsageException(otherwise);
        }
    }

    /** Parses an option's timestamp. {@code expected} is the start of the error message if it is invalid. */
    static Instant instant(String timestamp, String expected) {
        if (ValueText.parse(TimestampType.TIMESTAMP, timestamp) instanceof Instant time) {
            return time;
        }
        throw new UsageException(expected + " a time such as 2024-01-31T09:30:00Z.");
    }

    final SiltContext context() {
        SiltContext context =
                SiltContext.defaults().withStorageOptions(storageOptions).withCatalogSettings(settings);
        if (maskKeyFile != null) {
            try {
                context = context.withMaskKey(Files.readString(maskKeyFile).stripTrailing());
            } catch (IOException e) {
                throw StorageException.of("read " + maskKeyFile, e);
            }
        }
        if (threads != null) {
            require(threads >= 1, "--threads must be at least 1.");
            context = context.withThreads(threads);
        }
        if (memory != null) {
            long heap = Runtime.getRuntime().maxMemory();
            require(memory >= LEAST_MEMORY, "--memory must be at least 1MiB. Give it a unit, as in 512MiB.");
            require(
                    memory <= heap / 3 * 2,
                    "--memory can be at most two thirds of Java's heap, which is " + Figures.size(heap)
                            + ". Raise that with -Xmx in JAVA_OPTS.");
            context = context.withMemoryBudget(memory);
        }
        return context;
    }

    final Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - started);
    }

    /** Prints the metrics with {@code --json}, and otherwise the sentence. */
    final void report(Terminal terminal, String sentence, Map<String, @Nullable Object> metrics) {
        if (!json) {
            terminal.println(sentence);
            return;
        }
        // Lists are printed in pieces, since a vacuum's may name a million files.
        StringBuilder text = new StringBuilder();
        String before = "{";
        for (Map.Entry<String, @Nullable Object> metric : withMillis(metrics).entrySet()) {
            text.append(before).append(Json.write(metric.getKey())).append(':');
            before = ",";
            if (!(metric.getValue() instanceof List<?> list)) {
                text.append(Json.write(metric.getValue()));
                continue;
            }
            text.append('[');
            for (int i = 0; i < list.size(); i++) {
                text.append(i == 0 ? "" : ",").append(Json.write(list.get(i)));
                if (text.length() >= CHARACTERS_AT_ONCE) {
                    terminal.print(Printable.line(text.toString()));
                    text.setLength(0);
                }
            }
            text.append(']');
        }
        terminal.println(text + "}");
    }

    final String json(Map<String, @Nullable Object> metrics) {
        return Json.write(withMillis(metrics));
    }

    private Map<String, @Nullable Object> withMillis(Map<String, @Nullable Object> metrics) {
        Map<String, @Nullable Object> all = new LinkedHashMap<>(metrics);
        all.put("millis", elapsed().toMillis());
        return all;
    }
}
