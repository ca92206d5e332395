package dev.silt.table.operations.change;

import dev.silt.table.commit.Commit;
import dev.silt.table.log.TableState;
import dev.silt.table.operations.AppVersions;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The options that a merge, an update and a delete have in common. */
public final class ChangeRequest {
    public final AppVersions transactions = new AppVersions();
    /** How an appender adds its offsets and its upkeep. */
    public Consumer<Commit> amendment = commit -> {};
    /** The id of the only table that an appender may change. */
    public @Nullable String tableId;

    public @Nullable TableState source;
}
