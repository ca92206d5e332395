package dev.silt.fuzz;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.silt.compaction.verify.Verify;
import dev.silt.table.DeltaTable;
import dev.silt.table.Scan;
import dev.silt.table.ScanResult;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** The JSON of a table's log, and the JSON inside its strings. The table is then read, changed, checkpointed and verified. */
final class LogSamples {
    static final List<String> WORDS =
            List.of(("null [] {} [null] {\"a\":null} \"\" \" \" true -1 0 1.5 1e999 1e-999999999 2147483648"
                            + " 9223372036854775807 -9223372036854775808 9223372036854775808 \"%\" \"%zz\" \"a:b\" \"/\" \"..\" \"\\u0000\" \"\\ud800\""
                            + " \"-1\" \"0\" \"99999999999999999999\" \"NaN\" \"1e999999999\" \"+999999999-12-31\" \"2024-02-30\" \"{}\" \"(\""
                            + " \"decimal(99,100)\" \"decimal(38,38)\" \"void\" \"variant\" \"binary\" \"double\" \"interval\" \"id\" \"name\" \"p\"")
                    .split(" ", -1));

    private static final String STATISTICS = """
            {"numRecords":1,"minValues":{"id":1,"s":{"x":0.25},"name":"a","at":"1970-01-01T00:00:01.000Z"},\
            "maxValues":{"id":9,"s":{"x":2.5},"name":"z","at":"1970-01-01T01:00:09+01:00"},\
            "nullCount":{"id":0,"s":{"x":0},"name":0,"at":0},"tightBounds":true}""";

    private static final String SCHEMA = """
            {"type":"struct","fields":[\
            {"name":"id","type":"long","nullable":true,"metadata":{"delta.typeChanges":[{"fromType":"integer","toType":"long"}]}},\
            {"name":"name","type":"string","nullable":true,"metadata":{"__CHAR_VARCHAR_TYPE_STRING":"varchar(9)","CURRENT_DEFAULT":"'a'"}},\
            {"name":"s","type":{"type":"struct","fields":[{"name":"x","type":"decimal(9,2)","nullable":true,"metadata":{}}]},"nullable":true,"metadata":{}},\
            {"name":"at","type":"timestamp","nullable":true,"metadata":{"comment":"a","delta.columnMapping.id":4,"delta.columnMapping.physicalName":"at"}},\
            {"name":"n","type":"long","nullable":true,"metadata":{"delta.identity.start":1,"delta.identity.step":1,"delta.identity.highWaterMark":5,"delta.identity.allowExplicitInsert":true}},\
            {"name":"m","type":{"type":"map","keyType":"string","valueType":{"type":"array","elementType":"float","containsNull":true},"valueContainsNull":true},"nullable":true,"metadata":{}},\
            {"name":"day","type":"date","nullable":true,"metadata":{"delta.generationExpression":"date(at)"}}]}""";

    private static final String METADATA = """
            {"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["deletionVectors","v2Checkpoint","typeWidening"],\
            "writerFeatures":["deletionVectors","v2Checkpoint","typeWidening","changeDataFeed","rowTracking","domainMetadata",\
            "identityColumns","generatedColumns","allowColumnDefaults","checkConstraints"]}}
            {"metaData":{"id":"a","name":"t","format":{"provider":"parquet","options":{}},"schemaString":"SCHEMA","partitionColumns":["day"],\
            "createdTime":1,"configuration":{"delta.checkpointInterval":"2","delta.logRetentionDuration":"interval 30 days",\
            "delta.dataSkippingNumIndexedCols":"3","delta.constraints.a":"id >= 0","delta.columnMapping.mode":"none",\
            "delta.targetFileSize":"1mb","delta.checkpoint.writeStatsAsStruct":"true","delta.enableDeletionVectors":"true"}}}
            """;

    private static final String ACTIONS = """
            {"commitInfo":{"timestamp":1,"operation":"WRITE","operationParameters":{"mode":"Append"},"operationMetrics":{"numFiles":"1"}}}
            {"txn":{"appId":"job","version":1,"lastUpdated":1}}
            {"domainMetadata":{"domain":"delta.rowTracking","configuration":"{\\"rowIdHighWaterMark\\":99}","removed":false}}
            {"remove":{"path":"gone.parquet","deletionTimestamp":1,"dataChange":false,"partitionValues":{"day":null},"size":1}}
            {"add":{"path":"copy.parquet","partitionValues":{"day":"2024-02-01"},"size":SIZE,"modificationTime":1,"dataChange":true,\
            "baseRowId":50,"defaultRowCommitVersion":4,"tags":{"a":"b"},"stats":"STATISTICS"}}
            """;

    private static final List<Consumer<DeltaTable>> OPERATIONS = List.of(
            table -> drain(table.snapshot().scan().where("id > 3 AND s.x < 2 AND name > 'b' AND at < '2000-01-01'")),
            table -> table.snapshot().scan().where("day > '2024-01-01'").count(),
            table -> table.history(9),
            table -> table.changesFrom(SampleTable.LATEST).maps().forEach(row -> {}),
            table -> Verify.of(table).run(),
            table -> table.append(List.of(Map.of("id", 30))),
            table -> table.delete("id = 5"),
            DeltaTable::checkpoint);

    private LogSamples() {}

    static List<Sample> all(Path folder) throws IOException {
        MemoryStorage table = SampleTable.in(folder);
        List<Sample> samples = new ArrayList<>();
        table.files.forEach((path, bytes) -> {
            if (path.matches("_delta_log/(_last_checkpoint|0+[23]\\.crc|0+3\\.json|.*checkpoint.*\\.json)")) {
                samples.add(new Sample(path, bytes, mutated -> use(table, path, mutated)));
            }
        });

        byte[] data = table.files.entrySet().stream()
                .filter(file -> file.getKey().startsWith("day="))
                .findFirst()
                .orElseThrow()
                .getValue();
        table.overwrite("copy.parquet", data);
        String actions = ACTIONS.replace("SIZE", Integer.toString(data.length));
        String next = String.format(Locale.ROOT, "_delta_log/%020d.json", SampleTable.LATEST + 1);
        Consumer<String> commit = text -> use(table, next, text.getBytes(StandardCharsets.UTF_8));
        samples.add(Sample.ofText("actions", embed(actions, "STATISTICS", STATISTICS), commit));
        samples.add(Sample.ofText("metadata", embed(METADATA, "SCHEMA", SCHEMA), commit));
        samples.add(Sample.ofText("statistics", STATISTICS, text -> commit.accept(embed(actions, "STATISTICS", text))));
        samples.add(Sample.ofText("schema", SCHEMA, text -> commit.accept(embed(METADATA, "SCHEMA", text))));
        return samples;
    }

    private static String embed(String outer, String name, String json) {
        return outer.replace(name, new String(JsonStringEncoder.getInstance().quoteAsString(json)));
    }

    private static void use(MemoryStorage sound, String path, byte[] bytes) {
        MemoryStorage storage = sound.copy();
        storage.overwrite(path, bytes);
        if (path.endsWith(".json")) {
            // A checksum would give the change away, or spare Silt from reading the file.
            storage.files.keySet().removeIf(name -> name.endsWith(".crc"));
        }
        DeltaTable table = storage.table();
        table.snapshot().files();
        Oracle.runAll(OPERATIONS, operation -> operation.accept(table));
    }

    private static void drain(Scan scan) {
        try (ScanResult rows = scan.batches()) {
            Oracle.drain(rows);
        }
    }
}
