package dev.silt.debezium;

import dev.silt.table.DeltaTable;
import dev.silt.table.messages.Feed;
import dev.silt.table.messages.Message;
import dev.silt.table.messages.MessageOptions;
import dev.silt.table.messages.MessageWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes change events into a table, as one consumer would. JSON is written with single quotes. */
final class Events implements AutoCloseable {
    static final String UNAVAILABLE = "__debezium_unavailable_value";
    private static final Feed FEED = new Feed("test", "line ", null, null);

    final DeltaTable table;
    final MessageWriter writer;
    private String fields =
            "{'type':'int32','field':'id'},{'type':'string','field':'name'},{'type':'string','field':'big'}";
    private long offset;

    Events(Path folder, String... keys) {
        this(folder, new JsonEvents(), keys);
    }

    Events(Path folder, EventEncoding encoding, String... keys) {
        table = DeltaTable.at(folder.toString());
        writer = new MessageWriter(
                table.appender().upsertOn(keys).maxDelay(Duration.ofHours(1)),
                new DebeziumFormat(encoding),
                new MessageOptions());
    }

    /** Sets the fields of the rows' schema. With null, events have no schema. */
    Events fields(String json) {
        fields = json;
        return this;
    }

    /** The source of an event of PostgreSQL, in the transaction after the commit at {@code lastCommit}. */
    static String postgres(Integer lastCommit, int lsn) {
        String commit = lastCommit == null ? "null" : "\\'" + lastCommit + "\\'";
        return "{'connector':'postgresql','sequence':'[" + commit + ",\\'" + lsn + "\\']','lsn':" + lsn + "}";
    }

    static String row(int id, String name, String big) {
        return "{'id':" + id + ",'name':'" + name + "','big':'" + big + "'}";
    }

    Events upsert(String op, int lsn, int id, String name, String big) {
        return send(op, postgres(lsn - 1, lsn), id, null, row(id, name, big));
    }

    Events delete(int lsn, int id) {
        return send("d", postgres(lsn - 1, lsn), id, row(id, "", ""), null);
    }

    /** The delete that starts a change of key. */
    Events leave(int lsn, int id, int newId) {
        Message.Header header = new Message.Header("__debezium.newkey", bytes("{'id':" + newId + "}"));
        return send("d", postgres(lsn - 1, lsn), id, row(id, "", ""), null, header);
    }

    Events truncate(int lsn) {
        return send("t", postgres(lsn - 1, lsn), null, null, null);
    }

    Events send(String op, String source, Integer id, String before, String after, Message.Header... headers) {
        String value = "{'before':" + before + ",'after':" + after + ",'source':" + source + ",'op':'" + op + "'}";
        if (fields != null) {
            String row = "{'type':'struct','fields':[" + fields + "],'field':";
            value = "{'schema':{'type':'struct','fields':[" + row + "'before'}," + row + "'after'},{'type':'struct',"
                    + "'fields':[{'type':'string','field':'connector'},{'type':'string','field':'sequence'},"
                    + "{'type':'int64','field':'lsn'}],'field':'source'},{'type':'string','field':'op'}]},'payload':"
                    + value + "}";
        }
        return send(id == null ? null : bytes("{'id':" + id + "}"), bytes(value), headers);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The tests look at the table.
    Events send(byte[] key, byte[] value, Message.Header... headers) {
        writer.write(FEED, List.of(new Message(offset++, key, value, -1, List.of(headers), null)), null);
        return this;
    }

    Events commit() {
        writer.flush();
        return this;
    }

    /** Each row's values without its position, with spaces between them. */
    List<String> rows() {
        commit();
        try (Stream<Map<String, Object>> rows = table.snapshot().scan().maps()) {
            return rows.map(row -> row.entrySet().stream()
                            .filter(column -> !column.getKey().equals(SourcePosition.COLUMN))
                            .map(column -> column.getValue() instanceof byte[] bytes
                                    ? HexFormat.of().formatHex(bytes)
                                    : String.valueOf(column.getValue()))
                            .collect(Collectors.joining(" ")))
                    .sorted()
                    .toList();
        }
    }

    @Override
    public void close() {
        writer.close();
    }

    static byte[] bytes(String json) {
        return json.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    }
}
