package dev.silt.table.log;

import dev.silt.table.model.Action;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The version and the number of actions, which Silt records in the {@code commitInfo} of each commit. With them a
 * reader detects a file that was truncated at the end of a line, or renamed to another version. Other engines ignore
 * the field.
 */
final class CommitStamp {
    /** The field of {@code commitInfo}. It is about the file, so the history does not show it. */
    static final String FIELD = "siltCommit";

    private CommitStamp() {}

    /** Adds the stamp to a commit's first action, if that is a {@code commitInfo} of Silt's. */
    static Action addedTo(Action first, long version, int actions) {
        if (!(first instanceof CommitInfo info) || !"Silt".equals(info.engineInfo())) {
            return first;
        }
        Map<String, @Nullable Object> fields = new LinkedHashMap<>(info.fields());
        fields.put(FIELD, Json.object("version", version, "actions", actions));
        return new CommitInfo(fields);
    }

    /**
     * Checks a commit's file, and returns whether it has a stamp.
     *
     * @param lines the number of JSON values in the file
     * @throws IllegalArgumentException if the file is empty or contradicts its stamp
     */
    static boolean check(@Nullable Object firstLine, long lines, long version) {
        if (lines == 0) {
            // No engine writes an empty commit, but a crash or a full disk can leave one.
            throw new IllegalArgumentException("it is empty");
        }
        if (!(KernelColumn.member(KernelColumn.member(firstLine, "commitInfo"), FIELD) instanceof Map<?, ?> found)) {
            return false;
        }
        Fields stamp = new Fields(found);
        if (stamp.number("version") != version) {
            throw new IllegalArgumentException("it holds the commit of version " + stamp.number("version"));
        }
        if (lines < stamp.number("actions")) {
            throw new IllegalArgumentException(
                    "it has " + lines + " of the " + stamp.number("actions") + " actions that were committed");
        }
        return true;
    }
}
