package dev.silt.table.log;

import dev.silt.table.model.Action;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Parses the lines of one commit, and passes on their actions. It throws {@link IllegalArgumentException} for a line
 * that lacks a required field.
 */
final class CommitParser implements Consumer<@Nullable Object> {
    private final Consumer<Action> actions;
    private @Nullable Object firstLine;
    private long lines;

    CommitParser(Consumer<Action> actions) {
        this.actions = actions;
    }

    @Override
    public void accept(@Nullable Object line) {
        if (lines++ == 0) {
            firstLine = line;
        }
        Fields.of(line).values().forEach((kind, body) -> {
            Action action = ActionParser.parse((String) kind, body);
            if (action != null) {
                actions.accept(action);
            }
        });
    }

    /** Runs {@link CommitStamp#check} after the last line, and returns its result. */
    boolean finish(long version) {
        return CommitStamp.check(firstLine, lines, version);
    }
}
