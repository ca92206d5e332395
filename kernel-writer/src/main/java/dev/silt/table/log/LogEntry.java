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

    /**
     * Parses the bytes of a commit file. Throws {@link IllegalArgumentException} if it is truncated or lacks a required
     * field.
     */
    public static LogEntry fromJson(long version, byte[] json) throws IOException {
        List<Action> actions = new ArrayList<>();
        CommitParser parser = new CommitParser(actions::add);
        Json.readEach(json, parser);
        parser.finish(version);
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

    /** The {@code commitInfo} action, or an empty one if the commit has none. */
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
        for (int i = 0; i < actions.size(); i++) {
            length = Math.addExact(length, line(i).length + 1);
        }
        ByteBuffer json = ByteBuffer.allocate(length);
        for (int i = 0; i < actions.size(); i++) {
            json.put(line(i)).put((byte) '\n');
        }
        return json.array();
    }

    private byte[] line(int index) {
        Action action = index > 0 ? actions.get(index) : CommitStamp.addedTo(actions.get(0), version, actions.size());
        return Json.write(ActionFormatter.row(action)).getBytes(StandardCharsets.UTF_8);
    }
}
