package dev.silt.table.operations;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.table.commit.Commit;
import dev.silt.table.log.TableState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The application ids and versions that make one write or change safe to repeat. They are all stored in its commit. */
public final class AppVersions {
    private final Map<String, Long> versions = new LinkedHashMap<>();

    /** An id that is given twice keeps the higher version, which implies the lower. */
    public void add(String applicationId, long version) {
        if (applicationId.isEmpty()) {
            throw new InvalidCallException("An application id cannot be empty.");
        }
        versions.merge(applicationId, version, Math::max);
    }

    /**
     * Whether the table has reached every version, so that the operation is a repeat.
     *
     * @throws SiltException if it has reached only some, since skipping could lose rows and going on could repeat them
     */
    public boolean areReachedIn(TableState state) {
        List<String> reached = new ArrayList<>();
        List<String> open = new ArrayList<>();
        versions.forEach((id, version) -> (state.hasReached(id, version) ? reached : open).add(id + ":" + version));
        if (!reached.isEmpty() && !open.isEmpty()) {
            throw new InvalidCallException(
                    "The table has reached the application versions " + reached + " but not " + open
                            + ", so it may have some of these rows already. Leave out the versions that it has reached,"
                            + " and their rows.");
        }
        return !reached.isEmpty();
    }

    public void addTo(Commit commit) {
        versions.forEach(commit::transaction);
    }
}
