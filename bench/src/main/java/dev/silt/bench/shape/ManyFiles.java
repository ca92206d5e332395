package dev.silt.bench.shape;

import dev.silt.table.DeltaTable;
import dev.silt.table.model.DataFile;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * A table of very many one-row files and as many tombstones, with no checkpoint. Its log is written as text, as another
 * engine would: one commit adds all the files that 50 more replace. Each file has its own random name and bounds.
 *
 * @param scattered whether each file is in another partition than the one before, and not in runs as ingestion leaves them
 */
public record ManyFiles(int files, int partitions, boolean scattered) {
    private static final String SCHEMA = "part BIGINT, id BIGINT, time TIMESTAMP, device STRING, value DOUBLE";
    private static final int SMALL_COMMITS = 50;
    private static final Instant TIME = Instant.parse("2026-01-01T00:00:00Z");

    /** A row. Those in the table's files have their partition as their id. */
    public record Row(long part, long id, Instant time, String device, double value) {
        public static Row of(long part, long id) {
            return new Row(part, id, TIME, "dev_5", 0);
        }
    }

    /** Writes the log alone, which is enough to plan a read. */
    public void writeLog(Path table) throws IOException {
        write(table, false);
    }

    /** Writes the log and the files, live or not. Those of a partition are hard links to one file. */
    public void write(Path table) throws IOException {
        write(table, true);
    }

    private void write(Path table, boolean withData) throws IOException {
        DeltaTable created =
                DeltaTable.create(table.toString(), SCHEMA).partitionBy("part").run();
        created.append(IntStream.range(0, partitions)
                .mapToObj(part -> Row.of(part, part))
                .toList());
        List<DataFile> originals = created.snapshot().files();
        SplittableRandom random = new SplittableRandom(1);
        int count = files - partitions;
        try (Writer first = commit(table, 2)) {
            for (int commit = 0, done = 0; commit < SMALL_COMMITS; commit++) {
                try (Writer later = commit(table, 3 + commit)) {
                    for (; done < (long) count * (commit + 1) / SMALL_COMMITS; done++) {
                        DataFile original = originals.get(scattered ? done % partitions : done / (count / partitions));
                        String replaced = newFile(table, original, withData, random);
                        String live = newFile(table, original, withData, random);
                        long now = System.currentTimeMillis();
                        first.write("{\"add\":{" + replaced + ",\"modificationTime\":" + now + "}}\n");
                        later.write("{\"remove\":{" + replaced + ",\"deletionTimestamp\":" + now + "}}\n");
                        later.write("{\"add\":{" + live + ",\"modificationTime\":" + now + ",\"stats\":\""
                                + statistics(part(original), random).replace("'", "\\\"") + "\"}}\n");
                    }
                }
            }
        }
    }

    private static Writer commit(Path table, int version) throws IOException {
        Writer out =
                Files.newBufferedWriter(table.resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", version)));
        out.write("{\"commitInfo\":{\"operation\":\"WRITE\"}}\n");
        return out;
    }

    /** Names a copy of a file, and returns the fields that its add and its remove have in common. */
    private static String newFile(Path table, DataFile original, boolean withData, SplittableRandom random)
            throws IOException {
        String path = "part=" + part(original) + "/part-00000-" + new UUID(random.nextLong(), random.nextLong())
                + ".zstd.parquet";
        if (withData) {
            Files.createLink(table.resolve(path), table.resolve(original.storagePath()));
        }
        return "\"path\":\"" + path + "\",\"partitionValues\":{\"part\":\"" + part(original) + "\"},\"size\":"
                + original.size() + ",\"dataChange\":true";
    }

    private static String part(DataFile file) {
        return Objects.requireNonNull(file.partitionValues().get("part"));
    }

    private static String statistics(String id, SplittableRandom random) {
        return "{'numRecords':1,'minValues':" + bounds(id, -1, random) + ",'maxValues':" + bounds(id, 1, random)
                + ",'nullCount':{'id':0,'time':0,'device':0,'value':0}}";
    }

    private static String bounds(String id, int side, SplittableRandom random) {
        return "{'id':" + id + ",'time':'" + TIME.plusMillis(side * random.nextLong(1L << 30)) + "','device':'dev_"
                + (5 + side) + random.nextInt(1000) + "','value':" + side * random.nextInt(100_000) / 100.0 + "}";
    }
}
