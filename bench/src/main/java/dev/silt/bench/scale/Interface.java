package dev.silt.bench.scale;

import dev.silt.services.Minio;
import dev.silt.sql.SqlSession;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.Changes;
import dev.silt.table.DeltaTable;
import dev.silt.table.Scan;
import dev.silt.table.SiltContext;
import dev.silt.table.ingest.Appender;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A way to reach the features. */
enum Interface {
    BATCHES,
    S3,
    RECORDS,
    MAPS,
    APPENDER,
    SQL,
    COMMAND;

    private static final int ROWS_PER_CALL = 100;

    record Row(long id, long part, String device, double value, String payload) {
        static Row of(long id) {
            return new Row(id, 0, "dev_" + id * 31 % 1000, (double) (id * 37 % 10_000) / 100, "note");
        }

        Map<String, Object> toMap() {
            return Map.of("id", id, "part", part, "device", device, "value", value, "payload", payload);
        }
    }

    String newLocation(Path folder) {
        return this == S3 ? Minio.newLocation("s3") : folder.resolve("table").toString();
    }

    /** A new object, so that each feature pays for reading the log. */
    DeltaTable open(Sample sample) {
        return DeltaTable.at(
                sample.location(),
                SiltContext.defaults()
                        .withStorageOptions(this == S3 ? Minio.endpoint().options() : Map.of()));
    }

    /** Whether it reads its rows from the Parquet files ROWS and CHANGES, which are beside the table. */
    boolean readsFiles() {
        return this == SQL || this == COMMAND;
    }

    /** The work to time, or null if this interface does not offer the feature or adds nothing to {@link #BATCHES}. */
    @Nullable
    Runnable work(Feature feature, Sample sample) {
        DeltaTable table = open(sample);
        String sql = feature.sql;
        String command = feature.command;
        return switch (this) {
            case BATCHES, S3 -> () -> feature.call.accept(table, sample);
            case RECORDS ->
                withObjects(
                        feature,
                        table,
                        sample,
                        row -> row,
                        scan -> scan.stream(Row.class),
                        feed -> feed.stream(Row.class));
            case MAPS -> withObjects(feature, table, sample, Row::toMap, Scan::maps, Changes::maps);
            case APPENDER ->
                switch (feature) {
                    case APPEND -> () -> feed(table.appender(), rows(sample.rows(), 1));
                    case MERGE -> () -> feed(table.appender().upsertOn("id"), changes(sample));
                    default -> null;
                };
            case SQL -> sql == null ? null : () -> Feature.drain(new SqlSession().execute(fill(sql, sample)));
            case COMMAND -> command == null ? null : () -> launch(command, sample);
        };
    }

    private static @Nullable Runnable withObjects(
            Feature feature,
            DeltaTable table,
            Sample sample,
            Function<Row, Object> convert,
            Function<Scan, Stream<?>> scanned,
            Function<Changes, Stream<?>> changed) {
        return switch (feature) {
            case APPEND -> () -> table.append(rows(sample.rows(), 1).map(convert));
            case OVERWRITE ->
                () -> table.write(rows(sample.rows(), 1).map(convert))
                        .overwrite()
                        .run();
            case MERGE -> () -> Feature.upsert(table.merge(changes(sample).map(convert)));
            case SCAN -> () -> drain(scanned.apply(table.snapshot().scan()));
            case FILTERED_SCAN ->
                () -> drain(scanned.apply(table.snapshot().scan().where("device = 'dev_7'")));
            case CHANGE_FEED -> () -> drain(changed.apply(table.changesFrom(0)));
            default -> null;
        };
    }

    private static Stream<Row> rows(long end, long step) {
        return LongStream.iterate(0, id -> id < end, id -> id + step).mapToObj(Row::of);
    }

    private static Stream<Row> changes(Sample sample) {
        return rows(sample.rows() * 11 / 10, Sample.ROWS_PER_CHANGE);
    }

    private static void drain(Stream<?> rows) {
        try (rows) {
            rows.forEach(row -> {});
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Closing waits for the rows, and throws if the appender has stopped.
    private static void feed(AppenderBuilder options, Stream<Row> rows) {
        try (Appender appender = options.open()) {
            for (Iterator<Row> left = rows.iterator(); left.hasNext(); ) {
                List<Row> call = new ArrayList<>();
                while (left.hasNext() && call.size() < ROWS_PER_CALL) {
                    call.add(left.next());
                }
                appender.append(call);
            }
        }
    }

    private static void launch(String command, Sample sample) {
        ProcessBuilder builder = new ProcessBuilder(Stream.of(("./silt " + command).split(" ", -1))
                        .map(word -> fill(word, sample))
                        .toList())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment().put("JAVA_OPTS", "-Xmx256m");
        try {
            Process process = builder.start();
            String errors = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(errors);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String fill(String text, Sample sample) {
        return text.replace("LOADED", Long.toString(sample.loaded()))
                .replaceAll("\\b(ROWS|CHANGES)\\b", "TABLE.$1.parquet")
                .replaceAll("(?<!ALTER )TABLE", Matcher.quoteReplacement(sample.location()));
    }
}
