package dev.silt.table.commit;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.log.TableState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The application versions and source offsets that a caller wants stored in a commit, and checked before it. */
final class Applications {
    private final Map<String, Long> versions = new LinkedHashMap<>();

    private final Map<String, Range> offsets = new LinkedHashMap<>();

    private record Range(long from, long to) {}

    /** An id that is given twice keeps the higher version, which implies the lower. */
    void add(String applicationId, long version) {
        if (applicationId.isEmpty()) {
            throw new InvalidCallException("An application id cannot be empty.");
        }
        versions.merge(applicationId, version, Math::max);
    }

    /** A second range of one source must start where the first ends. */
    void addOffsets(String source, long from, long to) {
        Range earlier = offsets.get(source);
        if (earlier != null && earlier.to() != from) {
            throw new InvalidCallException(
                    "The offsets of \"" + source + "\" end at " + earlier.to() + " and start again at " + from
                            + ". The ranges of one source must follow each other without a gap.");
        }
        offsets.put(source, new Range(earlier == null ? from : earlier.from(), to));
    }

    /**
     * Throws a {@link ConflictException} unless each source's stored offset is the start of its range. {@code snapshot}
     * is null for a new table.
     */
    void requireOffsets(@Nullable TableState snapshot, String location) {
        for (Map.Entry<String, Range> source : offsets.entrySet()) {
            long stored =
                    snapshot == null ? 0 : snapshot.appVersion(source.getKey()).orElse(0);
            if (stored != source.getValue().from()) {
                throw SourceOffsets.conflict(
                        location, source.getKey(), stored, source.getValue().from());
            }
        }
    }

    /**
     * Whether the table has reached every version, so that the operation is a repeat.
     *
     * @throws InvalidCallException if it has reached only some, since skipping could lose rows and going on could
     *     repeat them
     */
    boolean areReachedIn(TableState state) {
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

    void addTo(Commit commit, String location) {
        for (Map.Entry<String, Long> application : versions.entrySet()) {
            commit.transaction(application.getKey(), application.getValue());
        }
        for (Map.Entry<String, Range> source : offsets.entrySet()) {
            SourceOffsets.requireLasting(commit.wantedMetadata(), location);
            commit.setApplication(source.getKey(), source.getValue().to());
        }
    }
}
