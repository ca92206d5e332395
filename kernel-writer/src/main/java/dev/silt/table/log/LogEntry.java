package dev.silt.table.log;

import dev.silt.table.model.Action;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The actions of one commit, in the order in which they were written. */
public record LogEntry(long version, List<Action> actions) {
    public LogEntry {
        actions = List.copyOf(actions);
    }

    /** Parses the bytes of a commit's file. Throws {@link IllegalArgumentException} if an action lacks a field. */
    public static LogEntry fromJson(long version, byte[] json) throws IOException {
        List<Action> actions = new ArrayList<>();
        Json.readEach(
                json,
                line -> Fields.of(line).values().forEach((kind, body) -> {
                    Action action = ActionParser.parse((String) kind, body);
                    if (action != null) {
                        actions.add(action);
                    }
                }));
        return new LogEntry(version, actions);
    }

    public <T extends Action> List<T> actions(Class<T> kind) {
        List<T> found = new ArrayList<>();
        for (Action action : actions) {
            if (kind.isInstance(action)) {
                found.add(kind.cast(action));
            }
        }
        return found;
    }

    /** What the writer said about the commit, which is empty if it said nothing. */
    public CommitInfo info() {
        List<CommitInfo> infos = actions(CommitInfo.class);
        return infos.isEmpty() ? new CommitInfo(Map.of()) : infos.get(0);
    }

    /** Where the commit is in the table's storage. */
    public String path() {
        return LogFolder.commit(version);
    }

    /** The bytes of the commit's file. */
    public byte[] toJson() {
        // The lines are made twice, since holding them would double the memory that a commit of many files takes.
        int length = 0;
        for (Action action : actions) {
            length = Math.addExact(length, line(action).length + 1);
        }
        ByteBuffer json = ByteBuffer.allocate(length);
        for (Action action : actions) {
            json.put(line(action)).put((byte) '\n');
        }
        return json.array();
    }

    private static byte[] line(Action action) {
        return Json.write(ActionFormatter.row(action)).getBytes(StandardCharsets.UTF_8);
    }
}
